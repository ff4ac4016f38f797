"""Follows a Python process that a traced test starts, as its `sitecustomize`.

A test may check what its child has imported, so this imports only what Python has loaded anyway. The tracer in the
parent makes sense of what it writes.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HERE = os.path.dirname(__file__)


def follow(monitoring: "Any", parent: int) -> None:
    import atexit

    codes: "Any" = []
    events: "Any" = []
    watched = frozenset(os.environ["SMART_TESTS_TRACE_EVENTS"].split())

    def on_start(code: "Any", offset: int) -> "Any":
        is_script = code.co_name == "<module>" and sys._getframe(1).f_globals.get("__name__") == "__main__"
        codes.append((code.co_filename, "<script>" if is_script else code.co_name, code.co_firstlineno, code.co_flags))
        return monitoring.DISABLE

    def on_event(event: str, arguments: "Any") -> None:
        if event not in watched:
            return
        caller = sys._getframe().f_back
        try:
            if caller and not caller.f_code.co_filename.startswith("<frozen importlib"):
                is_path = arguments and isinstance(arguments[0], (str, bytes, os.PathLike))
                events.append((event, os.path.abspath(os.fsdecode(arguments[0])) if is_path else ""))
        except OSError:
            events.append(("unknown", ""))

    def finish(process: int = os.getpid()) -> None:
        data = marshal.dumps((codes[:], events[:]))
        if os.getpid() == process and os.access(HERE, os.W_OK):
            os.write(os.open(f"{HERE}/{parent}.{process}", os.O_WRONLY | os.O_CREAT, 0o600), data)

    monitoring.use_tool_id(4, "smart-tests")
    monitoring.register_callback(4, monitoring.events.PY_START, on_start)
    monitoring.set_events(4, monitoring.events.PY_START)
    sys.addaudithook(on_event)
    atexit.register(finish)


if hasattr(sys, "monitoring") and os.environ.get("SMART_TESTS_TRACE_PARENT") == str(os.getppid()):
    follow(sys.monitoring, os.getppid())

# This file stands in front of any `sitecustomize` of the user's, which must still run.
sys.path[:] = [folder for folder in sys.path if folder != HERE]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # type: ignore[import]  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = ours
