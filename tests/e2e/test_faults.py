"""Whatever happens to a command, the store opens afterwards, and holds every acknowledged result once."""

import json
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from harness import BINARY, junit

MANY = [f"tests/test_{n}.py" for n in range(400)]


def store_of(project):
    return project.root / ".git/smart-tests"


def check_integrity(project):
    with closing(sqlite3.connect(store_of(project) / "store.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []


def results_of(project):
    return sorted(
        (line["build"], *case[:3])
        for line in project.exported()
        for report in line["smart_tests"].get("reports", [])
        for case in report["cases"]
    )


def learned(project):
    model = project.run("inspect", "model", "--json", code=None).stdout
    # Ids are drawn at random.
    return results_of(project), re.sub(r'_id": \d+', '_id": 0', model)


def history(builds, tests):
    lines = (
        {"build": f"h{n}", "time": n, "tests": [[test, 1, "PF"[test == tests[n]]] for test in tests]}
        for n in range(builds)
    )
    return "\n".join(map(json.dumps, lines))


def kill_at_random(project, *command, rounds=8):
    """Each round starts from the same store. It ends as it was, or whole; and doing it again makes it whole."""
    copy, draw, killed = project.scratch / "copy", random.Random(1), 0
    store_of(project).mkdir(exist_ok=True)
    shutil.copytree(store_of(project), copy)
    before = results_of(project)

    def start_afresh():
        shutil.rmtree(store_of(project))
        shutil.copytree(copy, store_of(project))
        return subprocess.Popen([BINARY, *command], cwd=project.root, env=project.env, stdout=subprocess.DEVNULL)

    process, started = start_afresh(), time.monotonic()
    assert process.wait() == 0
    length, whole = time.monotonic() - started, learned(project)
    for number in range(rounds):
        process = start_afresh()
        time.sleep(length * (number + draw.random()) / rounds if number else 0)
        process.kill()
        killed += process.wait() != 0
        assert results_of(project) in ([whole[0]] if process.returncode == 0 else [before, whole[0]])
        check_integrity(project)
        project.run(*command)
        assert learned(project) == whole
    assert killed > 0
    return whole


def test_an_upload_is_killed(project):
    results, _ = kill_at_random(
        project, "record", "tests", "file", "--session", project.start(), project.file(junit(MANY))
    )
    assert len(results) == len(MANY)


def test_an_import_is_killed(project):
    project.run("verify")
    results, _ = kill_at_random(project, "import", project.file(history(8, MANY[:50])), "--test-suite", "unit")
    assert len(results) == 400


def test_a_migration_is_killed(project):
    """The first one, which makes the store."""
    kill_at_random(project, "verify", rounds=16)


def test_a_refit_is_killed(project):
    project.run("import", project.file(history(21, MANY[:30])), "--test-suite", "unit")

    def fits(model):
        return sum(json.loads(model)["suites"][0][key] for key in ("fits_adopted", "fits_rejected"))

    assert fits(learned(project)[1]) == 0
    command = ("record", "tests", "file", "--session", project.start(), project.file(junit(MANY[:30])))
    assert fits(kill_at_random(project, *command)[1]) == 1


@pytest.mark.parametrize("room", [0, 40_000, 100_000])
def test_the_disk_is_full(suite, room):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room + 4000, room + 4000))

    before, session = results_of(suite), suite.start()
    draw = random.Random(1)
    cases = (f"<testcase name='{n}'><failure>{draw.randbytes(20_000).hex()}</failure></testcase>" for n in range(20))
    report = suite.file(f"<testsuite>{''.join(cases)}</testsuite>")
    options = {"cwd": suite.root, "env": suite.env, "capture_output": True, "text": True, "preexec_fn": limit}
    done = subprocess.run([BINARY, "record", "tests", "file", "--session", session, report], **options)
    assert done.returncode == 1 and "store.sqlite3" in done.stderr and "Recorded" not in done.stderr
    assert results_of(suite) == before
    check_integrity(suite)
    assert suite.record_report(session, report)["failed"] == 20 and len(results_of(suite)) == 40


def test_32_processes_write_at_once_from_the_first_moment(project):
    def job(number):
        session = project.start(build=f"b{number % 3}")
        project.subset(session, tests=[f"t{number}.py"])
        project.record(session, [f"t{number}.py"])

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(job, range(32)))
    assert sorted(result[1].split("#")[0] for result in results_of(project)) == sorted(
        f"file=t{n}.py" for n in range(32)
    )
    check_integrity(project)


@pytest.mark.parametrize("damage", ["header", "cut", "sessions SET details = '{'", "checkpoints SET history = x'00'"])
def test_a_damaged_store_makes_subset_run_everything_and_is_left_alone(suite, damage):
    session, file = suite.start(), store_of(suite) / "store.sqlite3"
    if " SET " in damage:
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.execute(f"UPDATE {damage}")
    else:
        file.write_bytes(file.read_bytes()[:20_000] if damage == "cut" else b"not a database" * 100)
    before = file.read_bytes()
    subset = suite.subset(session, "--target", "10%", "--bin", "1/4")
    assert subset["tests"] == suite.tests and "the store cannot be used" in subset["stderr"]
    suite.refusal("subset", "file", "--session", session, "--input-snapshot-id", "1")
    assert file.read_bytes() == before


def test_a_read_only_store_makes_subset_run_everything(project):
    # Root may write to anything, and others may not enter pytest's folders.
    with tempfile.TemporaryDirectory() as name:
        folder, env = Path(name), project.env | {"SMART_TESTS_HOME": name}
        session = project.start(env=env)
        shutil.copy(BINARY, folder)
        before = (folder / "store.sqlite3").read_bytes()
        (folder / "store.sqlite3").chmod(0o444)
        folder.chmod(0o555)
        command = [folder / BINARY.name, "subset", "file", "--session", session, "--target", "1%"]
        user = "nobody" if os.geteuid() == 0 else None
        done = subprocess.run(
            command,
            cwd=folder,
            env=env | {"PATH": "/usr/bin", "HOME": name},
            user=user,
            input="a\nb",
            capture_output=True,
            text=True,
        )
        assert done.stdout == "a\nb\n" and "the store cannot be used" in done.stderr
        assert (folder / "store.sqlite3").read_bytes() == before
