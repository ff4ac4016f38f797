"""A stand-in for the comments API of GitHub and of GitLab, with the limits that their docs state."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

GITHUB = r"/repos/acme/shop/issues/(?:7/comments|comments/(\d+))"
GITLAB = r"/projects/42/merge_requests/7/notes(?:/(\d+))?"
OWN = {"user": {"login": "github-actions[bot]", "type": "Bot"}, "author": {"username": "project_bot"}}
SOMEONE = {"user": {"login": "someone", "type": "User"}, "author": {"username": "someone"}}


class Forge(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments, self.requests = [], []
        self.refusals = []  # The status and headers of the next answers.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, body, author=SOMEONE):
        self.comments.append({"id": max([0] + [each["id"] for each in self.comments]) + 1, "body": body} | author)

    def own(self):
        return [each["body"] for each in self.comments if each["user"] == OWN["user"]]

    def answer(self, method, target, headers, body):
        path, query = urlsplit(target).path, parse_qs(urlsplit(target).query)
        is_github = "Authorization" in headers
        may_write = headers["Authorization"] == "Bearer writer" or headers["PRIVATE-TOKEN"] == "writer"
        if path == "/user":
            return (403, {}) if is_github else (200, OWN["author"])
        match = re.fullmatch(GITHUB if is_github else GITLAB, path)
        if not match or not headers["User-Agent"]:
            return 404, {}
        if method == "GET":
            size, page = min(100, int(query.get("per_page", [30])[0])), int(query.get("page", [1])[0])
            return 200, self.comments[(page - 1) * size :][:size]
        if not may_write:
            return (403 if is_github else 401), {"message": "Resource not accessible by integration"}
        if len(body.get("body", "")) > 65536:
            return 422, {"message": "Body is too long"}
        if method == "POST":
            self.add(body["body"], OWN)
            return 201, self.comments[-1]
        comment = next(each for each in self.comments if each["id"] == int(match[1]))
        if method == "DELETE":
            self.comments.remove(comment)
            return 204, None
        return (200, comment.update(body) or comment) if method == ("PATCH" if is_github else "PUT") else (404, {})


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        forge = self.server
        forge.requests.append(self.command)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, headers, answer = 0, {}, {"message": "API rate limit exceeded"}
        if forge.refusals:
            status, headers = forge.refusals.pop(0)
        else:
            status, answer = forge.answer(self.command, self.path, self.headers, body)
        content = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = respond

    def log_message(self, *arguments):
        pass
