"""Tells the tracer where each test, shared fixture and collected file begins and ends.

PYTEST_DONT_REWRITE
"""

import os
from typing import Any, Dict, Iterator, Tuple

import pytest

from smart_tests_plugin import file_of, id_of, task
from smart_tests_tracer import Trace, Tracer


def without_source(trace: Trace) -> Trace:
    """pytest lists folders and reads Python files as it collects, which says nothing of what tests depend on."""
    trace.read = {path for path in trace.read if not path.endswith(".py") and os.path.isfile(path)}
    return trace


class Tracing:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.fixtures: Dict[str, Dict[Any, Trace]] = {}  # By name and by the node that they were set up for.
        self.teardowns: Dict[Any, Tuple[Trace, str]] = {}
        self.test = ""

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        with self.tracer.recording() as trace:
            yield
        if os.path.isfile(file_of(collector)):
            trace.read.discard(file_of(collector))
            self.tracer.write_trace("import", file_of(collector), trace)
        else:
            self.tracer.open[-1].include(trace)

    def pytest_collection_finish(self, session: Any) -> None:
        if task().get("traces"):
            self.tracer.follow_children()
        else:
            self.tracer.stop()
            session.config.pluginmanager.unregister(self)

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Iterator[None]:
        """A shared fixture runs for the first of its tests only, and the others depend on it just as much."""
        if fixturedef.scope == "function":
            yield
            return
        with self.tracer.recording() as trace:
            yield
        self.fixtures.setdefault(fixturedef.argname, {}).setdefault(request.node, Trace()).include(trace)
        self.tracer.open[-1].include(trace)
        # Finalizers run in reverse, so this one marks the start of the fixture's teardown.
        teardown, first_user = Trace(), self.test
        fixturedef.addfinalizer(lambda: self.begin_teardown(fixturedef, teardown, first_user))

    def begin_teardown(self, fixturedef: Any, trace: Trace, first_user: str) -> None:
        self.teardowns[fixturedef] = trace, first_user
        self.tracer.begin(trace)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        """The test in which a shared fixture is torn down need not be one that uses it."""
        if fixturedef in self.teardowns:
            trace, first_user = self.teardowns.pop(fixturedef)
            self.tracer.write_trace("test", first_user, self.tracer.end(trace))

    @pytest.hookimpl(tryfirst=True)  # type: ignore[misc]
    def pytest_runtest_teardown(self, item: Any) -> None:
        """By now the item also knows the fixtures that it has asked for by `getfixturevalue`."""
        if self.fixtures:
            for name in getattr(getattr(item, "_request", None), "fixturenames", ()):
                for node in item.listchain() if name in self.fixtures else ():
                    if node in self.fixtures[name]:
                        self.tracer.open[-1].include(self.fixtures[name][node])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[misc]
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        self.test = id_of(item)
        with self.tracer.recording() as trace:
            yield
        self.tracer.write_trace("test", self.test, trace)

    def pytest_sessionfinish(self) -> None:
        self.tracer.take_calls()
        self.tracer.stop()
        self.tracer.write_trace("import", "", without_source(self.tracer.open[0]))
        self.tracer.write({"finished": True})


# It starts as this plugin is loaded, which is before any conftest.py.
TRACER = Tracer()


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Tracing(TRACER))
