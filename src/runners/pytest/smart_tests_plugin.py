"""Lets `smart-tests run` list, select and record, and leaves the project's own options and reports as they are.

runners/waiting_runner.h says how it talks to `run`. It has no assertions, so pytest need not spend time on them:
PYTEST_DONT_REWRITE
"""

import json
import os
import sys
import time
from collections import Counter
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, List, Optional, Set, Tuple

import pytest

FIRST_FOLDER = FOLDER = Path(os.environ["SMART_TESTS_CALL"])
PROCESS = Path("/proc", os.environ["SMART_TESTS_PROCESS"])
NO_TAGS = {"parametrize", "usefixtures", "filterwarnings"}
# Tests stub what they like, so this is taken before any has run.
to_json = json.JSONEncoder(default=list).encode

# This tells `run` that the plugin has arrived, even if the project's own code then fails to load.
Path(__file__).with_name("pytest_version.txt").write_text(pytest.__version__, encoding="utf-8")


def now(clock: Callable[[], float] = time.perf_counter) -> float:
    """freezegun replaces the clock in every module, but not in a default argument."""
    return clock()


@lru_cache(maxsize=None)
def task() -> Dict[str, Any]:
    """It is empty if no test is to run."""
    while not (FOLDER / "task").exists():
        if not PROCESS.exists():
            return {}
        time.sleep(0.004)
    return dict(json.loads((FOLDER / "task").read_text(encoding="utf-8") or "{}"))


def publish_text(name: str, text: str) -> None:
    """Each worker of xdist writes the same, and nobody may see half of it."""
    draft = FOLDER / f"{name}.{os.getpid()}"
    draft.write_text(text, encoding="utf-8")
    draft.replace(FOLDER / name)


def publish(name: str, *lines: Any) -> None:
    publish_text(name, "".join(to_json(line) + "\n" for line in lines))


def file_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def file_of_module(module: Any) -> str:
    """Asking a lazy module for an attribute in the usual way would load it."""
    try:
        return str(object.__getattribute__(module, "__dict__").get("__file__") or "")
    except AttributeError:
        return ""


def id_of(node: Any) -> str:
    """With an absolute file, so that it does not depend on the rootdir."""
    _, separator, names = node.nodeid.partition("::")
    # Under --dist loadgroup, xdist's workers add "@group" to the ids of grouped tests.
    if names.rfind("@") > names.rfind("]") and node.get_closest_marker("xdist_group"):
        names = names.rpartition("@")[0]
    return f"{file_of(node)}{separator}{names}"


def markers_of(item: Any) -> Tuple[str, ...]:
    """The garbage collector need not visit tuples of strings, and a large suite has many of these."""
    markers = []
    while item is not None:
        markers += item.own_markers
        item = item.parent
    return tuple(sorted({marker.name for marker in markers} - NO_TAGS)) if markers else ()


def failed_in_hook(call: Any) -> bool:
    """To pytest, the hooks of a unittest.TestCase are part of the test's body."""
    hooks = ("setUp", "tearDown", "asyncSetUp", "asyncTearDown")
    return bool(call.when == "call" and call.excinfo and any(entry.name in hooks for entry in call.excinfo.traceback))


@contextmanager
def watch_exit_status(session: Any) -> Iterator[List[Any]]:
    """Gives what hooks set it to, which shows a second cause even where the number stays the same."""
    plain: Any = type(session)
    statuses: List[Any] = []

    def note(self: Any, name: str, value: Any) -> None:
        statuses.extend([value] if name == "exitstatus" else [])
        plain.__setattr__(self, name, value)

    session.__class__ = type(plain)(plain.__name__, (plain,), {"__setattr__": note})
    yield statuses
    session.__class__ = plain


def describe_origin(item: Any, file: Dict[str, Any]) -> None:
    """Notes what the item is made from, which tells `run` whether the file's text alone decides its tests."""
    file["functions"].add(item.originalname if isinstance(item, pytest.Function) else "")
    if hasattr(item, "callspec"):
        file["parameters"].update(item.callspec.params)


def dependency_markers(items: List[Any]) -> List[Dict[str, Any]]:
    """Those of pytest-dependency. A test that has none may be depended on too, if the project says so."""
    markers = [item.get_closest_marker("dependency") for item in items]
    return [{**getattr(m, "kwargs", {}), "id": id_of(item), "nodeid": item.nodeid} for item, m in zip(items, markers)]


def reordered(items: List[Any], collected: List[Any], files: List[str]) -> List[Any]:
    """Where a plugin or a fixture has put a test after one that was collected later, no file moves past that point."""
    places, ranks = {item: n for n, item in enumerate(collected)}, {file: n for n, file in enumerate(files)}
    keys, phase, previous = {}, 0, items[0] if items else None
    for item in items:
        phase += places.get(item, 0) < places.get(previous, 0) and file_of(item) != file_of(previous)
        keys[item], previous = (phase, ranks.get(file_of(item), -1)), item
    return sorted(items, key=keys.__getitem__)


class Selector:
    """Lists the tests, and leaves out only what it is told to, so a test that `run` does not know still runs."""

    def __init__(self) -> None:
        self.ignored = set((FOLDER / "ignored").read_text(encoding="utf-8").split("\n"))
        self.files: Dict[str, Dict[str, Any]] = {}
        self.errors: List[str] = []
        self.tests: Dict[Any, Tuple[str, Tuple[str, ...]]] = {}  # Each item's id and markers.
        self.last_report = now()
        self.between_reports = 0.0

    if int(pytest.__version__.split(".")[0]) >= 7:

        def pytest_ignore_collect(self, collection_path: Path) -> Optional[bool]:
            return True if str(collection_path) in self.ignored else None

    def file(self, path: str) -> Dict[str, Any]:
        if path not in self.files:
            self.files[path] = dict(path=path, load=0.0, tests=[], functions=set(), parameters=set(), bases=set())
        return self.files[path]

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        start = now()
        self.between_reports += start - self.last_report if self.files else 0
        outcome: Any = yield
        self.last_report = now()
        if not outcome.excinfo and outcome.get_result().failed:
            self.errors.append(collector.nodeid)
        if os.path.isfile(file_of(collector)):
            file = self.file(file_of(collector))
            file["load"] += now() - start
            for base in collector.cls.__mro__ if isinstance(collector, pytest.Class) else ():
                file["bases"].add(file_of_module(sys.modules.get(base.__module__)))

    def share_out_time_for_items(self, collected: List[Any]) -> None:
        """What pytest spends on items outside a file's report, as to deselect them, is saved by ignoring the file."""
        each = (self.between_reports + now() - self.last_report) / max(1, len(collected))
        for path, count in Counter(map(file_of, collected)).items():
            self.file(path)["load"] += count * each

    def write_listing(self, config: Any, items: List[Any], collected: List[Any]) -> None:
        for item in collected:
            describe_origin(item, self.file(file_of(item)))
        for item in items:
            test, markers = self.tests[item]
            file = file_of(item)
            self.file(file)["tests"].append("\t".join([test[len(file) :], *markers]))
        has_dependencies = any("dependency" in markers for _, markers in self.tests.values())
        listing = {"files": self.files.values(), "errors": self.errors, "deselected": len(collected) - len(items)}
        options = [
            name for name in ("keyword", "markexpr", "deselect", "lf", "stepwise") if config.getoption(name, None)
        ]
        dependencies = dependency_markers(items) if has_dependencies else []
        modules = [file for file in map(file_of_module, list(sys.modules.values())) if file not in self.files]
        publish("listing", {**listing, "options": options, "dependencies": dependencies, "modules": modules})

    def report_absent_tests(self) -> None:
        absent = set(task().get("remembered", ())) - {test for test, _ in self.tests.values()}
        skip = {"$report_type": "TestReport", "outcome": "skipped", "longrepr": "pytest no longer collects it"}
        if absent and not self.errors:
            skips = ({**skip, "when": "teardown", "nodeid": test} for test in absent)
            publish("absent.jsonl", *skips, {"$report_type": "SessionFinish"})

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[misc]
    def pytest_collection_modifyitems(self, config: Any, items: List[Any]) -> Iterator[None]:
        collected = list(items)
        outcome: Any = yield
        if outcome.excinfo:
            return
        self.tests = {item: (id_of(item), markers_of(item)) for item in items}
        self.share_out_time_for_items(collected)
        if not (FOLDER / "task").exists():
            self.write_listing(config, items, collected)
        unwanted = set(task()["unwanted"]) if task() else {test for test, _ in self.tests.values()}
        if "later" in task() and not config.pluginmanager.get_plugin("smart_tests_stayer").can_stay():
            unwanted.update(task()["later"])
            Path(__file__).with_name("pytest_cannot_stay").touch()
        if unwanted:
            config.hook.pytest_deselected(items=[item for item in items if self.tests[item][0] in unwanted])
            items[:] = [item for item in items if self.tests[item][0] not in unwanted]
        if task().get("order"):
            items[:] = reordered(items, collected, task()["order"])
        if task().get("quarantined"):
            config.pluginmanager.register(Quarantine(set(task()["quarantined"])))
        self.report_absent_tests()

    @pytest.hookimpl(hookwrapper=True, trylast=True)  # type: ignore[misc]
    def pytest_runtestloop(self, session: Any) -> Iterator[None]:
        """pytest-cov checks its threshold after this. The controller of xdist hears of the task only now."""
        yield
        coverage = session.config.pluginmanager.get_plugin("_cov")
        if not coverage or hasattr(session.config, "workerinput") or not (FOLDER / "task").exists():
            return
        # A retry runs only some tests, so coverage has to be checked on the first run, even though tests have failed.
        if task().get("has_retries"):
            coverage.options.no_cov_on_fail = False
        if not task() or task().get("unwanted", True) or task().get("later"):
            if coverage.options.cov_fail_under:
                print("\nsmart-tests: the coverage threshold is lifted, since not all tests run", file=sys.stderr)
            coverage.options.cov_fail_under = 0

    def pytest_sessionfinish(self, session: Any) -> None:
        if session.exitstatus == 5 and (FOLDER / "listing").exists() and not task():
            session.exitstatus = 0


class Describer:
    """Finds out what the log needs and pytest's reports lack."""

    def __init__(self, selector: Selector) -> None:
        self.selector = selector
        self.loads: List[Tuple[str, float]] = []
        self.teardowns: Dict[Any, Tuple[str, float]] = {}
        self.is_timing = False
        self.findings: Dict[Tuple[str, str], Dict[str, Any]] = {}  # By test and phase, until they are reported.

    def describe(self, item: Any) -> Dict[str, Any]:
        test, markers = self.selector.tests.get(item) or (id_of(item), markers_of(item))
        return {"nodeid": test, "markers": markers}

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Iterator[None]:
        """Times the fixtures that tests share. Those of a package or session belong to no file."""
        if fixturedef.scope == "function" or self.is_timing or isinstance(request.node, pytest.Item):
            yield
            return
        group = id_of(request.node) if fixturedef.scope in ("class", "module") else ""
        self.is_timing, start = True, now()
        yield
        self.is_timing = False
        self.loads.append((group, now() - start))
        # Finalizers run in reverse, so this one marks the start of the fixture's teardown.
        fixturedef.addfinalizer(lambda: self.teardowns.update({fixturedef: (group, now())}))

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self.teardowns:
            group, start = self.teardowns.pop(fixturedef)
            self.loads.append((group, now() - start))

    @pytest.hookimpl(tryfirst=True)  # type: ignore[misc]
    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if self.loads and call.when == "teardown":
            self.findings[item.nodeid, call.when], self.loads = {"loads": self.loads}, []
        if call.excinfo and failed_in_hook(call):
            self.findings[item.nodeid, call.when] = {"when": "setup"}


class Forwarder:
    """In a process that does not log, as under xdist, this puts the describer's findings into the reports.

    Its hook would slow a quick test by a twentieth, so the process that logs asks the describer instead.
    """

    def __init__(self, describer: Describer) -> None:
        self.describer = describer

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        outcome: Any = yield
        report = outcome.get_result()
        found = self.describer.findings.pop((item.nodeid, call.when), {})
        report.smart_tests = {**self.describer.describe(item), **found, **getattr(report, "smart_tests", {})}


class Quarantine:
    """Makes the failure of a quarantined test an expected one, so that -x and the exit code are about the others."""

    def __init__(self, ids: Set[str]) -> None:
        self.ids = ids

    def covers(self, test: str) -> bool:
        file, separator, names = test.partition("::")
        return test in self.ids or file + separator + names.partition("[")[0] in self.ids

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        outcome: Any = yield
        report = outcome.get_result()
        if report.when == "call" and report.failed and self.covers(id_of(item)) and not failed_in_hook(call):
            report.outcome, report.wasxfail = "skipped", "failed in quarantine"
            report.smart_tests = {**getattr(report, "smart_tests", {}), "outcome": "failed"}


class Logger:
    """Writes the format of pytest-reportlog, a line at a time, so a run that is killed keeps its results."""

    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self.failures = 0
        self.passed_for: Dict[str, float] = {}  # The time of the phases that are not written yet, by test.
        self.workers: Set[Any] = set()
        self.process = os.getpid()
        self.running: Dict[str, Dict[str, Any]] = {}  # The descriptions of the tests, by pytest's own ids.
        self.latest: Dict[str, Any] = {}  # That of the test that has started last.
        self.silent_pass: Optional[float] = None  # Its time, if it has ended in silence and the log does not say so.
        self.tasks = 1
        self.begin()

    def begin(self) -> None:
        self.file = open(FOLDER / "pytest.jsonl", "wb", buffering=0)
        self.first_start = self.last_end = self.collecting = 0.0
        self.write({"$report_type": "SessionStart"})

    def end(self, exit_code: int, stop: Any) -> None:
        times = {"busy": self.collecting + max(0, self.last_end - self.first_start), "workers": len(self.workers)}
        self.write({"$report_type": "Ending", "exitstatus": exit_code, "stopped_early": str(stop or ""), **times})

    def move_on(self, exit_code: int) -> None:
        """Ends the log of a task after which pytest stays, and goes to the folder of the next."""
        global FOLDER
        self.end(exit_code, "")
        self.pytest_unconfigure()
        self.tasks += 1
        following = Path(f"{FIRST_FOLDER}-{self.tasks}")
        following.mkdir()
        publish_text("done", f"{exit_code}\n{following}")
        FOLDER = following
        task.cache_clear()
        # `run` takes a log for its own only if that is written after it has given the task.
        task()
        self.begin()

    def write(self, event: Dict[str, Any]) -> None:
        self.write_silent_pass()
        self.file.write(f"{to_json(event)}\n".encode())

    def write_silent_pass(self) -> None:
        if self.silent_pass is not None:
            duration, self.silent_pass = self.silent_pass, None
            event = {"$report_type": "TestReport", "when": "teardown", "outcome": "passed", "duration": duration}
            self.write({**event, **self.latest})

    def log(self, kind: str, report: Any, earlier: float, details: Dict[str, Any]) -> None:
        self.failures += report.failed
        event = {"$report_type": kind, "longrepr": report.longreprtext, "sections": report.sections}
        event.update({key: getattr(report, key, None) for key in ("nodeid", "outcome", "when")})
        self.write({**event, "duration": earlier + getattr(report, "duration", 0), **details})

    def log_error(self, text: str) -> None:
        self.failures += 1
        self.write({"$report_type": "Error", "longrepr": text})

    def pytest_collection_finish(self, session: Any) -> None:
        if not (FOLDER / "task").exists() or "later" not in task():
            self.log_loads(session.items)

    def log_loads(self, items: List[Any]) -> None:
        """Loading a file in which nothing runs counts as a part of pytest's start."""
        for path in set(map(file_of, items)):
            load = self.describer.selector.file(path)["load"]
            self.collecting += load
            self.write({"$report_type": "Load", "nodeid": path, "duration": load})

    @pytest.hookimpl(tryfirst=True)  # type: ignore[misc]
    def pytest_runtest_setup(self, item: Any) -> None:
        """pytest's first report of a test comes after its fixtures, which is too late if one of them crashes."""
        passed = "" if self.silent_pass is None else f'"previous_took":{self.silent_pass:.6f},'
        # A plugin may run the test in a child process.
        if os.getpid() != self.process:
            item.config.pluginmanager.register(Forwarder(self.describer))
            passed = ""
        self.latest = self.running[item.nodeid] = self.describer.describe(item)
        self.silent_pass = None
        test = to_json(self.latest["nodeid"])
        self.file.write(f'{{"$report_type":"TestStart",{passed}"nodeid":{test}}}\n'.encode())

    def pytest_runtest_logreport(self, report: Any) -> None:
        fields = report.__dict__
        # A subtest, which has a context, counts for its test only if it fails.
        if "context" in fields and not report.failed and "wasxfail" not in fields:
            return
        details = self.running.get(report.nodeid) or {"nodeid": report.nodeid}
        if "smart_tests" in fields or self.describer.findings:
            found = self.describer.findings.pop((report.nodeid, report.when), {})
            details = {**details, **found, **fields.get("smart_tests", {})}
        if report.when == "teardown":
            self.running.pop(report.nodeid, None)
        test = details["nodeid"]
        duration = self.passed_for.pop(test, 0) + report.duration
        if not self.first_start:
            self.first_start = now() - duration
        if report.when != "teardown" and report.outcome == "passed":
            self.passed_for[test] = duration
            return
        self.last_end = now()
        self.workers.add(fields.get("worker_id"))
        # Most tests pass in silence. The line that starts the next one says so, which is much quicker.
        if details is self.latest and report.outcome == "passed" and not report.sections and not details["markers"]:
            self.silent_pass = duration
        else:
            self.log("TestReport", report, duration - report.duration, details)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.log("CollectReport", report, 0, {})

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> Iterator[None]:
        status = session.exitstatus
        self.write_silent_pass()
        with watch_exit_status(session) as statuses:
            yield
        if status == 1 and statuses and session.exitstatus != 0:
            self.write({"$report_type": "Error", "longrepr": "A plugin or conftest.py has failed the session"})
        # pytest-cov counts a missed threshold as one more failed test.
        if status == 1 and session.testsfailed > self.failures:
            self.write({"$report_type": "Error", "longrepr": "A plugin has failed the session, as for low coverage"})
        self.end(int(exitstatus), session.shouldfail or session.shouldstop)

    def pytest_unconfigure(self) -> None:
        self.write({"$report_type": "SessionFinish"})
        self.file.close()


def pytest_configure(config: Any) -> None:
    selector = Selector()
    describer = Describer(selector)
    # The workers of xdist report through their controller.
    reporter = Forwarder(describer) if hasattr(config, "workerinput") else Logger(describer)
    for plugin in (selector, describer, reporter):
        config.pluginmanager.register(plugin, f"smart_tests_{type(plugin).__name__.lower()}")
