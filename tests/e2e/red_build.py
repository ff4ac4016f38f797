"""A pull request's build with two flavors and two bins. One case newly fails, one did before, and one flakes."""

from xml.sax.saxutils import escape

FILES = [f"tests/test_{name}.py" for name in ("cart", "login", "search", "slow", "tax", "users")]
CART, LOGIN, SEARCH, SLOW, TAX, USERS = FILES
TRACEBACK = (
    "def test_{0}():\n>       assert total() == {1}\nE       assert 7 == {1}\n\ntests/test_cart.py:{1}: AssertionError"
)


def case(file, name, error=None, output=""):
    failure = f"<failure>{escape(error)}</failure>" if error else ""
    return f'<testcase file="{file}" name="{name}" time="1">{failure}<system-out>{output}</system-out></testcase>'


def report(project, files, errors=None, cases=("one", "two")):
    """`errors` has a text for each (file, case) that fails."""
    errors = errors or {}
    results = [case(file, name, errors.get((file, name)), f"log of {name}") for file in files for name in cases]
    return project.file(f"<testsuite>{''.join(results)}</testsuite>")


def record_main(project):
    """On main, cart's first case has failed since the second of three builds."""
    project.tests = FILES
    project.commit(dict.fromkeys(FILES, "\n" * 30))
    for number in (1, 2, 3):
        project.commit()
        for system in ("linux", "mac"):
            session = project.start("--flavor", f"os={system}", build=f"main{number}")
            errors = {(CART, "one"): "KeyError: 'vat'"} if number > 1 else {}
            project.record_report(session, report(project, FILES, errors))


def record_pull_request(project, build="pr:1"):
    """Gives the session that had each file on Linux. On the Mac all passes, and those jobs finish last."""
    project.git("checkout", "--quiet", "-B", "topic")
    project.commit()
    chosen = [word for file in FILES if file != SLOW for word in ("--test", file)]
    sessions = {}
    for system in ("linux", "mac"):
        for number in (1, 2):
            session = project.start("--flavor", f"os={system}", build=build)
            files = project.subset(session, *chosen, "--bin", f"{number}/2")["tests"]
            errors = {(CART, "one"): "KeyError: 'vat'", (CART, "two"): TRACEBACK.format("two", 12)}
            errors |= {(TAX, "one"): "ConnectionError: the first try was refused"}
            project.record_report(session, report(project, files, errors if system == "linux" else {}))
            if system == "linux" and TAX in files:
                project.record_report(session, report(project, [TAX]))
            if system == "linux":
                sessions |= dict.fromkeys(files, int(session.rsplit("/", 1)[1]))
    return sessions
