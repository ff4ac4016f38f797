"""A server whose learned history is behind its results, as it is after an upgrade."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from servers import wait_until

TESTS = [f"tests/test_{name}.py" for name in "abcdefghijkl"]
BUILDS = 100


class Team:
    """A store with enough breaks for trees of its own, and a last build that leaves one test failing."""

    def __init__(self, project, file):
        self.project, self.file = project, file
        self.direct = ("--database", file, "--workspace", "acme/ws")
        project.tests = TESTS
        self.import_builds("unit")

    def import_builds(self, suite):
        dice, lines = random.Random(1), []
        for number in range(BUILDS):
            part = dice.randrange(3)
            failing = TESTS[-1] if number == BUILDS - 1 else TESTS[part * 3] if number % 2 else None
            line = {"build": f"old{number}", "time": 1e9 + number * 86400, "branch": "main", "changed": [f"{part}.py"]}
            lines.append(json.dumps(line | {"tests": [[test, 1.0, "PF"[test == failing]] for test in TESTS]}))
        self.project.run("import", "-", "--test-suite", suite, *self.direct, stdin="\n".join(lines))

    def sql(self, statement):
        with closing(sqlite3.connect(self.file, isolation_level=None, timeout=60)) as store:
            return store.execute(statement).fetchall()

    def latest_checkpoint(self):
        return self.sql("SELECT builds, history FROM checkpoints ORDER BY builds DESC LIMIT 1")

    def forget(self):
        """Leaves only the oldest checkpoint, as an upgrade leaves only that of the pruned builds."""
        self.sql("DELETE FROM checkpoints WHERE builds > (SELECT MIN(builds) FROM checkpoints)")
        self.sql("DELETE FROM runs WHERE position > (SELECT MIN(position) FROM checkpoints)")


@pytest.fixture
def server(project, serve, tmp_path):
    started = serve(tmp_path / "team.sqlite3")
    project.env |= started.env
    return started


@pytest.fixture
def team(project, server, tmp_path):
    return Team(project, tmp_path / "team.sqlite3")


def test_a_server_that_starts_learns_unasked_what_an_import_learned(team, server):
    learned = team.latest_checkpoint()
    assert json.loads(team.project.run("inspect", "model", "--json").stdout)["suites"][0]["fitted_on"] > 0
    server.stop()
    team.sql("DELETE FROM checkpoints")
    server.start()
    wait_until(lambda: team.sql(f"SELECT 1 FROM checkpoints WHERE builds = {BUILDS}"))
    assert team.latest_checkpoint() == learned


def test_a_subset_waits_for_a_history_that_is_far_behind(project, team):
    session = project.start()
    team.forget()
    subset = project.subset(session, "--target", "10%")
    assert subset["tests"] == [TESTS[-1]] and "busy" not in subset["stderr"]


def test_only_a_history_that_was_complete_just_now_may_stand_in(project, team):
    session = project.start()
    team.forget()
    team.sql("UPDATE checkpoints SET complete_at = (strftime('%s') - 60) * 1000")
    assert "busy" not in project.subset(session, "--target", "10%")["stderr"]
    team.forget()
    team.sql("UPDATE checkpoints SET complete_at = strftime('%s') * 1000")
    assert "busy" in project.subset(session, "--target", "20%", tests=TESTS[1:])["stderr"]


@pytest.mark.parametrize("report", [("health",), ("inspect", "model"), ("stats", "savings")], ids=" ".join)
def test_no_report_is_stale(project, team, report):
    whole = project.run(*report, "--json").stdout
    team.forget()
    assert project.run(*report, "--json").stdout == whole


def test_a_new_session_has_the_backlog_learned_and_kept(project, team):
    team.sql("DELETE FROM checkpoints")
    project.start()
    assert team.latest_checkpoint()[0][0] == BUILDS


def test_the_first_subset_of_cases_waits_for_their_history(project, team):
    cases = [f"file={test}#testcase=a" for test in TESTS]
    assert "unreachable" not in project.subset(project.start(), profile="raw", tests=cases)["stderr"]
    assert team.sql(f"SELECT COUNT(*) FROM checkpoints WHERE builds = {BUILDS}") == [(2,)]


def test_a_suite_that_cannot_be_learned_runs_everything_and_holds_up_no_other(project, team):
    team.import_builds("web")
    broken, sound = project.start(), project.start(suite="web")
    team.forget()
    team.sql(
        "UPDATE reports SET packed_results = x'00' WHERE session_id IN (SELECT id FROM sessions WHERE suite_id = 1)"
    )
    subset = project.subset(broken, "--target", "10%")
    assert subset["tests"] == TESTS and "has not learned" in subset["fallback"]["reason"]
    assert project.subset(sound, "--target", "10%")["tests"] == [TESTS[-1]]
