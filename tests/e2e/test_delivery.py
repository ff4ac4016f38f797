"""Uploads through a proxy that refuses some of them, and to a server that falls silent."""

import gzip
import http.client
import json
import random
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import BINARY, junit

TEST = {"test_a.py": "def test_it(): pass"}


@pytest.fixture
def proxy(project, serve):
    """Its `refusal` gives, for a request's path and body, a status and headers, or None to pass the request on."""
    server = serve()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            refusal = proxy.refusal(self.path, body)
            status, headers, content = *(refusal or (0, {})), b"<html>no</html>"
            if not refusal:
                connection = http.client.HTTPConnection("127.0.0.1", server.port)
                connection.request("POST", self.path, body, dict(self.headers))
                answer = connection.getresponse()
                status, headers, content = answer.status, dict(answer.getheaders()), answer.read()
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.server, proxy.refusal = server, lambda path, body: None
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        project.env |= server.env | {"SMART_TESTS_BASE_URL": f"http://127.0.0.1:{proxy.server_port}"}
        yield proxy
        proxy.shutdown()


def plain(body):
    return gzip.decompress(body) if body.startswith(b"\x1f") else body


def checks_of(project):
    return [each["check"] for each in json.loads(project.run("doctor", "--json", code=None).stdout)["problems"]]


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_refused_upload_waits_and_fails_no_run(project, proxy, status):
    project.commit(TEST)
    proxy.refusal = lambda path, body: (status, {}) if path.endswith("/events") else None
    project.run("run", "pytest", "--build", "b", "--", "pytest")
    assert "outbox" in checks_of(project) and project.verdict("--build", "b")["verdict"] == "incomplete"
    proxy.refusal = lambda path, body: None
    assert project.verdict("--build", "b")["verdict"] == "passed" and "outbox" not in checks_of(project)


def test_an_upload_that_is_never_taken_holds_up_no_other(project, proxy):
    first, second = project.start(), project.start()
    proxy.refusal = lambda path, body: (500, {}) if path.endswith("/events") else None
    project.record(first, ["poison.py"])
    project.record(second, ["a.py"])
    proxy.refusal = lambda path, body: (500, {}) if b"poison" in plain(body) else None
    assert [project.verdict("--session", each)["verdict"] for each in (first, second)] == ["incomplete", "passed"]


def test_a_long_upload_goes_in_parts_and_is_recorded_whole_or_not_at_all(project, proxy):
    dice, session = random.Random(1), project.start()
    texts = [dice.randbytes(15000).hex() for _ in range(200)]
    cases = "".join(f"<testcase name='t{n}'><failure>{text}</failure></testcase>" for n, text in enumerate(texts))
    proxy.refusal = lambda path, body: (413, {}) if len(body) > 1e6 or path.endswith("/events") else None
    project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"))
    assert project.verdict("--session", session)["actionableFailures"] == 0
    proxy.refusal = lambda path, body: (413, {}) if len(body) > 1e6 else None
    assert project.verdict("--session", session)["actionableFailures"] == 200
    exported = project.run("export").stdout
    assert all(text in exported for text in texts)


def test_retry_after_is_waited_for(project, proxy):
    times = []

    def busy_at_first(path, body):
        times.append(time.monotonic())
        return (429, {"Retry-After": "2"}) if len(times) == 1 else None

    proxy.refusal = busy_at_first
    project.run("verify")
    assert times[1] - times[0] >= 2


def test_results_wait_if_the_server_freezes_while_the_tests_run(project, serve):
    server = serve()
    project.env |= server.env
    project.commit({"test_a.py": f"import os\ndef test_it(): os.kill({server.process.pid}, {int(signal.SIGSTOP)})"})
    try:
        assert "Kept for later" in project.run("run", "pytest", "--build", "b", "--", "pytest").stderr
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert project.verdict("--build", "b")["verdict"] == "passed"


def test_a_signal_ends_the_wait_for_a_busy_server(project, proxy):
    project.commit(TEST)
    asked = threading.Event()

    def busy(path, body):
        if path.endswith("/events"):
            asked.set()
            return 429, {"Retry-After": "25"}

    proxy.refusal = busy
    command = [BINARY, "run", "pytest", "--build", "b", "--", "pytest"]
    with subprocess.Popen(command, cwd=project.root, env=project.env, stderr=subprocess.PIPE, text=True) as run:
        assert asked.wait(120)
        asked.clear()
        run.terminate()
        assert "Kept for later" in run.stderr.read()
    assert not asked.is_set(), "it asked again, so it has waited"
    proxy.refusal = lambda path, body: None
    assert project.verdict("--build", "b")["verdict"] == "passed"


def test_a_report_far_above_the_largest_request_keeps_every_result_and_the_first_output(project, serve, tmp_path):
    project.env |= serve(tmp_path / "small.sqlite3", "--max-body", "40").env
    project.commit({"smart-tests.toml": 'keep_output = "all"'})
    session, filler = project.start(), "x" * 30_000
    cases = [f"<testcase name='p{n}'><system-out>{filler}</system-out></testcase>" for n in range(1000)]
    cases += [f"<testcase name='f{n}'><failure>why {n} {filler} where {n}</failure></testcase>" for n in range(2500)]
    recorded = project.record_report(session, project.file(f"<testsuite>{''.join(cases)}</testsuite>"))
    assert "keep only a part" in recorded["stderr"]
    assert project.verdict("--session", session)["actionableFailures"] == 2500
    exported = project.run("export").stdout
    assert f"why 0 {filler} where 0" in exported and "why 2499 x" in exported and "x where 2499" in exported


def test_a_session_whose_answer_is_lost_is_recorded_once(project, proxy):
    def lose_the_answer(path, body):
        if path.endswith("/test_sessions"):
            proxy.server.ok("POST", path, plain(body))
            return 504, {}

    proxy.refusal = lose_the_answer
    session = project.start(build="b")
    proxy.refusal = lambda path, body: None
    project.record(session, ["a.py"])
    assert project.verdict("--build", "b")["verdict"] == project.verdict("--session", session)["verdict"] == "passed"
    assert len(project.exported()) == 1


def test_a_named_session_takes_results_while_the_server_is_away(project, serve):
    server = serve()
    project.env |= server.env
    project.commit(TEST)
    project.run("record", "build", "--name", "1")
    project.run("record", "session", "--build", "1", "--session-name", "ui")
    server.kill()
    project.run("record", "tests", "--session-name", "ui", "file", project.file(junit(TEST, TEST)))
    assert checks_of(project) == ["no-store", "outbox"]
    server.start()
    assert project.verdict("--build", "1")["verdict"] == "failed"
