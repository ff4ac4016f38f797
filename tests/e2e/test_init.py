"""`init`, and the pipelines that it writes."""

import json
import os
import pty
import re
import subprocess

import pytest
import yaml
from harness import BINARY
from runner_kit import NODE_MODULES, RUNNER_PATH, needs_all_runners

FILES = {
    "price.py": "def rate():\n    return 2\n",
    "tests/test_price.py": "import price\n\ndef test_rate():\n    assert price.rate() == 2\n",
}
WORKFLOW = ".github/workflows/smart-tests.yml"


def new_files(project):
    return sorted(line[3:] for line in project.git("status", "--porcelain", "--untracked-files=all").splitlines())


def test_it_finds_the_command_that_works_and_overwrites_nothing(project):
    project.commit(FILES | {".github/workflows/old.yml": "name: old"})
    shown = project.run("init", "--dry-run")
    assert "That does not work" in shown.stderr and f"==> {WORKFLOW}" in shown.stdout and new_files(project) == []
    assert project.run("init").stdout == shown.stdout and new_files(project) == [WORKFLOW, "smart-tests.toml"]
    assert '["python3", "-m", "pytest"]' in (project.root / "smart-tests.toml").read_text()
    assert "1 passed" in project.run("run", "pytest").stdout

    project.write({WORKFLOW: "mine"})
    again = project.run("init")
    assert "is there already" in again.stdout and (project.root / WORKFLOW).read_text() == "mine"


def test_it_refuses_what_it_cannot_try(project):
    assert "no test runner is recognised" in project.refusal("init")
    project.commit({"test_a.py": "import missing"})
    assert "install the project's dependencies" in project.refusal("init")
    assert "no command lists" in project.refusal("init", "pytest", "--", "no-such-program")
    assert "--ci" in project.refusal("init", "--ci", "other") and new_files(project) == []


def test_a_named_command_stays_text_and_an_odd_branch_stays_out_of_the_pipeline(project):
    project.commit(FILES | {"smart-tests.toml": 'default_branch = "a$(b)"'})
    assert "cannot go into a pipeline" in project.refusal("init", "--ci", "github")
    project.git("rm", "smart-tests.toml")
    project.run("init", "pytest", "--", "python3", "-m", "pytest", "-o", 'markers=a: "quoted" \\ é')
    assert "1 passed" in project.run("run", "pytest").stdout


@pytest.mark.parametrize("answer, files", [(b"n\n", []), (b"\n", ["smart-tests.toml"])])
def test_at_a_terminal_it_asks_first(project, answer, files):
    project.commit(FILES)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    subprocess.run([BINARY, "init"], stdin=terminal, cwd=project.root, env=project.env, capture_output=True, check=True)
    assert new_files(project) == files


def github_steps(text):
    workflow = yaml.safe_load(text)
    folder = workflow["defaults"]["run"]["working-directory"]
    steps = [
        step["run"]
        for step in workflow["jobs"]["test"]["steps"]
        if "schedule" not in step.get("if", "") and "run" in step
    ]
    return "\n".join([f'cd "{folder}"'] + [step for step in steps if step.startswith("smart-tests")])


def gitlab_steps(text):
    job = yaml.safe_load(text)["smart-tests"]
    return "\n".join([step for step in job["before_script"] if step.startswith("cd ")] + job["script"])


def jenkins_steps(text):
    return re.sub(r"pip install.*", "", text.split("'''")[1])


@pytest.mark.parametrize(
    "own, written, steps_of, variables",
    [
        (".github/workflows/a.yml", WORKFLOW, github_steps, ("GITHUB_ACTIONS", "GITHUB_RUN_ID")),
        (".gitlab-ci.yml", ".gitlab/smart-tests.yml", gitlab_steps, ("GITLAB_CI", "CI_PIPELINE_ID")),
        ("Jenkinsfile", "smart-tests.Jenkinsfile", jenkins_steps, ("JENKINS_URL", "BUILD_TAG")),
    ],
)
def test_each_pipeline_passes_good_code_and_fails_bad_code(project, own, written, steps_of, variables):
    project.commit({f"the app/{name}": text for name, text in FILES.items()} | {own: ""})
    project.run("init", cwd="the app")
    text = (project.root / written).read_text()
    assert not re.search(r"@[A-Z_]+@", text)
    for number, rate in ((1, 2), (2, 3)):
        project.commit({"the app/price.py": f"def rate():\n    return {rate}  # {number}\n"})
        env = {variables[0]: "true", variables[1]: str(number), "SMART_TESTS_RUN_ALL": "false"}
        done = project.shell(steps_of(text), env=env, code=number - 1)
        assert ("| PASSED" in done.stdout) == (number == 1)


@needs_all_runners
@pytest.mark.parametrize("script, command", [("vitest run", "npm"), ("tsc && vitest run", "npx")])
def test_a_package_script_is_taken_if_it_can_be_driven(project, script, command):
    package = {"type": "module", "scripts": {"test": script}, "devDependencies": {"vitest": "4"}}
    test = 'import { test } from "vitest"; test("it", () => {});'
    project.commit({"package.json": json.dumps(package), "a.test.js": test, ".gitignore": "node_modules"})
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    project.env["PATH"] = f"{project.env['PATH']}:{RUNNER_PATH}"
    assert f'command = ["{command}"' in project.run("init").stdout
    assert "Verdict: passed" in project.run("run", "vitest").stderr
