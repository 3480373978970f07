"""What a program may rely on, as lines in fixtures/promises that must stay true.

`PIN=1 pytest tests/system/test_promises.py` adds the lines for what is new. It never removes one.
"""

import inspect
import json
import os

import click

import neuro_decisions
from neuro_decisions.cli import ALIASES, program
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.server import application
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from support.mcp_client import connected
from support.repos import FEES, FIXTURES, STORY
from support.running import running

PROMISES = FIXTURES / "promises"
FLOORED = FEES.replace("Math.round", "Math.floor")
CACHE = """\
Cache prices (#12)

Decision: Cache prices for a minute, because the feed is rate limited
Subjects: `cachePrices`
Rejected: Redis | one more thing to run
Constraint: the feed allows 60 calls an hour
Confidence: high
Affects: pricing
Refs: PAY-12
"""
ATTRIBUTES = {
    "Decision": "id status source rationale subjects rejected constraints commit author date files "
    "path reason stale links details carriers areas context loose guards to_json",
    "Staleness": "files drift evidence commits broken",
    "Link": "type to",
    "Touch": "decision change line answer fails",
    "Conflict": "kind decisions message citations to_json",
}
KINDS = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "list",
    dict: "object",
}


def assert_kept(name, facts):
    path = PROMISES / f"{name}.txt"
    promised = set(path.read_text().splitlines()) if path.exists() else set()
    implied = {fact.rpartition(": ")[0] for fact in facts}  # a field with a type is there
    if os.environ.get("PIN"):
        promised |= set(facts) - implied
        path.write_text("".join(f"{fact}\n" for fact in sorted(promised)))
    assert promised
    assert sorted(promised - set(facts) - implied) == []


def fields(place, value):
    """Where each field is and what it holds. A null says only that the field is there."""
    yield place if value is None else f"{place}: {KINDS[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from fields(f"{place}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields(f"{place}.{key}", item)


def commands(command=program, name="neuro-decisions"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in [*command.list_commands(context), *(ALIASES if command is program else ())]:
            inner = word if command is program else f"{name} {word}"
            yield from commands(command.get_command(context, word), inner)


def test_commands_keep_their_flags_and_choices_and_demand_nothing_new():
    facts = []
    for name, command in commands():
        needed = [
            p.opts[0] if p.param_type_name == "option" else "ARG"
            for p in command.params
            if p.required
        ]
        facts.append(f"{name}: needs {' '.join(needed) or 'nothing'}")
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        for n, argument in enumerate(arguments, 1):  # one that takes many takes one
            facts += [f"{name} ARG{n}", f"{name} ARG{n}{'...' * (argument.nargs < 0)}"]
        for option in (p for p in command.params if isinstance(p, click.Option)):
            values = [""] if option.is_flag else getattr(option.type, "choices", ["VALUE"])
            for flag in option.opts + option.secondary_opts:
                facts += [f"{name} {flag} {value}".rstrip() for value in values]
                facts += [f"{name} {flag}: repeatable"] * option.multiple
    assert_kept("commands", facts)


def furnish(repo):
    """Gives every list something to hold. Returns the ids of a STALE decision and of an ADR."""
    fees = repo.only()["id"]
    files = {"src/cache.ts": "export function cachePrices() {}\n", "src/cache.test.ts": "test()\n"}
    repo.commit(CACHE, files)
    adr = repo.json(
        *("add", "Keep the ledger in PostgreSQL", "--decision", "Because of transactions."),
        *("--alternative", "DynamoDB: no joins", "--area", "src/**", "--affects", "ledger"),
        *("--constrains", fees, "--motivates", "PAY-7", "--subject", "Ledger"),
    )["id"]
    repo.commit(
        f"Record the ledger (#13)\n\nImplements: {adr}", {"tests/test_ledger.py": "x = 1\n"}
    )
    repo.commit(
        "Floor fees\n\nWe floor instead of rounding, because the tax office does.",
        {"src/fees.ts": FLOORED},
    )
    repo.commit("Slip\n\nDecision: Skip the queue, because it is empty\nSupersedes: 0123456789ab")
    return fees, adr


def test_every_command_keeps_its_json_fields(billing, tmp_path):
    fees, adr = furnish(billing)
    facts, tried = [], set()

    def report(name, *arguments, **options):
        value = billing.json(*name.split(), *arguments, **options)
        facts.extend(fields(f"{name} $", value))
        tried.add(name.split()[0])
        return value

    for name in ("scan", "query", "list", "review", "conflicts", "graph", "backfill"):
        report(name)
    report("why", "roundFee cachePrices Ledger", "--explain")
    for decision in (fees, adr, billing.json("query", "cache")[0]["id"]):
        report("show", decision)
        report("impact", decision)
    report("check", "HEAD~2..HEAD")
    report("annotate", "src/fees.ts")
    report("lint", "-", input="Subject\n\nDecison: misspelt\n")
    report("lint")
    report("demo", tmp_path / "demo")
    report("dashboard --export", tmp_path / "site")

    goal = report("log goal", "Bill in yen", "--parent", fees)["id"]
    choice = report("log decision", "Store minor units", "--confidence", "80", "--parent", goal)[
        "id"
    ]
    action = report("log action", "Convert")["id"]
    report("log complete", goal, "--note", "done")
    report("log reopen", goal)
    report("promote", choice)
    proposal = report("promote", choice, "--adr")["id"]
    for words in (["log"], ["pulse"], ["show", goal], ["log abandon", action]):
        report(*words)
    report("edit", proposal, "--context", "Tokyo")
    report("approve", proposal)
    report("delete", report("add", "Try a thing", "--area", "src/**")["id"])

    report("restore --drift", "direct")
    report("invalidate", fees, "--reason", "no longer")
    report("restore", fees)
    report("undo", fees)
    report("share", fees)
    billing.cli("restore", fees)
    report("import", "-", input=json.dumps(report("export")))
    billing.write({"src/fees.ts": FEES})
    billing.git("add", "src/fees.ts")
    report("suggest")
    billing.cli("invalidate", fees, "--reason", "for the sake of a reason")
    report("backfill", "--record")
    (quoted, *_) = report("why --history", "src/fees.ts:2")
    report("why --keep", quoted["commit"])
    facts += fields("suggest ID $", billing.json("suggest", adr))
    billing.commit("Guard\n\nDecision: no sums, as they drift\nForbid: `reduce` in src")
    report("check --guards")

    report("install-hooks", "--agent", "claude", "--mcp", "--gate", "--teach")
    for name in (
        "init-hook",
        "init",
        "doctor",
        "init-hook --uninstall",
        "install-hooks --uninstall",
    ):
        report(name, check=False)

    billing.commit("Back")
    with running(billing, "watch", "--json") as watch:
        events = watch.until("ready")
        billing.write({"src/cache.ts": "export function cachePrices() { return 1; }\n"})
        events += watch.until("drift")
        billing.commit("Change the cache")
        events += watch.until("status")
    for event in events:
        if event["event"] in ("ready", "drift", "head", "status"):
            facts += fields(f"watch {event['event']} $", event)

    reporting = {n.split()[0] for n, c in commands() if any("--json" in p.opts for p in c.params)}
    assert reporting - tried - ALIASES.keys() == {"watch", "pr", "hub"}
    assert_kept("json", facts)


def test_what_asks_a_forge_keeps_its_json_fields(github):
    repo, facts = github.repo, []

    def report(name, *arguments):
        facts.extend(fields(f"{name} $", repo.json(*name.split(), *arguments)))

    repo.commit(STORY, {"src/fees.ts": FEES})
    fees = repo.only()["id"]
    repo.git("push", "-q")
    repo.git("switch", "-qc", "topic")
    repo.commit(f"{CACHE}Supersedes: {fees}\nInvalidates: 0123456789ab", {"src/fees.ts": FLOORED})
    number = github.propose("topic", "Cache prices")
    github.issue(f"Revisit {fees}")
    github.squashes("title")
    for name in ("pr trailers", "pr sync"):
        report(name)
    report("impact --forge", fees)
    github.merge(number)
    report("pr recover --commit")
    assert_kept("forge_json", facts)


def described(place, schema, known):
    """The fields of an OpenAPI schema, and which of them it demands."""
    schema = known[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    yield place
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from described(place, inner, known)
    if "properties" in schema and " takes" in place:
        yield f"{place} needs ({', '.join(schema.get('required', ()))})"
    for name, inner in schema.get("properties", {}).items():
        yield from described(f"{place}.{name}", inner, known)


def test_the_hub_keeps_its_routes_and_its_commands_their_json_fields(plain_hub, platform, service):
    facts, api = [], plain_hub.api("GET", "/openapi.json")
    for route, methods in api["paths"].items():
        for method, said in methods.items():
            place = f"{method.upper()} {route}"
            facts += [place, *(f"{place} ?{one['name']}" for one in said.get("parameters", ()))]
            for verb, body in (
                ("takes", said.get("requestBody")),
                ("gives", said["responses"]["200"]),
            ):
                for content in (body or {}).get("content", {}).values():
                    schemas = api["components"]["schemas"]
                    facts += described(f"{place} {verb} $", content["schema"], schemas)

    service.commit("REST\n\nDecision: tax is by REST\nSupersedes: acme/platform#ADR-3")
    service.commit("RPC\n\nDecision: fraud is by gRPC\nImplements: acme/platform#ADR-3")
    service.git("config", "decisions.follow", "acme/platform")
    platform.cli("hub", "publish")
    for name, *arguments in (
        *(("hub publish",), ("hub pull",), ("why --hub", "HttpClient"), ("conflicts --hub",)),
        *(("query --hub", "tax", "--depth", 1), ("impact --hub", "ADR-3"), ("show --hub", "ADR-3")),
        *(("hub token", "x", *plain_hub.kept_in), ("hub token --list", *plain_hub.kept_in)),
        ("hub remove",),
    ):
        facts += fields(f"{name} $", service.json(*name.split(), *arguments))
    assert_kept("hub", facts)


def test_exit_codes_are_0_for_done_1_for_refused_and_2_for_wrong_usage(billing, tmp_path):
    fees, _ = furnish(billing)
    done = (
        *(("why", "nothingLikeIt"), ("query", "xylophone"), ("scan",), ("log",), ("--version",)),
        *(("check", "HEAD~2"), ("conflicts",), ("lint",)),
    )
    refused = (
        *(("show", "0000"), ("restore", "0000"), ("approve", fees), ("promote", "0000")),
        *(
            ("check", "HEAD~2", "--fail-on", "direct"),
            ("conflicts", "--fail"),
            ("lint", "--strict"),
        ),
        *(("import", "absent.jsonl"), ("-C", tmp_path, "scan"), ("show", "0000", "--json")),
    )
    misused = (
        *(("frobnicate",), ("why",), ("invalidate", fees), ("query", "--status", "FRESH")),
        *(("why", "x", "--limit", "many"), ("scan", "--frobnicate")),
    )
    for code, each in enumerate((done, refused, misused)):
        for words in each:
            ended = billing.cli(*words, check=False)
            assert ended.returncode == code, words
            assert ended.stderr + ended.stdout or not code, words


def test_mcp_tools_keep_their_arguments_and_fields_and_demand_nothing_new(billing):
    fees, adr = furnish(billing)
    facts, tried = [], set()
    with connected(billing.path) as agent:

        def call(tool, **arguments):
            result = agent.call(tool, **arguments)
            facts.extend(fields(f"{tool} $", result))
            tried.add(tool)
            return result

        call("why", question="roundFee cachePrices Ledger")
        call("decision_search")
        call("governed_by", paths=["src/fees.ts"])
        call("impact", id=adr)
        call("check", range="HEAD~2")
        call("propose", title="Use Redis", reason="It is quick.", alternatives=["Files: slow"])
        goal = call("decision_log", node_type="goal", title="Bill in yen")["id"]
        choice = call(
            "decision_log", node_type="decision", title="Ints", confidence=9, parent_id=goal
        )
        for one in (fees, goal, choice["id"]):
            call("decision_show", id=one)
        for query_type in ("pulse", "recent_decisions"):
            call("decision_query", query_type=query_type)
        call("decision_update", id=goal, status="completed")
        seen = call("review_queue")["decisions"][0]["seen"]
        call("suggest_verdict", id=fees, verdict="restore", reason="It still rounds.", seen=seen)
        call("invalidate", id=fees, reason="no longer")
        call("restore", id=fees)
        tools = agent.ask("list_tools").tools
        templates = agent.ask("list_resource_templates").resource_templates
    facts += [f"resource {template.uri_template}" for template in templates]
    for tool in tools:
        facts.append(f"{tool.name} needs ({', '.join(tool.input_schema.get('required', []))})")
        facts += [f"{tool.name} only reads"] * tool.annotations.read_only_hint
        for name, schema in tool.input_schema["properties"].items():
            for kind in schema.get("anyOf", [schema]):
                facts += [
                    f"{tool.name}({name}={v})" for v in kind.get("enum", [f"<{kind['type']}>"])
                ]
            if "default" in schema:
                facts.append(f"{tool.name}({name}) is by default {json.dumps(schema['default'])}")
    assert tried == {tool.name for tool in tools}
    assert_kept("mcp", facts)


def test_the_python_api_keeps_its_names_and_signatures():
    facts = []
    for name in neuro_decisions.__all__:
        public = getattr(neuro_decisions, name)
        facts.append(name)
        facts += [f"{name}.{a}" for a in ATTRIBUTES.get(name, "").split() if hasattr(public, a)]
        bases = (base.__name__ for base in public.__mro__[1:] if issubclass(base, Exception))
        facts += [f"{name} derives from {base}" for base in bases]
    for name, method in inspect.getmembers(neuro_decisions.Repository, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            signature = inspect.signature(method)
            _, *parameters = signature.parameters.values()
            needed = ", ".join(p.name for p in parameters if p.default is p.empty)
            facts.append(f"Repository.{name}({needed}) -> {signature.return_annotation}")
            for at, p in enumerate(parameters, 1):
                place = "keyword" if p.kind is p.KEYWORD_ONLY else f"argument {at}"
                default = "" if p.default is p.empty else f" = {p.default!r}"
                facts.append(f"Repository.{name} {place} {p.name}{default}")
    assert_kept("python", facts)


def test_the_dashboard_keeps_its_routes(billing):
    with open_workspace(locate(str(billing.path))) as ws:
        live = Live(ws, poll=True)
    with live:
        rules = application(live).url_map.iter_rules()
    routes = [f"{verb} {rule}" for rule in rules for verb in rule.methods & {"GET", "POST"}]
    assert_kept("routes", routes)
