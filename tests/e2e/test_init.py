"""`init`, and the pipelines that it writes."""

import json
import os
import pty
import re
import subprocess
import sys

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
    said = project.run("init", code=1).stderr
    assert "install the project's dependencies" in said and "No module named 'missing'" in said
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


def test_a_few_stray_tests_do_not_stand_in_for_a_runner_that_is_not_installed(project):
    package = json.dumps({"scripts": {"test": "no-such-jest"}})
    project.commit(FILES | {"package.json": package} | {f"{name}.test.js": "" for name in "abc"})
    assert "init jest -- COMMAND" in project.refusal("init") and new_files(project) == []


@pytest.mark.parametrize("script", ["mocha a && mocha b", "cd web && mocha", "true && mocha $FOLDER"])
def test_a_script_that_no_one_command_stands_for_is_refused(project, script):
    project.commit({"package.json": json.dumps({"scripts": {"test": script}})})
    assert "the `test` script cannot be followed" in project.refusal("init")


def test_it_names_what_its_command_may_leave_out(project):
    web = json.dumps({"scripts": {"test": "mocha"}})
    others = {"web/package.json": web, "tool/go.mod": "", "docs/package.json": "{}", "tests/fixtures/a/go.mod": ""}
    project.commit(FILES | others | {"smart-tests.toml": 'default_branch = "main"'})
    said = project.run("init").stderr
    assert "\n\n`python3 -m pytest` may not be all" in said
    assert "tests of their own: tool, web." in said and "First add [run.pytest]" in said


def test_the_pipeline_makes_the_environment_that_the_command_lies_in(project):
    project.commit(FILES | {".gitignore": ".venv"})
    project.shell(f"mkdir -p .venv/bin && ln -s {sys.executable} .venv/bin/python")
    project.run("init", "--ci", "github", "pytest", "--", ".venv/bin/python", "-m", "pytest")
    assert "python3 -m venv .venv && . .venv/bin/activate && pip install" in (project.root / WORKFLOW).read_text()


def test_tests_that_need_a_build_get_one_in_every_step(project):
    lists = "cmake_minimum_required(VERSION 3.21)\nproject(p NONE)\nenable_testing()\nadd_test(NAME t COMMAND true)\n"
    project.commit({"CMakeLists.txt": lists, ".gitignore": "build"})
    build = "cmake -B build && cmake --build build"
    assert f"build them with `{build}`" in project.refusal("init")
    project.shell(build)
    assert f"{build} && smart-tests run ctest --confidence" in project.run("init", "--ci", "gitlab").stderr
    job = yaml.safe_load((project.root / ".gitlab-ci.yml").read_text())["smart-tests"]
    assert job["before_script"][-1] == build and f'calibrate ctest --setup "{build}"' in job["script"][1]


@needs_all_runners
@pytest.mark.parametrize(
    "scripts, command, left_out",
    [
        ({"test": "mocha --recursive"}, "npm test", None),
        ({"test": "eslint . && A='b c' mocha --recursive"}, "env A=b c npx --no-install mocha --recursive", "eslint ."),
        ({"test": "npm run unit && tsd", "unit": "mocha --recursive"}, "npm run unit", "tsd"),
        ({"test": "run-s lint unit"}, "npx --no-install mocha", "run-s lint unit"),
    ],
)
def test_the_runner_keeps_the_options_that_the_script_gives_it(project, scripts, command, left_out):
    tests = {"web/test/a.js": 'it("a", () => {});', "web/test/unit/b.js": 'it("b", () => { throw new Error(); });'}
    package = {"scripts": scripts, "devDependencies": {"mocha": "11"}}
    project.commit(
        tests | {"web/package.json": json.dumps(package), "package-lock.json": "{}", ".gitignore": "node_modules"}
    )
    (project.root / "web/node_modules").symlink_to(NODE_MODULES)
    project.env["PATH"] = f"{project.env['PATH']}:{RUNNER_PATH}"
    done = project.run("init", "--ci", "github", cwd="web")
    assert f"Trying `{command}`" in done.stderr and "- run: npm ci" in done.stdout
    assert re.findall("also calls `(.*)`", done.stderr) == ([left_out] if left_out else [])
    project.run("run", "mocha", cwd="web", code=int("--recursive" in str(scripts)))
