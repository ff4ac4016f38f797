"""The branch of a build, in the checkouts that CI systems really make."""

import pytest

GITHUB = {"GITHUB_ACTIONS": "true"}


def build_of(project, env):
    return project.requests("record", "build", "--build", "b", env=env)["builds"][0]


@pytest.mark.parametrize(
    "env",
    [
        GITHUB | {"GITHUB_REF": "refs/tags/v1", "GITHUB_REF_NAME": "v1"},
        {"GITLAB_CI": "true", "CI_COMMIT_TAG": "v1", "CI_COMMIT_REF_NAME": "v1"},
        {"JENKINS_URL": "https://ci.example.com", "TAG_NAME": "v1", "BRANCH_NAME": "v1"},
        {"CIRCLECI": "true", "CIRCLE_TAG": "v1"},
        {"BUILDKITE": "true", "BUILDKITE_TAG": "v1", "BUILDKITE_BRANCH": "v1"},
        {"TF_BUILD": "True", "BUILD_SOURCEBRANCH": "refs/tags/v1"},
        {"BITBUCKET_BUILD_NUMBER": "7", "BITBUCKET_TAG": "v1"},
    ],
)
def test_a_tag_belongs_to_the_default_branch_if_that_holds_it(project, env):
    project.commit({"a": "1"})
    project.git("checkout", "--quiet", "--detach", "HEAD~1")
    assert build_of(project, env)["lineage"] == "main"
    project.commit({"a": "hotfix"})
    assert build_of(project, env)["lineage"].endswith("v1")


def test_a_checkout_of_another_ref_is_not_filed_under_that_of_the_event(project):
    head = project.call("git", "rev-parse", "HEAD").stdout.strip()
    event = GITHUB | {"GITHUB_REF": "refs/heads/main", "GITHUB_SHA": head}
    project.git("checkout", "--quiet", "-b", "topic")
    assert build_of(project, event)["lineage"] == "main"
    project.commit({"a": "1"})
    assert build_of(project, event)["lineage"] == "topic"


@pytest.mark.parametrize(
    "env",
    [
        {"TF_BUILD": "True", "BUILD_SOURCEBRANCH": "refs/heads/a/b"},
        {"TF_BUILD": "True", "BUILD_SOURCEBRANCH": "refs/pull/1/merge", "SYSTEM_PULLREQUEST_SOURCEBRANCH": "a/b"},
        {"BITBUCKET_BUILD_NUMBER": "7", "BITBUCKET_BRANCH": "a/b"},
    ],
)
def test_azure_and_bitbucket_name_the_branch(project, env):
    assert build_of(project, env)["lineage"] == "a/b"


def test_teamcity_names_the_branch_in_a_file(project):
    configuration = project.file("teamcity.build.branch=refs/heads/a\\#b\n", ".properties")
    build = project.file(f"teamcity.configuration.properties.file={configuration}\n", ".properties")
    env = {"TEAMCITY_VERSION": "2026.1", "TEAMCITY_BUILD_PROPERTIES_FILE": str(build)}
    assert build_of(project, env)["lineage"] == "a#b"


@pytest.mark.parametrize("trouble", ["distrusted", "broken index", "no commit", "lost tree", "lost parent"])
def test_all_tests_run_in_a_checkout_that_git_cannot_read(project, trouble):
    project.commit({"test_a.py": "def test_a(): pass\ndef test_b(): pass\ndef test_c(): assert False"})
    if trouble == "broken index":
        project.write({".git/index": "broken"})
    if trouble == "no commit":
        project.git("checkout", "--quiet", "--orphan", "new")
    if trouble.startswith("lost"):
        project.commit({"README": "a second commit"})
        lost = project.git("rev-parse", "HEAD^{tree}" if trouble == "lost tree" else "HEAD^")
        (project.root / ".git/objects" / lost[:2] / lost[2:]).unlink()
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"} if trouble == "distrusted" else {}
    done = project.run("run", "pytest", "--target", "1%", "--", "pytest", env=env, code=1)
    assert "1 failed, 2 passed" in done.stdout and "everything runs" in done.stderr
    assert not (project.root / ".smart-tests").exists()


def test_failed_last_run_follows_a_renamed_file(project):
    project.commit({"a.py": "the first test", "b.py": "the second test"})
    project.record(project.start(), ["a.py", "b.py"], ["b.py"])
    project.git("mv", "b.py", "c.py")
    project.commit()
    assert project.subset(project.start(), "--strategy", "failed-last-run", tests=["a.py", "c.py"])["tests"] == ["c.py"]
