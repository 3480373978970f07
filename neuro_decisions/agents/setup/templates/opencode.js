// Hands this repository's decisions to OpenCode: `server` is for version 1, `setup` for version 2.
// Each event goes to the hook's program on stdin. Any fault, or no answer in time, changes nothing.
import { execFile } from "node:child_process";

const PROGRAM = "@PROGRAM@";
const INSTALLED_AT = "@PATH@";
const ARGUMENTS = "@ARGUMENTS@";
const EVENTS = "@EVENTS@";
const SECONDS = "@SECONDS@";

/** What it printed, or null if there is no such program. */
function run(program, args, cwd, input = "") {
  return new Promise((resolve) => {
    const options = { cwd, timeout: SECONDS * 1000, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(program, args, options, (error, output) => {
      resolve(error?.code === "ENOENT" ? null : error ? "" : output);
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** A clone's own config says where the program is, so that this file needs no path. */
async function aliased(cwd) {
  const alias = await run("git", ["config", "--get", `alias.${PROGRAM}`], cwd);
  return alias?.trim().replace(/^!'?|'$/g, "").replaceAll(`'"'"'`, "'");
}

/** A fault of ours must not cost the user a prompt or a tool call. */
function safely(work) {
  return async (...values) => {
    try {
      return await work(...values);
    } catch {
      return undefined;
    }
  };
}

/** Our events, for a session in `cwd`. `parentOf` gives the session that started a subagent's. */
function hooks(cwd, parentOf) {
  const roots = new Map();
  const sentBack = new Set();

  async function rootOf(session) {
    if (!roots.has(session)) {
      const parent = await safely(parentOf)(session);
      roots.set(session, parent ? await rootOf(parent) : session);
    }
    return roots.get(session);
  }

  const ask = safely(async (event, session, fields = {}) => {
    const tools = EVENTS[event];
    if (tools === undefined || (tools && !tools.split("|").includes(fields.tool_name))) return;
    const root = await rootOf(session);
    // A turn is the user's: a subagent neither begins nor ends one.
    if (root !== session && ["UserPromptSubmit", "Stop"].includes(event)) return;
    const who = { session_id: root, agent_id: root === session ? undefined : session };
    const input = JSON.stringify({ hook_event_name: event, cwd, ...who, ...fields });
    const start = (program) => (program ? run(program, ARGUMENTS, cwd, input) : null);
    const answer =
      (await start(INSTALLED_AT)) ?? (await start(PROGRAM)) ?? (await start(await aliased(cwd)));
    return answer ? JSON.parse(answer) : undefined;
  });
  const context = async (...event) => (await ask(...event))?.hookSpecificOutput?.additionalContext;

  return {
    prompt(session, lines) {
      sentBack.delete(session);
      return context("UserPromptSubmit", session, { prompt: lines.filter(Boolean).join("\n") });
    },
    /** Throwing is how a plugin denies a call. */
    async before(session, tool_name, tool_input) {
      const said = (await ask("PreToolUse", session, { tool_name, tool_input }))?.hookSpecificOutput;
      if (said?.permissionDecision === "deny") throw new Error(said.permissionDecisionReason);
    },
    after: (session, tool_name, tool_input) =>
      context("PostToolUse", session, { tool_name, tool_input }),
    compact: (session) => ask("PreCompact", session),
    /** Why the agent must go on, at most once for each prompt. */
    async stop(session) {
      const again = sentBack.has(session);
      const said = await ask("Stop", session, { stop_hook_active: again });
      if (again || said?.decision !== "block") return;
      sentBack.add(session);
      return said.reason;
    },
  };
}

async function server({ client, directory }) {
  const parentOf = async (id) => (await client.session.get({ path: { id } })).data.parentID;
  const ours = hooks(directory, parentOf);
  const turns = new Map(); // the agent and model of each that is under way
  return {
    "chat.message": safely(async ({ sessionID, variant }, { message, parts }) => {
      turns.set(sessionID, { agent: message.agent, model: message.model, variant });
      const typed = parts.filter((part) => !part.synthetic);
      if (!typed.length) return;
      const text = await ours.prompt(sessionID, typed.map((part) => part.text ?? part.filename));
      const place = { id: `${parts.at(-1).id}d`, sessionID, messageID: message.id };
      if (text) parts.push({ ...place, type: "text", text, synthetic: true });
    }),
    "tool.execute.before": (call, { args }) => ours.before(call.sessionID, call.tool, args),
    "tool.execute.after": safely(async (call, result) => {
      const text = await ours.after(call.sessionID, call.tool, call.args);
      if (text) result.output += `\n\n${text}`;
    }),
    "experimental.session.compacting": safely(({ sessionID }) => ours.compact(sessionID)),
    event: safely(async ({ event }) => {
      const id = event.properties.sessionID;
      // A turn that failed, or that the user interrupted, is not started again.
      if (event.type === "session.error") turns.delete(id);
      const turn = turns.get(id);
      if (event.type !== "session.idle" || !turns.delete(id)) return;
      const text = await ours.stop(id);
      const parts = [{ type: "text", text, synthetic: true }];
      if (text) await client.session.promptAsync({ path: { id }, body: { ...turn, parts } });
    }),
  };
}

async function setup({ location, session, tool }) {
  if (!session) return; // version 1 calls this too
  const parentOf = async (sessionID) => (await session.get({ sessionID })).parentID;
  const ours = hooks(location.directory, parentOf);
  const on = (domain, name, work) => safely(() => domain.hook(name, safely(work)))();
  await tool.hook("execute.before", (call) => ours.before(call.sessionID, call.tool, call.input));
  await on(session, "prompt", async ({ sessionID, prompt }) => {
    const files = (prompt.files ?? []).map((file) => file.name);
    const text = await ours.prompt(sessionID, [prompt.text, ...files]);
    if (text) await session.synthetic({ sessionID, text, resume: false });
  });
  await on(tool, "execute.after", async (call) => {
    if (call.status !== "completed") return;
    const text = await ours.after(call.sessionID, call.tool, call.input);
    const { content = [] } = call.result;
    const parts = Array.isArray(content) ? content : [{ type: "text", text: content }];
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });
  await on(session, "compaction", ({ sessionID }) => ours.compact(sessionID));
  await on(session, "experimental.idle", async ({ sessionID }) => {
    const text = await ours.stop(sessionID);
    if (text) await session.synthetic({ sessionID, text });
  });
}

// A user's copy and a repository's may both be loaded.
const id = ARGUMENTS.includes("--user") ? "neuro-decisions-user" : "neuro-decisions";
export default { id, server, setup };
