"""Lets `smart-tests run` list, select and record, and leaves the project's own options and reports as they are."""

import json
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional

import pytest


def id_of(item: Any) -> str:
    """With an absolute file, so that it does not depend on the rootdir."""
    _, separator, names = item.nodeid.partition("::")
    return f"{getattr(item, 'path', None) or item.fspath}{separator}{names}"


def markers_of(item: Any) -> List[str]:
    return sorted({marker.name for marker in item.iter_markers()} - {"parametrize", "usefixtures", "filterwarnings"})


class Lister:
    def __init__(self, path: str) -> None:
        self.path = Path(path)

    def pytest_collection_finish(self, session: Any) -> None:
        self.path.write_text(
            "".join("\t".join([id_of(item), *markers_of(item)]) + "\n" for item in session.items), encoding="utf-8"
        )


class Skipper:
    """Leaves out only what it is told to, so a test whose id differs from the listing's still runs."""

    def __init__(self, path: str) -> None:
        self.unwanted = set(Path(path).read_text(encoding="utf-8").split("\n"))

    def ignores(self, path: object) -> Optional[bool]:
        return True if str(path) in self.unwanted else None

    if int(pytest.__version__.split(".")[0]) >= 7:

        def pytest_ignore_collect(self, collection_path: Path) -> Optional[bool]:
            return self.ignores(collection_path)

    def pytest_collection_modifyitems(self, config: Any, items: List[Any]) -> None:
        config.hook.pytest_deselected(items=[item for item in items if id_of(item) in self.unwanted])
        items[:] = [item for item in items if id_of(item) not in self.unwanted]


class Logger:
    """Writes the format of pytest-reportlog, a line at a time, so a run that is killed keeps its results."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "w", encoding="utf-8", buffering=1)
        self.write({"$report_type": "SessionStart"})

    def write(self, event: Dict[str, Any]) -> None:
        print(json.dumps(event), file=self.file)

    def log(self, kind: str, report: Any) -> None:
        event = {"$report_type": kind, "longrepr": report.longreprtext, "sections": report.sections}
        event.update({key: getattr(report, key, None) for key in ("nodeid", "outcome", "when", "duration")})
        self.write({**event, **getattr(report, "smart_tests", {})})

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.log("TestReport", report)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.log("CollectReport", report)

    def pytest_unconfigure(self) -> None:
        self.write({"$report_type": "SessionFinish"})
        self.file.close()


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport(item: Any) -> Iterator[None]:
    outcome: Any = yield
    outcome.get_result().smart_tests = {"nodeid": id_of(item), "markers": markers_of(item)}


def pytest_addoption(parser: Any) -> None:
    for name in ("list", "skip", "log"):
        parser.addoption(f"--smart-tests-{name}", help="set by smart-tests")


def pytest_configure(config: Any) -> None:
    for name, plugin in (("list", Lister), ("skip", Skipper), ("log", Logger)):
        path = config.getoption(f"--smart-tests-{name}")
        # The workers of xdist report through their controller.
        if path and not (name == "log" and hasattr(config, "workerinput")):
            config.pluginmanager.register(plugin(path))
