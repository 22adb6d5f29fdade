"""A node's JSON-RPC interface on loopback, whose methods a test supplies."""

import base64
import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class RpcError(Exception):
    """Raised by a method, with a code and a message."""


class HangUpError(Exception):
    """Raised by a method to close the connection without an answer."""


class HttpError(Exception):
    """Raised by a method, with a status and a body, to answer as a proxy would."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        node = self.server
        length = int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        if len(body) < length:
            return
        request = json.loads(body)
        login = base64.b64decode(self.headers.get("Authorization", "Basic ")[6:]).decode()
        if node.login is not None and login != node.login:
            self.answer(401, b"")
            return
        node.logins.add(login)
        node.paths.add(self.path)
        try:
            if isinstance(request, list):
                status, answer = 200, [self.call(each)[1] for each in request]
            else:
                status, answer = self.call(request)
            self.answer(status, json.dumps(answer).encode())
        except HangUpError:
            return
        except HttpError as reply:
            self.answer(*reply.args)

    def call(self, request):
        node, method, params = self.server, request["method"], request["params"]
        node.calls.append((method, params))
        status, result, error = 200, None, None
        try:
            if request.get("jsonrpc") != node.version:
                raise RpcError(-32600, "invalid request")
            if method not in node.methods:
                raise RpcError(-32601, "Method not found")
            result = node.methods[method](*params)
        except RpcError as refusal:
            code, message = refusal.args
            status, error = 404 if code == -32601 else 500, {"code": code, "message": message}
        return status, {"result": result, "error": error, "id": request["id"]}

    def answer(self, status, body):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandInNode(ThreadingHTTPServer):
    """For a `with` block. `calls` lists each method and its parameters."""

    def __init__(self, login=None, version=None, **methods):
        super().__init__(("127.0.0.1", 0), Handler)
        self.login, self.version, self.methods, self.calls = login, version, methods, []
        self.logins, self.paths, self.closing = set(), set(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def params_of(self, method):
        return [params for name, params in self.calls if name == method]

    def hang(self, *_):
        """A method that never answers."""
        self.closing.wait()
        raise HangUpError

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
