import hashlib
import json

import pytest
from harness import SHARED, needs_reference_data

SESSION = "--session builds/b/test_sessions/1"


@pytest.mark.parametrize(
    "command, words",
    [
        (f"subset file {SESSION} --target 50", "--target: '50' is not a percentage"),
        (f"subset file {SESSION} --time soon", "--time: 'soon' is not a duration"),
        (f"subset file {SESSION} --bin 5/4", "--bin: '5/4'"),
        (f"subset file {SESSION} --targte 5%", "did you mean --target?"),
        (f"subset file {SESSION} --from-jenkins", "--from-jenkins is not supported"),
        (f"subset file {SESSION} --same-bin x", "--same-bin needs --bin"),
        (f"subset file {SESSION} --print-input-snapshot-id --bin 1/2", "cannot be used with --bin"),
        (f"subset file {SESSION} --fallback-mode random-sample", "needs --fallback-sampling-target"),
        (f"subset file {SESSION} stray", "unexpected argument 'stray'"),
        (f"subset cobol {SESSION}", "unsupported runner profile 'cobol'"),
        (f"--target 5% subset file {SESSION}", "--target must come after"),
        ("subset file --session", "--session"),
        ("subset file --session 7", "--session: '7'"),
        ("subset file --session @missing.txt", "--session: missing.txt: No such file"),
        ("record build", "--build is required"),
        ("record build --build a/b", "--build: 'a/b'"),
        ("record build --build b --source missing", "--source: missing"),
        ("record build --build b --link WRONG|t=u", "--link: 'WRONG'"),
        ("record build --build b --timestamp 2999-01-01", "--timestamp lies in the future"),
        ("record build --build b --commit .=abcde", "--commit needs --no-commit-collection"),
        ("record session --build unknown --test-suite s", "build 'unknown' is not in this store"),
        ("record session --build b --no-build --test-suite s", "cannot be used with --no-build"),
        ("record session --no-build --test-suite s --flavor linux", "--flavor: 'linux' is not KEY=VALUE"),
        ("analyze", "analyze is not supported"),
    ],
)
def test_bad_input_gets_one_line(project, command, words):
    assert words in project.refusal(*command.split(), stdin="a.py")


@pytest.mark.parametrize(
    "settings, words",
    [
        ("run_all = [", ":1: "),
        ("\nrunall = []", ":2: runall is not a setting"),
        ("learning_runs = 10", ":1: learning_runs"),
    ],
)
def test_a_bad_setting_is_refused_with_its_line(project, settings, words):
    project.write({"smart-tests.toml": settings})
    assert f"smart-tests.toml{words}" in project.refusal("verify")


def test_an_empty_list_is_an_error(project):
    assert "list of tests is empty" in project.refusal("subset", "file", "--session", project.start(), stdin="\n\n")


def test_options_stand_anywhere_after_their_command_and_the_last_wins(suite):
    command = ("subset", "--target=90%", "--log-level", "error", "--session", suite.start(), "file", "--target", "10%")
    assert len(suite.run(*command, stdin="\n".join(suite.tests)).stdout.split()) == 2


def test_help_and_version(project):
    assert project.run("--version").stdout.startswith("smart-tests-cli ")
    assert "--output-regex-files" in project.run("subset", "ctest", "-h").stdout
    assert "session" in project.run("record", code=1).stdout


def test_a_token_without_a_url_is_pointed_out_and_never_shown(project):
    done = project.run("verify", env={"SMART_TESTS_TOKEN": "v1:org/space:secret"})
    assert "SMART_TESTS_BASE_URL is not" in done.stderr and "secret" not in done.stderr + done.stdout
    assert done.stdout.startswith("Organization: 'local'\nWorkspace: 'default'\n")


def test_users_text_stays_text(project):
    session = project.start(build="$(touch x)'; DROP TABLE builds #?", suite="\n::error::\x1b[31m")
    stderr = project.subset(session, tests=["a|b.py"])["stderr"]
    assert "\x1b" not in stderr and "\n::error::" not in stderr and not (project.root / "x").exists()


def dry_pipeline(project):
    session = project.run("record", "session", "--dry-run", "--build", "b 1", "--test-suite", "unit").stdout
    assert session == "builds/b 1/test_sessions/dry-run-session"
    case = '<testcase file="./a.py" name="ok" time="1.5" line="3"/>'
    report = f'<testsuite name="S" timestamp="2026-01-02T03:04:05Z">{case}</testsuite>'
    return (
        project.requests("record", "build", "--build", "b 1", "--link", "doc=https://ci.example/y")
        | project.requests("record", "session", "--build", "b 1", "--test-suite", "unit", "--flavor", "os=linux")
        | project.requests("subset", "file", "--session", session, "--time", "1h30m", "--bin", "1/4", stdin="a.py")
        | project.requests("record", "tests", "file", "--session", session, project.file(report))
    )


def test_a_dry_run_shows_the_payloads_and_stores_nothing(project):
    project.env["GIT_AUTHOR_DATE"] = "2026-01-01T09:00:00+09:00"
    parent, head = project.git("rev-parse", "HEAD"), project.commit({"README": "one\ntwo\n"})
    shown = dry_pipeline(project)
    assert not (project.root / ".git/smart-tests").exists()

    commit = shown["collect"][0]["commits"][1]
    assert commit["authorEmailAddress"] == hashlib.sha256(b"test@example.com").hexdigest()
    assert (commit["authorWhen"], commit["authorTimezoneOffset"], commit["message"]) == (1767225600000, 540, "")
    change = {"linesAdded": 2, "linesDeleted": 1, "status": "MODIFY", "path": "README", "pathTo": "README"}
    assert commit["parentHashes"] == {parent: [change]}
    assert shown["builds"][0]["commitHashes"] == [{"repositoryName": ".", "commitHash": head, "branchName": "main"}]
    assert shown["test_sessions"][0]["flavors"] == {"os": "linux"}
    assert shown["subset"][0]["goal"] == {"type": "subset-by-absolute-time", "duration": 5400.0}
    assert shown["subset"][0]["splitSubset"] == {"sliceIndex": 1, "sliceCount": 4, "sameBins": []}
    (event,) = shown["events"][0]["events"]
    assert [part["name"] for part in event["testPath"]] == ["a.py", "S", "ok"]
    assert (event["status"], event["createdAt"], event["data"]) == (1, "2026-01-02T03:04:05+00:00", {"lineNumber": 3})


@needs_reference_data
def test_the_payloads_have_the_keys_of_recorded_requests(project):
    recorded = [json.loads(line) for line in (SHARED / "compat/requests.jsonl").read_text().splitlines()]
    for route, (body,) in dry_pipeline(project).items():
        samples = [set(each["body"]) for each in recorded if each["path"].endswith(f"/{route}") and each["body"]]
        assert set.intersection(*samples) <= set(body) <= set.union(*samples)


def test_audit_shows_the_payload_and_still_records(project):
    done = project.run("record", "build", "--build", "b", "--log-level", "AUDIT")
    assert "AUDIT:smart-tests:POST /intake/organizations/local/workspaces/default/builds " in done.stderr
    assert project.exported()[0]["build"] == "b"
