"""The two ways in which Python tells the tracer of calls, and of the end of an import.

PYTEST_DONT_REWRITE
"""

import sys
import threading

# cProfile would import `profile`, and a project may have a module of that name.
from _lsprof import Profiler as CallCounter  # type: ignore[import]
from types import CodeType
from typing import Any, Callable, List, Set

# Code objects with the same content are equal, and `id` would call the audit hook.
identity: Callable[[Any], int] = object.__hash__
# Tests stub what they like, so these are taken before any has run.
get_profile, set_profile, own_thread, modules = sys.getprofile, sys.setprofile, threading.get_ident, sys.modules


class Monitor:
    """From Python 3.12 on, only the project's own functions are watched, and each only until its first call."""

    def __init__(self, tracer: Any, events: Any) -> None:
        self.events = events
        # The lower numbers are set aside for debuggers, coverage tools and profilers.
        self.tool = tool = next(number for number in (4, 3) if events.get_tool(number) is None)
        self.set_events = set_events = events.set_local_events
        self.start = events.events.PY_START | events.events.PY_RESUME
        self.called: List[CodeType] = []
        note = self.called.append

        def on_start(code: CodeType, offset: int) -> None:
            note(code)
            set_events(tool, code, 0)

        events.use_tool_id(tool, "smart-tests")
        self.on_start(on_start)
        events.register_callback(tool, events.events.PY_RETURN, lambda code, offset, value: tracer.end_import(code))

    def watch(self, code: CodeType) -> None:
        self.set_events(self.tool, code, self.start)

    def watch_module(self, code: CodeType) -> None:
        self.set_events(self.tool, code, self.events.events.PY_RETURN)

    def take_calls(self) -> List[int]:
        # Another thread may add to the list meanwhile.
        called = self.called[:]
        del self.called[: len(called)]
        set_events, tool, start = self.set_events, self.tool, self.start
        for code in called:
            set_events(tool, code, start)
        return list(map(identity, called))

    def is_watching(self) -> bool:
        return bool(self.events.get_tool(self.tool) == "smart-tests")

    def stop(self) -> None:
        self.on_start(lambda code, offset: self.events.DISABLE)

    def on_start(self, callback: Callable[[CodeType, int], Any]) -> None:
        for event in (self.events.events.PY_START, self.events.events.PY_RESUME):
            self.events.register_callback(self.tool, event, callback)


class Profiler(CallCounter):  # type: ignore[misc]
    """An older Python tells of every call. Coverage tools take `sys.settrace`, so this takes `sys.setprofile`.

    Python's own profiler counts calls several times as fast as a function of ours. Ours is still needed in other
    threads, to see the end of an import, and with greenlets, whose switches make the profiler lose calls.
    """

    def __init__(self, tracer: Any) -> None:
        super().__init__(subcalls=False, builtins=False)
        self.tracer = tracer
        self.thread = own_thread()
        self.called: Set[int] = set()
        note = self.called.add

        def on_event(frame: Any, event: str, value: Any) -> None:
            if event == "call":
                note(identity(frame.f_code))
            elif event == "return" and frame.f_code is tracer.open[-1].module:
                tracer.end_import(frame.f_code)

        self.on_event = on_event
        self.is_counting = False
        if get_profile() is None:
            threading.setprofile(on_event)
            set_profile(on_event)

    def __call__(self, frame: Any, event: str, value: Any) -> None:
        """A test may put back what `sys.getprofile` has given it."""
        self.on_event(frame, event, value)

    def watch(self, code: CodeType) -> None:
        """It sees all code anyway."""

    def watch_module(self, code: CodeType) -> None:
        self.switch(to_counting=False)

    def switch(self, to_counting: bool) -> None:
        if own_thread() != self.thread:
            return
        is_ours = get_profile() in (self, self.on_event)
        if self.is_counting:
            # This also counts the calls that have not returned yet.
            if is_ours:
                self.disable()
            self.called.update([identity(entry.code) for entry in self.getstats()])
            self.clear()
        self.is_counting = to_counting and is_ours
        if self.is_counting:
            self.enable()
        elif is_ours:
            set_profile(self.on_event)

    def take_calls(self) -> List[int]:
        self.switch(to_counting="greenlet" not in modules and not any(trace.module for trace in self.tracer.open))
        called = list(self.called)
        self.called.difference_update(called)
        return called

    def is_watching(self) -> bool:
        return get_profile() is self.on_event or (get_profile() is self and "greenlet" not in modules)

    def stop(self) -> None:
        self.switch(to_counting=False)
        if self.is_watching():
            threading.setprofile(None)
            set_profile(None)
