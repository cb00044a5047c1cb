import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut_short: bool = False


class Server(ThreadingHTTPServer):
    """`routes` maps a path, or a prefix that ends in `*`, to a body, a Reply or a function of the request."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.asked = []
        self.fault = None  # a function of the request and its reply
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def paths(self, prefix=""):
        return [asked.path for asked in self.asked if asked.path.startswith(prefix)]

    def answer(self, asked):
        self.asked.append(asked)
        prefixes = sorted((key for key in self.routes if key.endswith("*")), key=len, reverse=True)
        key = (
            asked.path
            if asked.path in self.routes
            else next((p for p in prefixes if asked.path.startswith(p[:-1])), None)
        )
        found = self.routes.get(key, Reply({"message": "Not Found"}, 404))
        found = found(asked) if callable(found) else found
        reply = found if isinstance(found, Reply) else Reply(found)
        if isinstance(found, bytes) and (wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", asked.headers.get("range", ""))):
            first, last = int(wanted[1]), min(int(wanted[2]), len(found) - 1)
            reply = Reply(found[first : last + 1], 206, {"Content-Range": f"bytes {first}-{last}/{len(found)}"})
        return (self.fault and self.fault(asked, reply)) or reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.answer(Asked(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, body))
        time.sleep(reply.delay)
        if isinstance(reply.body, bytes):
            data, kind = reply.body, "application/octet-stream"
        elif isinstance(reply.body, str):
            data, kind = reply.body.encode(), "text/html; charset=utf-8"
        else:
            data, kind = json.dumps(reply.body).encode(), "application/json"
        self.send_response(reply.status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(data)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        data = b"" if self.command == "HEAD" else data
        self.wfile.write(data[: len(data) // 2] if reply.cut_short else data)
        self.close_connection = reply.cut_short

    do_GET = do_HEAD = do_POST = do_PATCH = respond

    def log_message(self, *args):
        pass
