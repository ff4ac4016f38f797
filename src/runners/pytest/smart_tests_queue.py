"""Keeps one pytest, with its session's fixtures, for all the batches that a worker takes from a queue.

The first task has `later`, the tests that may come in further batches. Each further task has a `batch`.
PYTEST_DONT_REWRITE
"""

import traceback
from typing import Any, List, Optional

import pytest

import smart_tests_plugin as plugin


class Stayer:
    def __init__(self, config: Any) -> None:
        self.plugins = config.pluginmanager

    def can_stay(self) -> bool:
        """A plugin with a loop of its own, such as xdist, runs each batch in a new process."""
        loops = self.plugins.hook.pytest_runtestloop.get_hookimpls()
        owners = {loop.plugin for loop in loops if not loop.hookwrapper and not getattr(loop, "wrapper", False)}
        return owners <= {self, self.plugins.get_plugin("main")}

    @pytest.hookimpl(tryfirst=True)  # type: ignore[misc]
    def pytest_runtestloop(self, session: Any) -> Optional[bool]:
        if not self.can_stay() or "later" not in plugin.task():
            return None
        selector, logger = (self.plugins.get_plugin(f"smart_tests_{name}") for name in ("selector", "logger"))
        places = {item: place for place, item in enumerate(session.items)}
        later = set(plugin.task()["later"])
        items = [item for item in session.items if selector.tests[item][0] not in later]
        # What pytest does about a file that it could not collect is up to its own loop.
        if session.testsfailed:
            session.items = items
            return None
        by_id: Any = {}
        for item in session.items:
            by_id.setdefault(selector.tests[item][0], []).append(item)
        while plugin.task():
            failures = session.testsfailed
            logger.log_loads(items)
            self.run(session, items)
            self.end_line()
            logger.move_on(int(session.testsfailed > failures))
            selector.report_absent_tests()
            items = sorted(
                (item for test in plugin.task().get("batch", ()) for item in by_id.get(test, ())),
                key=places.__getitem__,
            )
            if plugin.task().get("order"):
                items = plugin.reordered(items, session.items, plugin.task()["order"])
        self.tear_down(session, logger)
        return True

    def run(self, session: Any, items: List[Any]) -> None:
        """With the session as the next item, the last test tears down all but the session's own fixtures."""
        for item, following in zip(items, [*items[1:], session]):
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if session.shouldfail:
                raise session.Failed(session.shouldfail)
            if session.shouldstop:
                raise session.Interrupted(session.shouldstop)

    def end_line(self) -> None:
        """`run` is about to write a line of its own."""
        terminal = self.plugins.get_plugin("terminalreporter")
        if terminal and terminal._tw.width_of_current_line:
            terminal.currentfspath = None
            terminal._tw.line()
            terminal._tw.flush()

    def tear_down(self, session: Any, logger: Any) -> None:
        state = session._setupstate
        try:
            state.teardown_all() if hasattr(state, "teardown_all") else state.teardown_exact(None)
        except (Exception, pytest.fail.Exception):
            traceback.print_exc()
            session.testsfailed += 1
            logger.log_error(traceback.format_exc())


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Stayer(config), "smart_tests_stayer")
