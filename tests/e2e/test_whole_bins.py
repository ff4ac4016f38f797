"""Bins and subsets lose no test to an id that changes, a list that differs, or a dependency."""

import json
from importlib.util import find_spec

import pytest

UNSTABLE = """import os, uuid, pytest
@pytest.mark.parametrize("token", [str(uuid.uuid4())])
def test_token(token): open(os.environ["RAN"], "a").write("%s\\n")
"""
STABLE = """import os, pytest
@pytest.mark.parametrize("n", range(12))
def test_n(n): open(os.environ["RAN"], "a").write(f"{n}\\n")
"""
# Debian lacks pytest-dependency. This does what it does for the markers below.
DEPENDENCY_PLUGIN = """import pytest
passed = set()
def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed: passed.add(report.nodeid.split("::", 1)[1])
def pytest_runtest_setup(item):
    marker = item.get_closest_marker("dependency")
    for name in marker.kwargs.get("depends", []) if marker else []:
        if name not in passed: pytest.skip(f"{item.name} depends on {name}")
"""
ORDER = """import os, pytest
@pytest.mark.dependency()
def test_create(): assert not os.getenv("BAD")
@pytest.mark.dependency(depends=["test_create"])
def test_pay(): pass
@pytest.mark.dependency(depends=["test_pay"])
def test_refund(): pass
"""
CTEST = """add_test(write touch rows)\nadd_test(read cat rows)\nadd_test(alone true)
add_test(up touch db)\nadd_test(query cat db)\nadd_test(other cat db)\nadd_test(down rm db)
set_tests_properties(read PROPERTIES DEPENDS write)
set_tests_properties(up PROPERTIES FIXTURES_SETUP db)
set_tests_properties(query other PROPERTIES FIXTURES_REQUIRED db)
set_tests_properties(down PROPERTIES FIXTURES_CLEANUP db)"""


def ran_last(project):
    return sorted(name.rsplit("=", 1)[1] for name, _, verdict in project.exported()[-1]["tests"] if verdict == "P")


def full_runs(project):
    return json.loads(project.run("inspect", "model", "--json").stdout)["suites"][0]["full_runs"]


@pytest.mark.parametrize("way", ["server", "one store", "own stores", "snapshot"])
def test_ids_that_change_run_somewhere_and_the_run_is_full(project, serve, way):
    project.commit({f"test_{name}.py": UNSTABLE % name for name in "abc"} | {"test_n.py": STABLE})
    project.env |= serve().env if way == "server" else {}
    for build in ("1", "2"):
        project.commit()
        project.env["RAN"] = str(project.file(""))
        run = ("run", "pytest", "--build", build)
        if way == "snapshot":
            run += (
                "--input-snapshot-id",
                project.run(*run, "--print-input-snapshot-id", "--", "pytest").stdout.strip(),
            )
        for number in (1, 2, 3):
            own = {"SMART_TESTS_HOME": str(project.scratch / f"store{number}")} if way == "own stores" else {}
            project.run(*run, "--bin", f"{number}/3", "--", "pytest", env=own)
            project.run("import", "-", stdin=project.run("export", "--build", build, env=own).stdout)
        ran = open(project.env["RAN"]).read().split()
        assert sorted(int(name) for name in ran if name.isdigit()) == list(range(12)) and set("abc") <= set(ran)
        assert project.verdict("--build", build)["verdict"] == "passed"
    assert full_runs(project) == 2


def test_subset_names_the_function_of_an_id_that_changes(project):
    project.commit({"test_a.py": UNSTABLE % "a"})
    session = project.start()
    tests = project.subset(session, "test_a.py", profile="pytest")["tests"]
    project.call("pytest", "--junitxml=report.xml", *tests, env={"RAN": "/dev/null"})
    project.record_report(session, "report.xml", profile="pytest")
    assert tests == ["test_a.py::test_token"] and project.verdict("--session", session)["verdict"] == "passed"


def test_workers_whose_lists_differ_lose_no_test_in_silence(suite, serve):
    suite.env |= serve().env

    def play(build, *lists):
        suite.commit()
        bins = []
        for number, tests in enumerate(lists, 1):
            session = suite.start(build=build)
            bins.append(suite.subset(session, "--target", "100%", "--bin", f"{number}/2", tests=tests)["tests"])
            suite.record(session, bins[-1])
        return sorted(bins[0] + bins[1]), suite.verdict("--build", build)

    suite.record(suite.start(), suite.tests)
    ran, answer = play("more", suite.tests[:-1], suite.tests)
    assert ran == suite.tests and answer["verdict"] == "passed"
    ran, answer = play("fewer", suite.tests, suite.tests[:12])
    assert len(ran) < 20 and len(ran) + len(answer["missingTests"]) == 20


def test_ctest_keeps_what_a_test_depends_on_in_its_bin_and_subset(project):
    project.commit({"CTestTestfile.cmake": CTEST})
    frozen = project.run("run", "ctest", "--build", "b", "--print-input-snapshot-id", "--", "ctest").stdout.strip()
    bins = []
    for number in (1, 2, 3):
        project.run(
            "run", "ctest", "--build", "b", "--input-snapshot-id", frozen, "--bin", f"{number}/3", "--", "ctest"
        )
        bins.append(ran_last(project))
    assert sorted(bins) == [["alone"], ["down", "other", "query", "up"], ["read", "write"]]
    for test, ran in (("read", ["read", "write"]), ("query", ["down", "query", "up"]), ("down", ["down", "up"])):
        project.run("run", "ctest", "--test", f"testcase={test}", "--", "ctest")
        assert ran_last(project) == ran


def test_pytest_keeps_what_a_test_depends_on_and_a_skip_for_want_of_it_is_no_result(project):
    plugin = "pytest_plugins = 'pytest_dependency'" if find_spec("pytest_dependency") else DEPENDENCY_PLUGIN
    project.commit({"conftest.py": plugin, "test_order.py": ORDER, "test_other.py": "def test_other(): pass"})
    chain = ["test_create", "test_pay", "test_refund"]
    project.run("run", "pytest", "--test", "test_order.py::test_refund", "--", "pytest")
    assert ran_last(project) == chain
    bins = []
    for number in range(1, 5):
        project.run("run", "pytest", "--bin", f"{number}/4", "--", "pytest")
        bins.append([name for name in ran_last(project) if name in chain])
    assert sorted(bins) == [[], [], [], chain]

    project.run("quarantine", "add", "test_order.py::test_create", "--reason", "why")
    assert "Verdict: incomplete" in project.run("run", "pytest", "--", "pytest", env={"BAD": "1"}, code=1).stderr
    session = project.start()
    listing = project.call("pytest", "--collect-only", "-q").stdout
    parted = project.subset(session, "--test", "test_order.py::test_pay", profile="pytest", stdin=listing)["tests"]
    project.call("pytest", "--junitxml=report.xml", *parted)
    project.record_report(session, "report.xml", profile="pytest")
    assert len(project.verdict("--session", session)["missingTests"]) == 1


@pytest.mark.parametrize("content", ["half a download" * 100, ""])
def test_a_worker_whose_store_lacks_the_snapshot_runs_everything(project, content):
    project.commit({f"test_{name}.py": "def test_it(): pass" for name in "abcd"})
    frozen = project.run("run", "pytest", "--print-input-snapshot-id", "--", "pytest").stdout.strip()
    project.write({"store/store.sqlite3": content})
    command = ("run", "pytest", "--input-snapshot-id", frozen, "--bin", "1/2", "--", "pytest")
    assert "4 passed" in project.run(*command, env={"SMART_TESTS_HOME": "store"}).stdout
