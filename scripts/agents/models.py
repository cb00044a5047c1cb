"""A loopback model that follows a script, in the wire formats of Anthropic, OpenAI and Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    """Each step is a text, or a tool's name and arguments. Requests that are not the agent's main loop get no step."""

    daemon_threads = True

    def __init__(self, steps, needs_tools=True):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.steps, self.needs_tools, self.asked = (
            f"http://127.0.0.1:{self.server_port}",
            steps,
            needs_tools,
            [],
        )
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def step_for(self, request):
        if self.needs_tools and not tools_in(request):
            return "{}"
        self.asked.append(request)
        return self.steps[min(len(self.asked), len(self.steps)) - 1]


def tools_in(request):
    offered = [
        *(request.get("tools") or ()),
        *(tool for each in request.get("input", ()) for tool in each.get("tools", ())),
    ]
    return [
        each.get("name") for tool in offered for each in tool.get("functionDeclarations", tool.get("tools", [tool]))
    ]


def anthropic(step, name):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": name, "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    if isinstance(step, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = "end_turn" if isinstance(step, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def responses(step, name):
    if isinstance(step, str):
        item = {"type": "message", "role": "assistant", "id": name, "content": [{"type": "output_text", "text": step}]}
    elif isinstance(step[1], str):
        item = {"type": "custom_tool_call", "call_id": name, "name": step[0], "input": step[1]}
    else:
        item = {"type": "function_call", "call_id": name, "name": step[0], "arguments": json.dumps(step[1])}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name}}


def completions(step, name):
    delta = {"role": "assistant", "content": step if isinstance(step, str) else None}
    if not isinstance(step, str):
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        delta["tool_calls"] = [{"index": 0, "id": name, "type": "function", "function": function}]
    choice = {"index": 0, "delta": delta, "finish_reason": "stop" if isinstance(step, str) else "tool_calls"}
    yield {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def google(step, name):
    part = {"text": step} if isinstance(step, str) else {"functionCall": {"name": step[0], "args": step[1]}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


FORMATS = {"/messages": anthropic, "/responses": responses, "/completions": completions, "GenerateContent": google}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = next((each for end, each in FORMATS.items() if self.path.partition("?")[0].endswith(end)), None)
        self.send_response(200 if events else 404)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(self.server.step_for(request), f"n{len(self.server.asked)}") if events else ():
            kind = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass
