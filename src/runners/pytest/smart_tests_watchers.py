"""The two ways in which Python tells the tracer of calls, and of the end of an import.

PYTEST_DONT_REWRITE
"""

import sys
import threading
from types import CodeType
from typing import Any, Callable, List, Set

# Code objects with the same content are equal, and `id` would call the audit hook.
identity: Callable[[Any], int] = object.__hash__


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


class Profiler:
    """An older Python tells of every call. Coverage tools take `sys.settrace`, so this takes `sys.setprofile`."""

    def __init__(self, tracer: Any) -> None:
        self.called: Set[int] = set()
        note = self.called.add

        def on_event(frame: Any, event: str, value: Any) -> None:
            if event == "call":
                note(identity(frame.f_code))
            elif event == "return" and frame.f_code is tracer.open[-1].module:
                tracer.end_import(frame.f_code)

        self.on_event = on_event
        if sys.getprofile() is None:
            threading.setprofile(on_event)
            sys.setprofile(on_event)

    def watch(self, code: CodeType) -> None:
        """It sees all code anyway."""

    watch_module = watch

    def take_calls(self) -> List[int]:
        called = list(self.called)
        self.called.difference_update(called)
        return called

    def is_watching(self) -> bool:
        return sys.getprofile() is self.on_event

    def stop(self) -> None:
        if self.is_watching():
            threading.setprofile(None)
            sys.setprofile(None)
