import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from known_history import HOSTILE, TESTS, hostile_session, import_days
from servers import wait_until


def shown(project, *command):
    return json.loads(project.run(*command).stdout)


@pytest.mark.parametrize("mode", ["embedded", "postgresql"])
def test_health_and_views_have_the_known_answers(project):
    import_days(project)
    lists = shown(project, "health", "--json")
    assert {name: [test["test"] for test in each["tests"]] for name, each in lists.items() if name != "longest"} == {
        "flaky": ["flaky.py"],
        "broken": ["broken.py"],
        "most-failing": ["broken.py", "fixed.py", "flaky.py"],
        "never-failing": ["slow.py", "steady.py"],
    }
    flaky = lists["flaky"]["tests"][0]
    assert (flaky["flake_rate"], flaky["flakiness"], lists["longest"]["tests"][0]["mean_seconds"]) == (0.3, 0.75, 14.5)

    late, early = shown(project, "view", "flaky-tests", "--weeks", "2")["data"]["weeks"]
    assert (late["weekDate"], early["weekDate"], early["flakyTests"][0]["score"]) == ("2026-W16", "2026-W15", 2 / 3)
    assert late["flakyTests"][0]["weeklyScoreDelta"] == pytest.approx(1 / 3)
    (week,) = shown(project, "view", "longest-tests", "--year-week", "2026-W15", "--limit", "1")["data"]["weeks"]
    (slow,) = week["longestTests"]
    assert [slow[f"{kind}DurationMs"] for kind in ("minimum", "average", "maximum")] == [10000, 13000, 16000]
    (week,) = shown(project, "view", "never-failing-tests", "--to", "2026-04-12")["data"]["weeks"]
    assert week["testCount"] == 3

    results = ("view", "test-results", "--test-path", "file=flaky.py")
    page = shown(project, *results, "--status", "Flake", "--branch", "main", "--limit", "1")
    assert page["metadata"] == {"totalCount": 2, "limit": 1, "offset": 0, "hasMore": True, "nextOffset": 1}
    assert [page["data"]["results"][0][key] for key in ("status", "passed", "failed")] == ["FLAKE", 1, 1]
    assert shown(project, *results, "--from", "2026-04-07", "--to", "2026-04-08")["metadata"]["totalCount"] == 2
    assert "year-week" in project.refusal("view", "flaky-tests", "--year-week", "2026-W54")

    (savings,) = shown(project, "stats", "savings", "--json")
    assert [savings[key] for key in ("runs", "failing_runs", "flaky_runs", "test_seconds")] == [10, 6, 3, 185]


@pytest.mark.parametrize("mode", ["embedded", "sqlite"])
def test_the_report_says_what_happened_and_keeps_text_inert(project, mode):
    import_days(project)
    session = hostile_session(project)
    report = shown(project, "report", "--session", session, "--json")
    assert [each["group"] for each in report["failures"]] == ["timed out after # ms"] * 2
    assert (report["status"], report["saved_seconds"], report["flakes"]) == ("failed", 18, ["flaky.py::test_it"])
    (skipped,) = report["subsets"][0]["skipped"]
    assert (skipped["reason"], sorted(skipped["tests"])) == ("no strategy matches it", ["fixed.py", "slow.py"])
    markdown = project.run("report", "--session", session).stdout
    assert (
        "**3 of 5 tests selected (60%)**" in markdown
        and f"`` steady.py::{HOSTILE} `` (no result on the base)" in markdown
    )
    assert "````text\n" in markdown and ("/sessions/" in markdown) == (mode != "embedded")
    for text in (markdown, project.run("gate", "--session", session, code=1).stdout):
        assert "::error" not in text
    (subset,) = shown(project, "view", "subsets", "--test-session-id", session.rsplit("/")[-1].strip())
    assert (subset["inputTestPathCount"], subset["summary"]["rest"]["candidates"]) == (5, 2)
    (result,) = shown(project, "view", "test-results", "--test-path", "steady.py", "--logs", "--limit", "1")["data"][
        "results"
    ]
    assert "after 100 ms" in result["logs"][0]["stderr"]


def test_flake_detection_grows_with_its_threshold(suite):
    flaky, broken, fresh, edited, shaky = suite.tests[:5]
    session = suite.start()
    suite.record(session, suite.tests, failed=[flaky, broken, shaky])
    suite.record(session, [flaky, shaky])
    suite.commit({edited: "# edited"})
    session = suite.start()
    suite.record(session, [*suite.tests, "test_new.py"], failed=[flaky, broken, fresh])
    found = [
        suite.run("detect-flakes", "file", "--session", session, "--retry-threshold", level).stdout.split()
        for level in ("LOW", "medium", "high")
    ]
    assert found == [[flaky], ["test_new.py", flaky, fresh], ["test_new.py", flaky, fresh, edited, shaky]]


ONLY_THE_FIRST = ("--strategy", "manual", "--test", "file=a.test.js")


@pytest.mark.parametrize("profile", ["jest", "vitest", "playwright"])
def test_flake_detection_prints_names_as_subset_does(project, profile):
    tests = ["a.test.js", "lib/a.test.js"]
    project.commit(dict.fromkeys(tests, ""))
    session = project.start()
    project.record(session, tests, failed=tests[:1])
    printed = project.run("detect-flakes", profile, "--session", session).stdout
    assert (
        printed == project.run("subset", profile, "--session", session, *ONLY_THE_FIRST, stdin="\n".join(tests)).stdout
    )


def test_a_webhook_hears_once_of_a_failed_session(project, serve):
    posts = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(200)
            self.end_headers()

    hook = HTTPServer(("127.0.0.1", 0), Hook)
    threading.Thread(target=hook.serve_forever, daemon=True).start()
    server = serve()
    project.env |= server.env
    url, admin = f"http://127.0.0.1:{hook.server_port}/secret", {
        "SMART_TESTS_TOKEN": server.token("acme/ws", "--scope", "admin")
    }
    assert "needs admin" in project.refusal("webhook", "set", url)
    assert "secret" not in project.run("webhook", "set", url, env=admin).stderr
    import_days(project)
    project.record(project.start(), TESTS)
    session = hostile_session(project)
    wait_until(lambda: posts)
    project.record(session, ["slow.py"], failed=["slow.py"])
    project.record(project.start(build="last"), TESTS, failed=["slow.py"])
    wait_until(lambda: "`last`" in posts[-1])
    project.commit({"test_a.py": "import pytest\ndef test_a(): pytest.exit('gone', 0)\ndef test_b(): pass"})
    project.run("run", "pytest", "--", "pytest", code=1)
    wait_until(lambda: "is incomplete" in posts[-1])
    hook.shutdown()
    assert len(posts) == 3 and "&lt;b&gt;bold" in posts[0] and "<" not in posts[0]
    assert posts[0].endswith(f"{server.url}/sessions/{session.rsplit('/')[-1].strip()}")
    assert "secret" not in server.log.read_text()


def test_observation_counts_only_real_subsets_of_complete_runs_and_new_failures(suite):
    def observe(*options, failed=(), reported=None):
        suite.commit()
        session = suite.start("--observation")
        suite.subset(session, *options)
        suite.record(session, reported or suite.tests, failed=[red, *failed])
        seen = json.loads(suite.run("stats", "savings", "--json").stdout)[0]["observation"]
        return seen["runs"], seen["failing_runs"], seen["caught"]

    red, taken, left = suite.tests[:3]
    subset = ("--test", red, "--test", taken)
    suite.run("quarantine", "add", red, "--reason", "always red")
    assert observe("--confidence", "90%", failed=[suite.tests[5]]) == (0, 0, 0)
    assert observe(*subset, failed=[suite.tests[6]], reported=suite.tests[:10]) == (0, 0, 0)
    assert observe(*subset) == (1, 0, 0)
    assert observe(*subset, failed=[left]) == (2, 1, 0)
    assert observe(*subset, failed=[left]) == (3, 1, 0)
    assert observe(*subset, failed=[left, taken]) == (4, 2, 1)
