"""A small history whose every figure can be counted by hand."""

import json
from xml.sax.saxutils import escape, quoteattr

from harness import junit

TESTS = ["broken.py", "fixed.py", "flaky.py", "slow.py", "steady.py"]
HOSTILE = "<img src=x onerror=document.title='owned'> `[a](javascript:b)` | @all"
MONDAY = 1775433600  # 2026-04-06, in week 15.


def import_days(project):
    """Ten days with a run each. flaky.py flakes on days 0, 4 and 8, and fails on day 1."""
    lines = []
    for day in range(10):
        verdicts = {"broken.py": "F" if day > 6 else "P", "fixed.py": "F" if day in (2, 3) else "P", "steady.py": "P"}
        tests = [[name, 1, verdict] for name, verdict in verdicts.items()] + [["slow.py", 10 + day, "P"]]
        tests += [["flaky.py", 0, "F"]] * (day % 4 == 0) + [["flaky.py", 1, "F" if day == 1 else "P"]]
        line = {
            "build": f"day{day}",
            "time": MONDAY + day * 86400,
            "branch": "main" if day else "topic",
            "tests": tests,
        }
        lines.append(json.dumps(line | {"flavor": "os=linux"}))
    project.tests = TESTS
    project.run("import", "-", "--test-suite", "unit", stdin="\n".join(lines))


def failing(names, message):
    cases = "".join(
        f"<testcase file={quoteattr(name)} name={quoteattr(HOSTILE)} time='1'>"
        f"<failure>{escape(message.format(n))}</failure></testcase>"
        for n, name in enumerate(names)
    )
    return f"<testsuite>{cases}</testsuite>"


def hostile_session(project):
    """Bin 1/1 of three tests out of five, of which two fail alike. It saves 1 s and 17 s."""
    link = ("--link", f"{HOSTILE}=javascript:document.title='owned'", "--link", "CI=https://ci.example.com/1")
    project.commit({HOSTILE.replace("/", ""): ""})
    session = project.start(*link, build="<b>bold", build_options=("--branch", HOSTILE))
    project.subset(session, "--test", "broken.py", "--test", "steady.py", "--test", "flaky.py", "--bin", "1/1")
    message = "timed out after {}00 ms\n```\n::error::" + HOSTILE
    project.record_report(session, project.file(failing(["broken.py", "steady.py"], message)))
    project.record_report(session, project.file(junit(["flaky.py"], failed=["flaky.py"])))
    project.record(session, ["flaky.py"])
    project.run("record", "attachment", "--session", session, project.file(HOSTILE, ".html"))
    return session
