"""Records which of the repository's functions each test executes, and which of its files the test reads.

runners/trace_log.h has the format of the log. This has no assertions, so pytest need not spend time on them:
PYTEST_DONT_REWRITE
"""

import gc
import json
import marshal
import os
import sys
import threading
from contextlib import contextmanager
from dis import findlinestarts
from functools import lru_cache
from inspect import CO_NEWLOCALS
from types import CodeType, FunctionType
from typing import Any, Callable, Dict, Iterator, List, Optional, Set, Tuple, Union

from smart_tests_watchers import Monitor, Profiler, identity

ROOT = os.path.join(os.environ["SMART_TESTS_TRACE_ROOT"], "")
FOLDER = os.environ["SMART_TESTS_CALL"]
CHILDREN = os.path.join(os.path.dirname(__file__), "children")
PARTS_OF_FUNCTIONS = {"<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"}
READS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
STARTS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty", "socket.connect"}
# A server on any other port may be running the project's code.
DATABASE_PORTS = {1433, 3306, 5432, 5672, 6379, 9200, 11211, 27017}
# Tests stub what they like, so these are taken before any has run.
to_json = json.JSONEncoder(default=list, separators=(",", ":")).encode
current_folder, current_frame, process_id, name_of_path = os.getcwd, sys._getframe, os.getpid, os.fsdecode
list_folder, open_file, open_path, close, read_link = os.listdir, open, os.open, os.close, os.readlink
normal_path, remove, write = os.path.normpath, os.remove, os.write
all_frames, own_thread, modules = sys._current_frames, threading.get_ident, sys.modules


def real_path(path: str) -> str:
    """`os.path.realpath` would call functions that a test may have stubbed."""
    try:
        descriptor = open_path(path, os.O_PATH)
    except OSError:
        return normal_path(path)
    real = read_link(f"/proc/self/fd/{descriptor}")
    close(descriptor)
    return real


def absolute(path: str) -> str:
    return path if path.startswith("/") else f"{current_folder()}/{path}"


@lru_cache(maxsize=None)
def in_repository(path: str) -> str:
    """Gives the file's real path, or "" if it is not one of the project's own."""
    real = real_path(path)
    is_foreign = any(part in real[len(ROOT) - 1 :] for part in ("/site-packages/", "/dist-packages/", "/__pycache__/"))
    return real if (real + "/").startswith(ROOT) and not is_foreign else ""


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def lines_of(code: CodeType) -> Tuple[int, ...]:
    """A `def` is known by its first line alone."""
    if code.co_name != "<lambda>":
        return (code.co_firstlineno,)
    return code.co_firstlineno, max([code.co_firstlineno, *(line or 0 for _, line in findlinestarts(code))])


def multiprocessing_state() -> Tuple[bool, str]:
    """Whether it has processes, and the number of its next one. It may start them with no audit event."""
    module = modules.get("multiprocessing.process")
    return bool(getattr(module, "_children", None)), repr(getattr(module, "_process_counter", "count(1)")).strip("'")


def is_called_by_project() -> bool:
    frame: Any = current_frame()
    while frame and not (frame.f_code.co_filename.startswith(ROOT) and in_repository(frame.f_code.co_filename)):
        frame = frame.f_back
    return frame is not None


def is_imported() -> bool:
    """Whether the module whose code is just ending was started by an import, and not by `runpy` or `exec`."""
    frame: Any = current_frame()
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return bool(getattr(frame.f_globals.get("__spec__"), "_initializing", False))


class Trace:
    """What one test, shared fixture or import has done."""

    def __init__(self, module: Optional[CodeType] = None) -> None:
        self.module = module
        self.ran: Set[int] = set()
        self.read: Set[str] = set()
        self.loaded: Set[str] = set()
        self.children = 0  # How many processes it has started that may turn out to have been followed.
        self.is_partial = False  # It has done something that could not be followed, such as starting a process.

    def include(self, other: "Trace") -> None:
        self.ran |= other.ran
        self.read |= other.read
        self.loaded |= other.loaded
        self.is_partial |= other.is_partial or other.children > 0


class Tracer:
    def __init__(self) -> None:
        self.process = process_id()
        self.log = os.open(f"{FOLDER}/trace.{self.process}.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.codes: List[Optional[CodeType]] = []  # Holding them keeps their identities from being used again.
        self.numbers: Dict[int, int] = {}
        self.open = [Trace()]  # The innermost is last. The first has all that happens outside tests and imports.
        self.is_on = True
        events = getattr(sys, "monitoring", None)
        self.source: Union[Monitor, Profiler] = Monitor(self, events) if events else Profiler(self)
        self.add_imported_code()
        sys.addaudithook(self.audit_hook())

    def write(self, entry: Dict[str, Any]) -> None:
        if process_id() == self.process:
            write(self.log, f"{to_json(entry)}\n".encode())

    def write_trace(self, kind: str, name: str, trace: Trace) -> None:
        self.write(
            {
                kind: name,
                "ran": trace.ran,
                "read": trace.read,
                "loaded": trace.loaded,
                "partial": trace.is_partial or trace.children > 0,
            }
        )

    def add_code(self, file: str, codes: List[CodeType]) -> None:
        functions = [code for code in codes if code.co_flags & CO_NEWLOCALS and code.co_name not in PARTS_OF_FUNCTIONS]
        for code in functions:
            self.numbers[identity(code)] = len(self.codes)
            self.codes.append(code)
            self.source.watch(code)
        self.write({"file": file, "functions": list(map(lines_of, functions))})

    def add_imported_code(self) -> None:
        """pytest itself, or a plugin, may have imported the project. That import may have executed anything."""
        files = (
            getattr(module, "__dict__", {}).get("__file__")
            for module in list(sys.modules.values())
            if type(module) is type(sys)
        )
        if not any(isinstance(file, str) and file.startswith(ROOT) and in_repository(file) for file in files):
            return
        found: Dict[str, Dict[int, CodeType]] = {}
        for each in gc.get_objects():
            if type(each) is FunctionType and each.__code__.co_filename.startswith(ROOT):
                codes = found.setdefault(in_repository(each.__code__.co_filename), {})
                codes.update((identity(code), code) for code in codes_in(each.__code__))
        for file, codes in found.items():
            if file:
                first, trace = len(self.codes), Trace()
                self.add_code(file, list(codes.values()))
                trace.ran.update(range(first, len(self.codes)))
                self.write_trace("import", file, trace)

    def audit_hook(self) -> Callable[[str, Tuple[Any, ...]], None]:
        """Python calls it very often, so it is a plain function that looks at little."""
        wanted = frozenset({"exec", "code.__new__", "sys.setprofile", *READS, *STARTS})

        def hook(event: str, arguments: Tuple[Any, ...]) -> None:
            if event in wanted and self.is_on:
                try:
                    self.note(event, arguments[1 if event == "socket.connect" else 0] if arguments else None, arguments)
                except Exception:
                    # An error here would fail the test.
                    self.open[-1].is_partial = True

        return hook

    def note(self, event: str, subject: Any, arguments: Tuple[Any, ...]) -> None:
        if event == "subprocess.Popen" and self.open[-1] is not self.open[0]:
            if not self.open[-1].children:
                self.add_children(Trace())
            self.open[-1].children += 1
        elif event == "os.posix_spawn" and current_frame(2).f_globals.get("__name__") == "subprocess":
            return
        elif event in STARTS:
            is_database = event == "socket.connect" and isinstance(subject, tuple) and subject[1] in DATABASE_PORTS
            if not is_database and (self.open[-1] is not self.open[0] or is_called_by_project()):
                self.open[-1].is_partial = True
        elif event == "sys.setprofile":
            is_ours = current_frame(2).f_globals.get("__name__") in ("threading", Profiler.__module__)
            self.open[-1].is_partial |= not is_ours and isinstance(self.source, Profiler)
        elif event == "code.__new__":
            self.add_copied_code(*arguments[1:3])
        elif event == "exec":
            if isinstance(subject, CodeType) and not subject.co_filename.startswith("<"):
                self.begin_import(subject)
        elif not isinstance(subject, int):
            caller = current_frame(2).f_code.co_filename
            if caller != __file__ and not caller.startswith("<frozen importlib"):
                self.open[-1].read.update(filter(None, [in_repository(absolute(name_of_path(subject or ".")))]))

    def add_copied_code(self, file: str, name: str) -> None:
        """A copy of a function's code, as `types.coroutine` makes, is not watched. Any test may execute it."""
        if file.startswith(ROOT):
            copied = (
                n for n, code in enumerate(self.codes) if code and (code.co_filename, code.co_name) == (file, name)
            )
            self.open[0].ran.update(copied)

    def begin_import(self, code: CodeType) -> None:
        file = in_repository(absolute(code.co_filename))
        if not file:
            return
        if identity(code) not in self.numbers:
            self.add_code(file, list(codes_in(code)))
        if code.co_name == "<module>":
            self.begin(Trace(code))
            self.source.watch_module(code)

    def end_import(self, code: CodeType) -> None:
        for trace in reversed(self.open):
            if trace.module is code:
                file = in_repository(absolute(code.co_filename))
                self.write_trace("import", file, self.end(trace))
                self.open[-1].loaded.add(file)
                # A test that runs a script, or loads a module by its path, depends on all of that file.
                if not is_imported():
                    self.open[-1].include(trace)
                    self.open[-1].read.add(file)
                return

    def take_calls(self) -> None:
        ran: Set[Any] = self.open[-1].ran
        ran.update(map(self.numbers.get, self.source.take_calls()))
        ran.discard(None)

    def begin(self, trace: Trace) -> None:
        self.take_calls()
        self.open.append(trace)

    def end(self, trace: Trace) -> Trace:
        """An import that has failed is still open, and counts for whatever began it."""
        self.take_calls()
        while trace in self.open and self.open[-1] is not trace:
            trace.include(self.open.pop())
        if self.open[-1] is trace:
            self.open.pop()
        return trace

    def follow_children(self) -> None:
        """From now on, a Python process that this one starts leaves a record if it ends by itself."""
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [CHILDREN, os.environ.get("PYTHONPATH")]))
        os.environ["SMART_TESTS_TRACE_PARENT"] = str(self.process)
        os.environ["SMART_TESTS_TRACE_EVENTS"] = " ".join(READS | STARTS)

    def add_child(self, record: bytes, trace: Trace) -> None:
        codes, events = marshal.loads(record)
        for path, name, line, flags in codes:
            trace.is_partial |= not path.startswith(("/", "<"))
            file = in_repository(path) if path.startswith("/") else ""
            if file and name in ("<module>", "<script>"):
                (trace.loaded if name == "<module>" else trace.read).add(file)
            elif file and flags & CO_NEWLOCALS and name not in PARTS_OF_FUNCTIONS:
                trace.ran.add(self.number_in_child(file, (line, line) if name == "<lambda>" else (line,)))
        trace.read.update(filter(None, (in_repository(path) for event, path in events if event in READS and path)))
        trace.is_partial |= any(event not in READS for event, _ in events)

    @lru_cache(maxsize=None)
    def number_in_child(self, file: str, lines: Tuple[int, ...]) -> int:
        self.write({"file": file, "functions": [lines]})
        self.codes.append(None)
        return len(self.codes) - 1

    def add_children(self, trace: Trace) -> None:
        """It is also called before a test starts its first child, to clear the records that are left of others."""
        for name in list_folder(CHILDREN):
            if name.startswith(f"{self.process}."):
                with open_file(f"{CHILDREN}/{name}", "rb") as record:
                    self.add_child(record.read(), trace)
                remove(f"{CHILDREN}/{name}")
                trace.children -= 1
        trace.is_partial |= trace.children != 0

    def add_other_threads(self, trace: Trace) -> None:
        """A loop that serves many tests starts only once."""
        for thread, frame in all_frames().items():
            while frame and thread != own_thread():
                if identity(frame.f_code) in self.numbers:
                    trace.ran.add(self.numbers[identity(frame.f_code)])
                frame = frame.f_back  # type: ignore[assignment]

    @contextmanager
    def recording(self) -> Iterator[Trace]:
        trace = Trace()
        self.begin(trace)
        had_processes, started = multiprocessing_state()
        yield trace
        self.end(trace).is_partial |= not self.source.is_watching()
        trace.is_partial |= had_processes or started != multiprocessing_state()[1]
        self.add_other_threads(trace)
        if trace.children:
            try:
                self.add_children(trace)
            except (EOFError, OSError, ValueError):
                trace.is_partial = True

    def stop(self) -> None:
        self.is_on = False
        self.source.stop()
