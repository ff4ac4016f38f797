"""The client when the server, or the way to it, fails."""

import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from harness import junit

TESTS = ["a.py", "b.py", "c.py"]


@pytest.fixture
def server(project, serve):
    started = serve()
    project.env |= started.env
    project.tests = TESTS
    return started


def test_a_pipeline_outlives_an_outage_and_its_results_arrive_later(project, server):
    snapshot = project.run(
        "subset", "file", "--session", project.start(), "--print-input-snapshot-id", stdin="a.py"
    ).stdout
    server.stop()
    session = project.start(build="offline")
    subset = project.subset(session, "--target", "10%", "--bin", "1/3")
    assert subset["tests"] == TESTS and "unreachable" in subset["fallback"]["reason"]
    assert "unreachable" in project.refusal("subset", "file", "--session", session, "--input-snapshot-id", snapshot)
    assert "Kept for later" in project.record(session, TESTS, failed=["b.py"])["stderr"]
    server.start()

    elsewhere = {"SMART_TESTS_HOME": str(project.scratch / "elsewhere")}
    assert "has not reached it yet" in project.subset(session, env=elsewhere)["stderr"]
    project.record(session, ["d.py"], env=elsewhere)
    assert (
        "Sent 3 uploads" in project.run("verify").stderr
        and "Sent 1 upload" in project.run("verify", env=elsewhere).stderr
    )
    line = project.exported()[-1]
    assert (line["build"], [test[2] for test in line["tests"]]) == ("offline", list("PFPP"))


def test_run_outlives_an_outage(project, server):
    project.commit({"test_a.py": "def test_it(): assert 0"})
    server.stop()
    assert "1 failed" in project.run("run", "pytest", "--", "pytest", code=1).stdout
    server.start()
    assert project.exported()[0]["tests"][0][2] == "F"


def test_a_fork_without_a_token_runs_everything_and_records_nothing(project, server):
    fork = {"SMART_TESTS_TOKEN": ""}
    session = project.start(env=fork)
    subset = project.subset(session, "--target", "10%", env=fork)
    assert subset["tests"] == TESTS and "SMART_TESTS_TOKEN is not" in subset["stderr"]
    assert "Did not record" in project.record(session, TESTS, env=fork)["stderr"]
    assert project.exported() == []


def test_a_rejected_token_is_no_outage(project, server):
    session = project.start()
    wrong = {"SMART_TESTS_TOKEN": "v1:acme/ws:wrong"}
    for command in (["subset", "file"], ["record", "tests", "file", project.file(junit(TESTS))]):
        assert "rejects SMART_TESTS_TOKEN" in project.refusal(*command, "--session", session, stdin="a.py", env=wrong)
    assert "rejects" in project.refusal("record", "build", "--build", "b", env=wrong)
    assert "v1:ORG/NAME:SECRET" in project.run("verify", env={"SMART_TESTS_TOKEN": "secret"}, code=2).stderr


def test_the_log_masks_the_token_and_a_dry_run_stores_nothing(project, server):
    said = project.run("--dry-run", "--log-level", "debug", "record", "build", "--build", "b").stderr
    assert "Bearer ***" in said and "/organizations/acme/workspaces/ws/builds" in said and server.key[-20:] not in said
    assert project.exported() == []


def test_a_proxy_that_loses_every_first_answer_repeats_nothing(project, server):
    seen = set()

    class Lossy(BaseHTTPRequestHandler):
        def do_POST(self):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            body = self.rfile.read(int(self.headers["Content-Length"]))
            connection.request("POST", urlsplit(self.path).path, body, dict(self.headers))
            answer = connection.getresponse()
            self.send_response(200 if self.headers["Idempotency-Key"] in seen else 502)
            seen.add(self.headers["Idempotency-Key"])
            for header in answer.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(answer.read())

    with ThreadingHTTPServer(("127.0.0.1", 0), Lossy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        env = {"HTTP_PROXY": f"http://127.0.0.1:{proxy.server_port}"}
        session = project.start(env=env)
        summary = project.record(session, project.subset(session, env=env)["tests"], env=env)
        proxy.shutdown()
    (line,) = project.exported()
    assert seen and "counts once" not in summary["stderr"]
    assert (len(line["smart_tests"]["subsets"]), len(line["smart_tests"]["reports"])) == (1, 1)


def test_a_page_in_the_servers_place_is_no_receipt(project, server):
    class Maintenance(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nBack soon")

    (subset,) = project.subset(project.start(), "--split")["tests"]
    server.stop()
    with ThreadingHTTPServer(("127.0.0.1", server.port), Maintenance) as page:
        threading.Thread(target=page.serve_forever, daemon=True).start()
        project.run("record", "tests", "file", "--subset-id", subset, project.file(junit(TESTS)))
        assert "something else answers" in project.refusal("verify")
        page.shutdown()
    server.start()
    assert len(project.exported()[0]["tests"]) == 3


def test_a_session_that_waited_keeps_its_commit(project, server):
    commit = project.git("rev-parse", "HEAD")
    project.run("record", "build", "--build", "nightly")
    server.stop()
    project.run("record", "session", "--build", "nightly", "--test-suite", "unit")
    server.start()
    project.commit()
    project.run("record", "build", "--build", "nightly", env={"SMART_TESTS_HOME": str(project.scratch / "other")})
    assert [line["commits"] for line in project.exported() if line["suite"]] == [[commit]]
