"""A model server on loopback that plays a script, and keeps what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SUMMARY = "<state_snapshot>The fees were discussed.</state_snapshot>"


class Call(NamedTuple):
    """One turn in which the model uses a tool, and the size that it reports for the context."""

    tool: str
    arguments: dict | str
    tokens: int = 100


def _responses(call, number):
    """OpenAI's Responses API, which Codex speaks."""
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": "Done."}]
    if call:
        item = {"call_id": f"call{number}", "name": call.tool}
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    tokens = call.tokens if call else 100
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
    ]


def _messages(call, number):
    """Anthropic's Messages API, which Claude Code and Copilot CLI speak."""
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"call{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": call.tokens if call else 100, "output_tokens": 1}
    message = {"id": f"m{number}", "role": "assistant", "model": "mock", "content": []}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _gemini(call, text="Done."):
    part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": text}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": call.tokens if call else 100},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if ":generateContent" in self.path:  # Gemini asks for a summary this way
            self._send("application/json", json.dumps(_gemini(None, SUMMARY)))
        elif ":countTokens" in self.path:
            self._send("application/json", '{"totalTokens": 100}')
        else:
            self.server.requests.append(body)
            self.server.on_request()
            call = self.server.script.pop(0) if self.server.script else None
            number = len(self.server.requests)
            if ":streamGenerateContent" in self.path:
                lines = [f"data: {json.dumps(_gemini(call))}\n\n"]
            else:
                events = (_responses if "/responses" in self.path else _messages)(call, number)
                lines = [f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events]
            self._send("text/event-stream", "".join(lines))

    def do_CONNECT(self):
        self.server.strays.append(self.path)
        self.send_error(403)

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    """It is also the hosts' proxy, which forwards nothing: no request can leave the machine."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []  # a Call or None for each turn; None, and the end, is a closing word
        self.requests = []
        self.on_request = lambda: None  # called while the host waits for its answer
        self.strays = []
        threading.Thread(target=self.serve_forever, daemon=True).start()
