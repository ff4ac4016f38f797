import gzip
import json
import os
import sqlite3
import subprocess

import pytest
from harness import BINARY, Project, junit

LINES = [
    {"build": "1", "time": 100, "branch": "main", "commits": ["abc"], "changed": ["a.py"], "flavor": "jdk17"},
    {"build": "2", "time": None, "branch": None, "commits": [], "changed": None, "flavor": None},
]
LINES[0]["tests"] = [["t/a.py", 1.5, "F"], ["t/a.py", 2.0, "P"], ["t/b.py", None, "S"]]
LINES[1]["tests"] = [["t/a.py", 0.0, "F"], ["class=B#testcase=x", 3.0, "P"], ["<h2 id=a>", 1.0, "P"]]
HISTORY = "".join(json.dumps(line) + "\n" for line in LINES)


def store_file(project):
    return project.root / ".git/smart-tests/store.sqlite3"


def test_an_upload_that_fails_halfway_leaves_nothing(suite):
    session = suite.start()
    before = suite.exported()
    with sqlite3.connect(store_file(suite)) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON reports BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    assert "disk full" in suite.refusal("record", "tests", "file", "--session", session, suite.file(junit(["a.py"])))
    assert suite.exported() == before


def test_a_newer_format_is_refused_and_left_alone(suite):
    database = sqlite3.connect(store_file(suite), isolation_level=None)
    database.execute("INSERT INTO migrations VALUES (999)")
    database.close()
    before = store_file(suite).read_bytes()
    assert "upgrade smart-tests" in suite.refusal("record", "build", "--build", "b")
    assert store_file(suite).read_bytes() == before


def test_the_store_is_shared_by_work_trees_and_survives_git_clean(suite):
    suite.git("clean", "-xdff")
    suite.git("worktree", "add", "--quiet", "../tree")
    assert suite.exported(cwd="../tree/tests") == suite.exported() != []


def test_outside_git_a_build_can_name_its_commits(tmp_path):
    project = Project(tmp_path / "plain")
    project.write({"tests/a.py": ""})
    assert "not a git repository" in project.refusal("record", "build", "--build", "b")
    session = project.start(build_options=("--commit", "app=abcde", "--no-commit-collection", "--branch", "main"))
    project.record(session, ["a.py"], cwd="tests")
    assert project.exported()[0]["tests"] == [["tests/a.py", 1, "P"]]


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
    ],
)
def test_a_plain_history_comes_back_as_it_went_in(project, encode):
    for _ in range(2):
        project.run("import", project.file(encode(HISTORY)), "--test-suite", "unit")
    assert [{key: line[key] for key in LINES[0]} for line in project.exported()] == LINES


def test_an_export_carries_everything_to_another_store(suite):
    session = suite.start("--flavor", "os=linux", "--link", "log=https://ci.example/1")
    chosen = suite.subset(session, "--target", "50%", "--bin", "1/2")
    suite.record_report(
        session, suite.file("<testsuite><testcase name='x'><failure>why</failure></testcase></testsuite>")
    )
    suite.commit()
    suite.run("record", "build", "--build", "untested")
    other = suite.clone()
    for _ in range(2):
        other.run("import", "-", stdin=suite.run("export").stdout)
    assert other.exported() == suite.exported()
    assert other.ranking(chosen) == suite.ranking(chosen)
    assert other.subset(other.start(), tests=["a.py"])["tests"] == ["a.py"]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("{", "not valid JSON"),
        ('{"tests": []}', '"build" is missing'),
        ('{"build": "3", "tests": [["a", 1, "X"]]}', "verdict"),
        ('{"build": "3", "tests": [["a", "1", "P"]]}', "seconds"),
        ('{"smart_tests": {"format": 99}}', "newer version"),
    ],
)
def test_a_bad_line_stops_an_import_whole(project, line, cause):
    file = project.file(HISTORY + line)
    error = project.refusal("import", file, "--test-suite", "unit")
    assert f"{file}:3: " in error and cause in error and project.exported() == []


def test_a_truncated_gzip_file_is_refused(project):
    file = project.file(gzip.compress(HISTORY.encode())[:-6])
    assert "unexpected end" in project.refusal("import", file, "--test-suite", "unit")


def test_the_export_of_one_suite_has_the_tags(suite):
    suite.run("tag", "add", "critical", suite.tests[0])
    suite.record(suite.start(suite="other"), suite.tests)
    home = {"SMART_TESTS_HOME": str(suite.scratch / "copy")}
    suite.run("import", "-", stdin=suite.run("export", "--test-suite", "unit").stdout, env=home)
    assert suite.tests[0] in suite.run("tag", "list", env=home).stdout


@pytest.mark.parametrize("env, shown", [({}, True), ({"CI": "true"}, False), ({"TERM": "dumb"}, False)])
def test_progress_shows_only_to_a_person(suite, env, shown):
    lines = (json.dumps({"build": f"h{n}", "tests": [["a.py", 1, "P"]]}) for n in range(10))
    command = [BINARY, "import", suite.file("\n".join(lines)), "--test-suite", "unit"]
    screen, terminal = os.openpty()
    subprocess.run(command, cwd=suite.root, env=suite.env | env, stderr=terminal, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as output:
        assert (b"\rLearning [" in output.read(4096)) == shown
