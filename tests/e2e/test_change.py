"""The change under test, and what `record build` reads from Git and the CI system."""

import hashlib
import json

import pytest
from harness import Project


def changed(project, **options):
    project.start(**options)
    return project.exported()[-1]["changed"]


def with_topic_branch(project):
    project.git("switch", "--quiet", "--create", "topic")
    project.commit({"one": "1"})
    project.commit({"two": "2"})
    project.git("switch", "--quiet", "main")
    project.commit({"on-main": "3"})
    project.git("switch", "--quiet", "topic")


def test_a_branch_is_tested_since_its_merge_base_with_edits_deletions_and_old_names(project):
    project.commit({"old.py": "some\nlines\n", "gone.py": "x", "edited.py": "y"})
    with_topic_branch(project)
    project.git("mv", "old.py", "new.py")
    project.git("rm", "--quiet", "gone.py")
    project.write({"edited.py": "z", "untracked.py": "", "session.txt": ""})
    assert changed(project) == ["edited.py", "gone.py", "new.py", "old.py", "one", "two", "untracked.py"]


def test_the_default_branch_is_tested_since_its_last_full_run(suite):
    suite.commit({"one": "1"})
    suite.record(suite.start(), suite.tests[:5])
    suite.commit({"two": "2"})
    assert changed(suite) == ["notes", "one", "two"]
    suite.record(suite.start(), suite.tests)
    base, tip = suite.git("rev-parse", "HEAD"), suite.commit({"three": "3"})
    assert changed(suite) == ["three"]
    assert f"{base[:10]}..{tip[:10]}, since the last full run" in suite.subset(suite.start())["stderr"]


def test_use_case_and_since_override_the_range(suite):
    with_topic_branch(suite)
    session = suite.start()
    for arguments, words in {
        (): "2 files",
        ("--use-case", "one-commit"): "1 file",
        ("--use-case", "recurring"): "3 files",
        ("--since", "HEAD~1"): "1 file",
    }.items():
        assert suite.subset(session, *arguments)["change"]["description"].startswith(words)
    assert "--since" in suite.refusal("subset", "file", "--session", session, "--since", "--all", stdin="a.py")


def test_a_shallow_clone_gives_an_unknown_change_and_the_cure(suite):
    with_topic_branch(suite)
    shallow = suite.clone("--depth=1", "--no-single-branch")
    shallow.write({"smart-tests.toml": 'default_branch = "main"'})
    (commit,) = shallow.requests("record", "commit")["collect"][0]["commits"]
    assert commit["shallow"] and commit["parentHashes"] == {}
    change = shallow.subset(shallow.start())["change"]
    assert not change["known"] and "git fetch --unshallow" in change["description"]
    shallow.git("fetch", "--quiet", "--unshallow")
    assert changed(shallow) == ["one", "two"]


def test_a_blobless_clone_downloads_nothing_and_no_repository_is_written_to(project):
    project.commit({"old.py": "a\nb\nc\nd\n"})
    project.git("switch", "--quiet", "--create", "topic")
    project.git("mv", "old.py", "new.py")
    project.commit({"new.py": "a\nb\nc\nd\ne\n"})
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone("--filter=blob:none")
    clone.write({"smart-tests.toml": 'default_branch = "main"'})
    (clone.root / "README").touch()
    clone.env["SMART_TESTS_HOME"] = str(clone.scratch / "store")

    def git_files():
        return {path: path.stat().st_mtime_ns for path in (clone.root / ".git").rglob("*") if path.is_file()}

    before = git_files()
    assert "warning" not in clone.run("record", "build", "--build", "b").stderr
    assert changed(clone) == ["new.py", "old.py"] and git_files() == before


def test_a_sha256_repository(tmp_path):
    project = Project(tmp_path / "repo")
    project.root.mkdir()
    project.git("init", "--quiet", "--initial-branch=main", "--object-format=sha256")
    project.commit()
    with_topic_branch(project)
    assert changed(project) == ["one", "two"]


def test_submodules_and_several_sources(project):
    library = Project(project.root.parent / "library").init()
    project.git("submodule", "--quiet", "add", library.root, "vendor/lib")
    project.commit()
    project.git("switch", "--quiet", "--create", "topic")
    project.write({"vendor/lib/core.py": "1"})
    project.shell("git add . && git commit --quiet -m x", cwd="vendor/lib")
    library.git("switch", "--quiet", "--create", "fix")
    library.commit({"other.py": "1"})

    sources = ("--source", "app=.", "--source", "lib=../library")
    (build,) = project.requests("record", "build", "--build", "b", *sources)["builds"]
    assert [each["repositoryName"] for each in build["commitHashes"]] == ["app", "app/vendor/lib", "lib"]
    assert changed(project, build_options=sources) == ["../library/other.py", "vendor/lib/core.py"]
    (build,) = project.requests("record", "build", "--build", "b", "--no-submodules")["builds"]
    assert len(build["commitHashes"]) == 1


def test_a_detached_head(project):
    with_topic_branch(project)
    project.git("switch", "--quiet", "--detach")
    assert project.requests("record", "build", "--build", "b")["builds"][0]["lineage"] == "topic"
    project.git("switch", "--quiet", "--detach", "HEAD~1")
    assert "pass --branch" in project.run("record", "build", "--build", "b").stderr
    assert changed(project) == ["one"]


SYSTEMS = [
    "GITHUB_ACTIONS=true GITHUB_HEAD_REF=a/b GITHUB_BASE_REF=release GITHUB_SERVER_URL=https://ci.example"
    " GITHUB_REPOSITORY=o/r GITHUB_RUN_ID=7",
    "GITLAB_CI=true CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=a/b CI_MERGE_REQUEST_TARGET_BRANCH_NAME=release"
    " CI_JOB_URL=https://ci.example/7",
    "JENKINS_URL=https://ci.example CHANGE_BRANCH=a/b CHANGE_TARGET=release BUILD_URL=https://ci.example/7",
    "BUILDKITE=true BUILDKITE_BRANCH=a/b BUILDKITE_PULL_REQUEST=3 BUILDKITE_PULL_REQUEST_BASE_BRANCH=release"
    " BUILDKITE_BUILD_URL=https://ci.example/7",
    "CIRCLECI=true CIRCLE_BRANCH=a/b CIRCLE_PULL_REQUEST=https://ci.example/3 CIRCLE_BUILD_URL=https://ci.example/7",
]


@pytest.mark.parametrize("variables", SYSTEMS, ids=lambda text: text.split("=")[0])
def test_branch_link_and_base_come_from_the_ci_system(project, variables):
    with_topic_branch(project)
    project.git("branch", "release", "HEAD~1")
    project.git("switch", "--quiet", "--detach")
    project.env |= dict(pair.split("=") for pair in variables.split())
    (build,) = project.requests("record", "build", "--build", "b")["builds"]
    (link,) = build["links"]
    assert build["lineage"] == "a/b" and link["url"].startswith("https://ci.example/") and link["url"].endswith("/7")
    assert changed(project) == (["two"] if "release" in variables else ["one", "two"])


def test_a_merge_queue_is_tested_against_its_base(project):
    with_topic_branch(project)
    event = {"merge_group": {"base_ref": "refs/heads/main", "base_sha": project.git("rev-parse", "HEAD~1")}}
    project.env |= {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "merge_group"}
    project.env["GITHUB_EVENT_PATH"] = str(project.file(json.dumps(event)))
    assert changed(project) == ["two"]


def test_a_pull_request_from_a_forks_main_is_not_the_default_branch(suite):
    with_topic_branch(suite)
    fork = {"GITHUB_ACTIONS": "true", "GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main"}
    assert changed(suite, env=fork) == ["one", "two"]
    suite.record(suite.start(env=fork), suite.tests, failed=suite.tests[:1])
    suite.git("switch", "--quiet", "main")
    assert "on this branch" not in suite.ranking(suite.subset(suite.start()))[suite.tests[0]]["reason"]


def test_history_follows_a_renamed_test_file(suite):
    for _ in range(2):
        suite.record(suite.start(), suite.tests, seconds=11)
    suite.git("mv", suite.tests[0], "tests/test_moved.py")
    suite.commit()
    moved = suite.ranking(suite.subset(suite.start(), tests=["tests/test_moved.py"]))["tests/test_moved.py"]
    assert not moved["is_new"] and moved["estimated_duration_sec"] == 11


def test_a_retried_job_makes_a_flake_and_a_repair_does_not(suite):
    def breaks():
        suite.commit()
        return suite.subset(suite.start())["fallback"]["reason"].split()[-1]

    suite.record(suite.start(), suite.tests, failed=suite.tests[:1])
    suite.write({"session.txt": "left by the first try"})
    suite.record(suite.start(), suite.tests)
    assert breaks() == "0"
    suite.record(suite.start(), suite.tests, failed=suite.tests[:1])
    suite.write({suite.tests[0]: "# repaired, not committed"})
    suite.record(suite.start(), suite.tests)
    assert breaks() == "1"


def test_no_address_or_message_is_stored(project):
    project.run("record", "build", "--build", "b")
    stored = b"".join(path.read_bytes() for path in (project.root / ".git/smart-tests").rglob("*") if path.is_file())
    assert hashlib.sha256(b"test@example.com").hexdigest().encode() in stored
    assert b"example.com" not in stored and b"private message" not in stored


def test_commits_from_git_log_output(project):
    project.commit({"dir/old.py": "a\nb\n"})
    project.git("mv", "dir/old.py", "dir/new.py")
    project.commit()
    keys = {"commit": "%H", "parents": "%P", "authorEmail": "%ae", "authorTime": "%aI"}
    keys |= {"committerEmail": "%ce", "committerTime": "%cI"}
    log = project.file(project.git("log", "--numstat", f"--pretty=format:{json.dumps(keys)}"))
    last = project.requests("record", "commit", "--import-git-log-output", log)["collect"][0]["commits"][-1]
    (changes,) = last["parentHashes"].values()
    assert (changes[0]["path"], changes[0]["pathTo"]) == ("dir/old.py", "dir/new.py")
    assert "3 new commits" in project.run("record", "commit", "--import-git-log-output", log).stderr
    assert "0 new commits" in project.run("record", "commit").stderr


def test_a_retargeted_pull_request_is_ranked_afresh(suite):
    with_topic_branch(suite)
    suite.git("branch", "below", "HEAD~1")
    for base, words in (("below", "1 file"), ("main", "2 files")):
        suite.env |= {"GITHUB_ACTIONS": "true", "GITHUB_HEAD_REF": "topic", "GITHUB_BASE_REF": base}
        assert suite.subset(suite.start(build="7"), "--target", "10%")["change"]["description"].startswith(words)
