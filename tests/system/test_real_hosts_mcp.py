"""Real agents start the server as `install-hooks --mcp` registered it, and call its tools."""

from support.mock_model import Call
from support.real_hosts import FEE_RULE, needs


def assert_served(stage, prefix, *command):
    script = [
        Call(f"{prefix}why", {"question": "roundFee"}),
        Call(f"{prefix}decision_log", {"node_type": "goal", "title": "Yen", "confidence": 70}),
    ]
    stage.run(*command, script=script)
    first, *_, last = stage.model.requests
    assert (FEE_RULE in first, FEE_RULE in last) == (False, True)
    assert "Recording decisions" in last
    assert [(e["title"], e["confidence"]) for e in stage.repo.json("log")] == [("Yen", 70)]


@needs("gemini")
def test_gemini_calls_the_tools(stage):
    stage.set_up_gemini()
    stage.repo.cli("install-hooks", "--agent", "gemini", "--mcp")
    prefix = "mcp_neuro-decisions_"
    allowed = f"--allowed-tools={prefix}why,{prefix}decision_log"
    assert_served(stage, prefix, "gemini", allowed, "-p", "go")


@needs("claude")
def test_claude_code_calls_the_tools(stage):
    stage.set_up_claude()
    stage.repo.cli("install-hooks", "--mcp", "--user")
    prefix = "mcp__neuro-decisions__"
    allowed = f"--allowedTools={prefix}why,{prefix}decision_log"
    assert_served(stage, prefix, "claude", allowed, "-p", "go")
