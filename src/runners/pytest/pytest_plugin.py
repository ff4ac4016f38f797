"""Lets `smart-tests run` list, select and record, and leaves the project's own options and reports as they are."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional

import pytest

# This tells `run` that the plugin has arrived, even if the project's own code then fails to load.
Path(__file__).with_name("pytest_version.txt").write_text(pytest.__version__, encoding="utf-8")


def id_of(item: Any) -> str:
    """With an absolute file, so that it does not depend on the rootdir."""
    _, separator, names = item.nodeid.partition("::")
    # Under --dist loadgroup, xdist's workers add "@group" to the ids of grouped tests.
    if item.get_closest_marker("xdist_group") and names.rfind("@") > names.rfind("]"):
        names = names.rpartition("@")[0]
    return f"{getattr(item, 'path', None) or item.fspath}{separator}{names}"


def markers_of(item: Any) -> List[str]:
    return sorted({marker.name for marker in item.iter_markers()} - {"parametrize", "usefixtures", "filterwarnings"})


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


class Lister:
    def __init__(self, path: str) -> None:
        self.path = Path(path)

    def pytest_collection_finish(self, session: Any) -> None:
        self.path.write_text(
            "".join("\t".join([id_of(item), *markers_of(item)]) + "\n" for item in session.items), encoding="utf-8"
        )


class DependencyLister:
    """Lists the markers of pytest-dependency. A test that has none may be depended on too, if the project says so."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)

    def pytest_collection_finish(self, session: Any) -> None:
        markers = [item.get_closest_marker("dependency") for item in session.items]
        tests = [
            {**(marker.kwargs if marker else {}), "id": id_of(item), "nodeid": item.nodeid}
            for item, marker in (zip(session.items, markers) if any(markers) else ())
        ]
        self.path.write_text(json.dumps(tests, default=list), encoding="utf-8")


class Quarantine:
    """Makes the failure of a quarantined test an expected one, so that -x and the exit code are about the others."""

    def __init__(self, path: str) -> None:
        self.ids = set(Path(path).read_text(encoding="utf-8").split("\n"))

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


class Skipper:
    """Leaves out only what it is told to, so a test whose id differs from the listing's still runs."""

    def __init__(self, path: str) -> None:
        self.unwanted = set(Path(path).read_text(encoding="utf-8").split("\n"))

    def ignores(self, path: object) -> Optional[bool]:
        return True if str(path) in self.unwanted else None

    if int(pytest.__version__.split(".")[0]) >= 7:

        def pytest_ignore_collect(self, collection_path: Path) -> Optional[bool]:
            return self.ignores(collection_path)

    def pytest_sessionstart(self, session: Any) -> None:
        """A part of the tests cannot meet the coverage threshold of them all. 0 also overrides that of .coveragerc."""
        coverage = session.config.pluginmanager.get_plugin("_cov")
        if not coverage or hasattr(session.config, "workerinput"):
            return
        if coverage.options.cov_fail_under:
            print("smart-tests: the coverage threshold is lifted, since not all tests run", file=sys.stderr)
        coverage.options.cov_fail_under = 0

    def pytest_collection_modifyitems(self, config: Any, items: List[Any]) -> None:
        config.hook.pytest_deselected(items=[item for item in items if id_of(item) in self.unwanted])
        items[:] = [item for item in items if id_of(item) not in self.unwanted]


class Retries:
    """A retry runs only some tests, so coverage has to be checked on the first run, even though tests have failed."""

    def __init__(self, _: str) -> None:
        pass

    def pytest_sessionstart(self, session: Any) -> None:
        coverage = session.config.pluginmanager.get_plugin("_cov")
        if coverage:
            coverage.options.no_cov_on_fail = False


class Logger:
    """Writes the format of pytest-reportlog, a line at a time, so a run that is killed keeps its results."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "w", encoding="utf-8", buffering=1)
        self.failures = 0
        self.write({"$report_type": "SessionStart"})

    def write(self, event: Dict[str, Any]) -> None:
        print(json.dumps(event), file=self.file)

    def log(self, kind: str, report: Any) -> None:
        self.failures += report.failed
        event = {"$report_type": kind, "longrepr": report.longreprtext, "sections": report.sections}
        event.update({key: getattr(report, key, None) for key in ("nodeid", "outcome", "when", "duration")})
        self.write({**event, **getattr(report, "smart_tests", {})})

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_runtest_setup(self, item: Any) -> Iterator[None]:
        """pytest's first report of a test comes after its fixtures, which is too late if one of them crashes."""
        self.write({"$report_type": "TestStart", "nodeid": id_of(item)})
        yield

    def pytest_runtest_logreport(self, report: Any) -> None:
        # A subtest, which has a context, counts for its test only if it fails.
        if report.failed or not hasattr(report, "context") or hasattr(report, "wasxfail"):
            self.log("TestReport", report)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.log("CollectReport", report)

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> Iterator[None]:
        status = session.exitstatus
        with watch_exit_status(session) as statuses:
            yield
        if status == 1 and statuses and session.exitstatus != 0:
            self.write({"$report_type": "Error", "longrepr": "A plugin or conftest.py has failed the session"})
        # pytest-cov counts a missed threshold as one more failed test.
        if status == 1 and session.testsfailed > self.failures:
            self.write({"$report_type": "Error", "longrepr": "A plugin has failed the session, as for low coverage"})
        stop = session.shouldfail or session.shouldstop
        self.write({"$report_type": "Ending", "exitstatus": int(exitstatus), "stopped_early": str(stop or "")})

    def pytest_unconfigure(self) -> None:
        self.write({"$report_type": "SessionFinish"})
        self.file.close()


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport(item: Any, call: Any) -> Iterator[None]:
    outcome: Any = yield
    report = outcome.get_result()
    report.smart_tests = {**getattr(report, "smart_tests", {}), "nodeid": id_of(item), "markers": markers_of(item)}
    if report.failed and failed_in_hook(call):
        report.smart_tests["when"] = "setup"


PLUGINS = {
    "list": Lister,
    "dependencies": DependencyLister,
    "skip": Skipper,
    "quarantine": Quarantine,
    "retries": Retries,
    "log": Logger,
}


def pytest_addoption(parser: Any) -> None:
    for name in PLUGINS:
        parser.addoption(f"--smart-tests-{name}", help="set by smart-tests")


def pytest_configure(config: Any) -> None:
    for name, plugin in PLUGINS.items():
        path = config.getoption(f"--smart-tests-{name}")
        # The workers of xdist report through their controller.
        if path and not (name == "log" and hasattr(config, "workerinput")):
            config.pluginmanager.register(plugin(path))
