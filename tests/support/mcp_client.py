"""The SDK's own client, talking to a real `neuro-decisions mcp` over stdio."""

import contextlib
import json
import os
import shutil

from anyio.from_thread import start_blocking_portal

import mcp


class Agent:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self._portal.call(getattr(self.client, method), *arguments)

    def start(self, tool, /, **arguments):
        """A call that runs beside the test; `.result()` waits for it."""
        return self._portal.start_task_soon(self.client.call_tool, tool, arguments)

    def text(self, tool, /, **arguments):
        """The result as a model sees it."""
        result = self.ask("call_tool", tool, arguments)
        (block,) = result.content
        assert not result.is_error, block.text
        assert len(block.text.encode()) <= 24_000
        assert result.structured_content is None
        return block.text

    def call(self, tool, /, **arguments):
        return json.loads(self.text(tool, **arguments))

    def refused(self, tool, /, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextlib.contextmanager
def connected(folder, *options, mode="auto"):
    server = mcp.StdioServerParameters(
        command=shutil.which("neuro-decisions"),
        args=[*map(str, options), "mcp"],
        cwd=folder,
        env=dict(os.environ),
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server, mode=mode)) as client,
    ):
        yield Agent(portal, client)
