"""What `run` costs and saves on the clock, with real pytest: its starts and imports, --fail-fast, and the figures."""

import json
import re

import pytest
from harness import junit

# Each start of pytest, each import of a test file and each test leaves a line.
CONFTEST = """
import pytest
from marks import mark
mark("start")

@pytest.fixture(autouse=True)
def ran(request):
    mark("ran " + request.node.nodeid)
"""
MARKS = "import os\ndef mark(text):\n    with open(os.environ['MARKS'], 'a') as file: print(text, file=file)\n"


def module(name, body="def test_one(): pass\ndef test_two(): pass", load=0):
    return f"import os, time, pytest, marks\n_ = marks.mark('import {name}'), time.sleep({load})\n{body}\n"


class Pytest:
    def __init__(self, project):
        self.project, self.log = project, project.scratch / "marks"
        project.env["MARKS"] = str(self.log)
        project.commit({"conftest.py": CONFTEST, "marks.py": MARKS, "app.py": ""})

    def add(self, **modules):
        self.project.commit({f"test_{name}.py": text for name, text in modules.items()})

    def run(self, *options, command=("pytest",), **keywords):
        self.log.write_text("")
        return self.project.run("run", "pytest", *options, "--", *command, **keywords).stderr

    def marks(self, kind):
        return [line.removeprefix(kind).strip() for line in self.log.read_text().splitlines() if line.startswith(kind)]


@pytest.fixture
def runner(project):
    runner = Pytest(project)
    runner.add(a=module("a"), b=module("b"), c=module("c"))
    return runner


ONLY_A = ("--strategy", "manual", "--test", "test_a.py")


@pytest.mark.parametrize("options", [(), ONLY_A, ("--bin", "1/1")])
def test_the_first_run_starts_pytest_once(runner, options):
    runner.run(*options)
    assert len(runner.marks("start")) == 1 and runner.marks("import") == ["a", "b", "c"]
    assert len(runner.marks("ran")) == (2 if options == ONLY_A else 6)


@pytest.mark.parametrize("mode", ["embedded", "postgresql"])
def test_a_file_with_nothing_selected_is_not_imported(runner):
    runner.run()
    runner.project.commit({"app.py": "# edited"})
    runner.add(b=module("b", "def test_one():\n    pass\ndef test_two(): pass"))
    runner.run()
    runner.add(b=module("b", "def test_one():\n    assert 1 + 1 == 2\ndef test_two(): pass"))
    assert "2 of 6 tests" in runner.run(*ONLY_A)
    assert len(runner.marks("start")) == 1 and runner.marks("import") == ["a"]


def test_only_the_changed_files_are_listed_if_the_others_are_slow_to_import(runner):
    runner.add(c=module("c", load=3))
    runner.run()
    runner.add(b=module("b", "def test_new(): pass"), d=module("d"))
    assert "2 of 7 tests" in runner.run(*ONLY_A)
    assert runner.marks("import") == ["b", "d", "a"]


FROM_DATA = (
    "import glob\n@pytest.mark.parametrize('name', glob.glob('*.case'))\ndef test_it(name): assert name != 'new.case'"
)
BASE = "class Base:\n    def test_old(self): pass\n"
BY_VARIABLE = CONFTEST + "\nimport os\ncollect_ignore = [] if os.environ.get('WITH_D') else ['test_d.py']"
BROKEN = "def test_new(): assert False"
KIT = "import pytest\n@pytest.fixture(%s)\ndef number(request): return getattr(request, 'param', 1)"
SOURCES_OF_NEW_TESTS = {
    "a data file": ({"old.case": "", "test_d.py": module("d", FROM_DATA)}, {"new.case": ""}),
    "the first data file": ({"test_d.py": module("d", FROM_DATA)}, {"new.case": ""}),
    "a table": (
        {
            "app.py": "ALL = [1]",
            "test_d.py": module("d", "import app\n@pytest.mark.parametrize('n', app.ALL)\ndef test_it(n): assert n"),
        },
        {"app.py": "ALL = [1, 0]"},
    ),
    "a base class": (
        {"base.py": BASE, "test_d.py": module("d", "import base\nclass TestIt(base.Base): pass")},
        {"base.py": BASE + "    def test_new(self): assert False"},
    ),
    "a condition": (
        {"app.py": "ON = 0", "test_d.py": module("d", f"import app\ndef test_old(): pass\nif app.ON:\n    {BROKEN}")},
        {"app.py": "ON = 1"},
    ),
    "a namesake under a condition": (
        {
            "app.py": "ON = 0",
            "test_d.py": module("d", f"import app\ndef test_new(): pass\nif app.ON:\n  class TestIt:\n    {BROKEN}"),
        },
        {"app.py": "ON = 1"},
    ),
    "a fixture of another module": (
        {"kit.py": KIT % "", "test_d.py": module("d", "from kit import number\ndef test_it(number): assert number")},
        {"kit.py": KIT % "params=[1, 0]"},
    ),
    "a new file": ({}, {"test_d.py": BROKEN}),
    "a variable": ({"conftest.py": BY_VARIABLE, "test_d.py": BROKEN}, {}),
}


@pytest.mark.parametrize("source", SOURCES_OF_NEW_TESTS)
def test_a_new_test_is_never_lost(runner, source):
    before, after = SOURCES_OF_NEW_TESTS[source]
    runner.add(slow=module("slow", "def test_it(): time.sleep(0.5)"))
    runner.project.commit(before)
    runner.run()
    runner.project.commit(after)
    runner.project.env["WITH_D"] = "1"
    count = runner.project.call("pytest", "--collect-only", "-q").stdout.count(".py::")
    said = runner.run("--target", "50%", code=1)
    assert f"of {count} tests" in said and "1 failed" in said
    assert "test_slow.py::test_it" not in runner.marks("ran")


def test_a_marker_that_another_module_defines_counts_as_it_is_now(runner):
    marker = "import pytest\nquick = pytest.mark.%s"
    runner.project.commit({"kit.py": marker % "other", "test_d.py": "import kit\n@kit.quick\ndef test_it(): pass"})
    runner.run()
    runner.project.commit({"kit.py": marker % "smoke"})
    runner.run("--tag", "smoke")
    assert runner.marks("ran") == ["test_d.py::test_it"]


def test_a_remembered_test_that_is_gone_fails_nothing(runner):
    body = "import app\ndef test_one(): pass\ndef test_two(): pass\ntest_two.__test__ = bool(app.ON)"
    runner.project.commit({"app.py": "ON = 1", "test_a.py": module("a", body)})
    runner.run()
    runner.project.commit({"app.py": "ON = 0"})
    assert "1 passed, 0 failed, 1 skipped" in runner.run(*ONLY_A)
    assert "1 of 5 tests" in runner.run(*ONLY_A)


def test_an_empty_bin_runs_nothing_and_passes(project):
    runner = Pytest(project)
    runner.add(a=module("a", "def test_one(): pass"))
    ran = []
    for number in (1, 2):
        assert "Verdict: passed" in runner.run("--bin", f"{number}/2", command=("pytest", f"--deselect=bin{number}"))
        ran += runner.marks("ran")
    assert ran == ["test_a.py::test_one"]


SLOW_FIXTURE = """
@pytest.fixture(scope="{scope}")
def database():
    time.sleep(0.5)
    yield
    time.sleep(0.5)

class TestIt:
    @pytest.mark.parametrize("n", [1, 2, 3, 4])
    def test_it(self, database, n): pass
"""


@pytest.mark.parametrize("scope", ["class", "module"])
def test_a_slow_fixture_is_a_cost_of_all_its_tests_and_is_paid_in_one_bin(runner, scope):
    runner.add(d=module("d", SLOW_FIXTURE.format(scope=scope)))
    runner.run()
    runner.project.commit({"app.py": "# edited"})
    runner.run("--target", "60%")
    assert runner.marks("ran") and "d" not in runner.marks("import")
    snapshot = runner.project.run("run", "pytest", "--print-input-snapshot-id", "--", "pytest").stdout.strip()
    counts = []
    for number in (1, 2):
        runner.run("--input-snapshot-id", snapshot, "--bin", f"{number}/2")
        counts.append(sum("test_d" in test for test in runner.marks("ran")))
    assert sorted(counts) == [0, 4]


def test_fail_fast_starts_with_the_likeliest_file_and_keeps_its_order(runner):
    body = "import invoice\ndef test_z(): pass\ndef test_y(): assert invoice.TOTAL\ndef test_x(): pass"
    runner.project.commit({"invoice.py": "TOTAL = 1", "test_invoice.py": module("invoice", body)})
    runner.run()
    runner.project.commit({"invoice.py": "TOTAL = 0"})
    assert "1 case failed; --fail-fast stopped before 7 more tests." in runner.run("--fail-fast", code=1)
    assert runner.marks("ran") == ["test_invoice.py::test_z", "test_invoice.py::test_y"]
    runner.project.commit({"invoice.py": "TOTAL = 2"})
    runner.run("--fail-fast")
    assert len(runner.marks("ran")) == 9


def test_fail_fast_goes_on_after_excused_failures(runner):
    flaky = "def test_it():\n    again = os.path.exists(__name__)\n    open(__name__, 'w')\n    assert again"
    runner.add(a=module("a", flaky), b=module("b", flaky), c=module("c", "def test_it(): assert False"), d=module("d"))
    runner.project.run("quarantine", "add", "test_c.py", "--reason", "broken")
    assert "Verdict: passed" in runner.run("--fail-fast", "--retries", "1")
    assert len(set(runner.marks("ran"))) == 5
    runner.add(e=module("e", BROKEN))
    runner.run("--fail-fast", "--retries", "1", code=1)
    assert runner.marks("ran").count("test_e.py::test_new") == 2


def test_the_saving_is_the_time_of_a_full_run_less_that_of_this_one(runner):
    runner.add(d=module("d", "def test_it(): time.sleep(1)", load=1))
    runner.project.commit({"smart-tests.toml": "traces = false"})
    assert "saved" not in runner.run("--build", "full")
    runner.project.commit({"app.py": "# edited"})
    last_line = runner.run(*ONLY_A, "--build", "part").splitlines()[-1]
    pattern = r"Verdict: passed\. Took (\S+) s, and saved (\S+) s of a full run's (\S+) s\. More: `smart-tests (.*?)`.*"
    *times, command = re.fullmatch(pattern, last_line).groups()
    took, saved, full = map(float, times)
    assert full > 2 and took + saved == pytest.approx(full, abs=0.11)
    report = json.loads(runner.project.run(*command.split(), "--json").stdout)
    assert report["saving_is_measured"] and report["elapsed_seconds"] <= took + 0.05
    assert report["elapsed_seconds"] + report["saved_seconds"] == pytest.approx(full, abs=0.06)
    (totals,) = json.loads(runner.project.run("stats", "savings", "--json").stdout)
    # Our own work in the full run counts against the total.
    assert totals["saved_seconds"] < report["saved_seconds"] and totals["estimated_saved_seconds"] == 0


def test_a_full_run_that_tracing_has_slowed_is_no_measure_of_a_saving(project):
    # These tests stand for code that a tracer makes many times as slow.
    test = "import sys, time\ndef test_it(): time.sleep(1 if sys.gettrace() or sys.getprofile() else 0.05)"
    project.commit({"test_a.py": test, "test_b.py": test})
    project.run("run", "pytest", "--", "pytest")
    said = project.run("run", "pytest", "--build", "part", "--test", "test_a.py", "--", "pytest").stderr
    assert "where a full run with tracing took" in said and "saved" not in said
    report = project.shown("report", "--build", "part")
    assert not report["saving_is_measured"] and 0 < report["saved_seconds"] < 0.8


def test_what_the_command_itself_leaves_out_is_no_saving(runner):
    runner.add(d=module("d", "def test_it(): time.sleep(2)"))
    runner.run()
    assert "a full run" not in runner.run(*ONLY_A, command=("pytest", "test_a.py", "test_b.py"))


def test_a_saving_without_run_is_called_an_estimate(suite):
    suite.record(suite.start(), suite.tests)
    suite.commit()
    session = suite.start()
    suite.record(session, suite.subset(session, "--target", "20%")["tests"])
    assert "(an estimate)" in suite.run("report", "--session", session).stdout
    assert "(an estimate)" in suite.run("stats", "savings").stdout


def suites(*times):
    """Each file has one case of a second, in a suite that starts and lasts as given."""
    stamp = '<testsuite name="t{0}" timestamp="2026-01-01T00:00:{1:06.3f}" time="{2}">'
    parts = (junit([f"t{n}.py"]).replace("<testsuite>", stamp.format(n, *each)) for n, each in enumerate(times))
    return f"<testsuites>{''.join(parts)}</testsuites>"


@pytest.mark.parametrize("starts, elapsed", [((0, 10, 20, 30), 40), ((0, 0.5, 10, 10.5), 20.5), ((0, 0, 0, 0), 40)])
def test_reports_tell_of_loads_and_of_parallel_work(project, starts, elapsed):
    project.tests = [f"t{n}.py" for n in range(4)]
    project.commit(dict.fromkeys(project.tests, ""))
    project.record_report(project.start(), project.file(suites(*((start, 10) for start in starts))))
    project.commit()
    total = project.subset(project.start(), "--target", "100%")["total"]
    assert (total["seconds"], total["elapsed_seconds"]) == pytest.approx((40, elapsed), abs=0.01)
