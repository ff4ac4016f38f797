import io
import json
import tarfile
import zipfile


def cells(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines() if line.startswith("| ")]


def test_attachments_are_expanded_named_apart_and_exported(project):
    session = project.start()
    project.write({"my log.txt": "é".encode("utf-16"), "image.png": b"\x89PNG\0"})
    with zipfile.ZipFile(project.root / "logs.zip", "w") as archive:
        for name in ("a/run.log", "b/run.log", "b/notes.md"):
            archive.writestr(name, name)
    with tarfile.open(project.root / "logs.tgz", "w:gz") as archive:
        member = tarfile.TarInfo("../é.log")
        member.size = 1
        archive.addfile(member, io.BytesIO(b"x"))
    files = ("my log.txt", "image.png", "logs.zip", "logs.tgz")
    for _ in range(2):
        table = project.run("record", "attachment", "--session", session, "--include", "*.log", *files).stdout
    assert ["image.png", "Skipped: not text"] in cells(table)
    kept = {each["name"]: each["text"] for each in project.exported()[0]["smart_tests"]["attachments"]}
    assert kept == {"my-log.txt": "é", "run.log": "a/run.log", "b/run.log": "b/run.log", "é.log": "x"}
    assert "missing.log" in project.refusal("record", "attachment", "--session", session, "missing.log")


def test_two_lists_are_compared(project):
    table = project.run("compare", "subsets", project.file("a\nb\nc\n"), project.file("c\r\nd\r\n\r\na")).stdout
    assert cells(table)[1:] == [
        ["2", "-", "DELETED", "b"],
        ["-", "2", "NEW", "d"],
        ["3", "1", "-2", "c"],
        ["1", "3", "+2", "a"],
    ]
    assert "two files" in project.refusal("compare", "subsets", "README", "--subset-id-after", "1")


def test_two_subsets_are_compared(suite):
    before = suite.subset(suite.start())
    suite.commit({before["tests"][-1]: "# edited"})
    after = suite.subset(suite.start())
    ids = ("--subset-id-before", before["subset_id"], "--subset-id-after", after["subset_id"])
    shown = suite.run("compare", "subsets", *ids).stdout
    assert cells(shown)[1][:3] == ["↑19", "1", f"file={before['tests'][-1]}"] and "2 changed files: " in shown


def test_sessions_are_counted_and_inspected(project):
    project.record(project.start("--timestamp", "2020-01-01"), ["a.py"], seconds=99)
    project.record(project.start("--flavor", "os=mac"), ["a.py"], seconds=10)
    session = project.start("--flavor", "os=linux")
    project.record(session, ["a.py", "b.py"], failed=["b.py"], seconds=30)
    stats = json.loads(project.run("stats", "test-sessions").stdout)
    assert stats == {"averageDurationSeconds": 35, "count": 2, "days": 7}
    assert json.loads(project.run("stats", "test-sessions", "--flavor", "os=mac").stdout)["count"] == 1
    shown = json.loads(project.run("inspect", "tests", "--test-session-id", session.split("/")[-1], "--json").stdout)
    assert [result["status"] for result in shown["results"]] == ["SUCCESS", "FAILURE"]
    assert shown["summary"]["failure"] == {"report_count": 1, "duration_min": 0.5}
    assert "not in this store" in project.refusal("inspect", "tests", "--test-session-id", "7")
