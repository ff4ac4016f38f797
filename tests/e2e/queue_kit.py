"""Workers of a queue as real processes, on a pytest suite whose tests note who ran them."""

import subprocess
from collections import Counter

from harness import BINARY

PYTEST = ("--", "python3", "-m", "pytest", "-q", "-p", "no:cacheprovider")
# A test named in BREAK fails, one in KILL kills its worker, and one in HOLD waits for the file `go`.
CONFTEST = """import os, signal, time, pytest

def setting(name):
    # A variable that is named here in capitals would keep one worker from using another's listing.
    return os.environ.get(name.upper(), "")

def note(name, text):
    with open(os.path.join(os.environ["NOTES"], name), "a") as file:
        file.write(f"{text} {setting('worker')} {os.getpid()}\\n")

@pytest.fixture(scope="session", autouse=True)
def database():
    note("sessions", "up")
    yield
    assert "TEARDOWN" not in os.environ

@pytest.fixture(scope="session")
def rarely_used():
    yield
    assert "RARE_TEARDOWN" not in os.environ

@pytest.fixture(autouse=True)
def noted(request):
    name = request.node.name
    note("ran", name)
    if name in os.environ.get("KILL", "").split():
        os.kill(int(os.environ["SMART_TESTS_PROCESS"]), signal.SIGKILL)
        os._exit(1)
    while setting("hold") in (name, "any") and not os.path.exists(os.environ["NOTES"] + "/go"):
        time.sleep(0.02)
"""
TEST = """
def {name}():
    time.sleep({seconds})
    assert "{name}" not in os.environ.get("BREAK", "").split()
"""


def set_up(project, files=6, cases=3, seconds=0.01, more=None):
    """Gives the names of the tests."""
    names = [[f"test_{file}_{case}" for case in range(cases)] for file in range(files)]
    texts = {
        f"tests/test_f{file}.py": "import os, time\n" + "".join(TEST.format(name=name, seconds=seconds) for name in own)
        for file, own in enumerate(names)
    }
    project.commit(texts | {"tests/conftest.py": CONFTEST} | (more or {}))
    project.env["NOTES"] = str(project.scratch)
    return sorted(sum(names, []))


def notes(project, name="ran"):
    """Each is what was noted, the worker and its process."""
    path = project.scratch / name
    return [tuple(line.split()) for line in path.read_text().splitlines()] if path.exists() else []


def runs(project, worker=None):
    return Counter(name for name, by, _ in notes(project) if worker in (None, by))


class Worker:
    def __init__(self, project, name, *options, command=PYTEST, profile="pytest", build="b", **env):
        self.log = project.file("", ".log")
        words = [BINARY, "run", profile, "--queue", "--build", build, *options, *command]
        with self.log.open("w") as log:
            # Each worker stands for a machine of its own.
            env = project.env | {"WORKER": name, "JENKINS_NODE_COOKIE": name} | env
            self.process = subprocess.Popen(words, cwd=project.root, env=env, stdout=log, stderr=log)

    def end(self, code=0):
        """Gives all that it has printed."""
        try:
            self.process.wait(timeout=120)
        except subprocess.TimeoutExpired:
            processes = subprocess.getoutput("ps -eLf --forest")
            self.process.kill()
            raise AssertionError(f"The worker hangs:\n{self.log.read_text()}\n{processes}") from None
        assert code in (None, self.process.returncode), self.log.read_text()
        return self.log.read_text()


def gate(project, build="b"):
    return project.verdict("--build", build)["verdict"]
