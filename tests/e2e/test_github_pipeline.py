"""Plays the embedded workflow of the docs as GitHub would: a new machine for each job, and its rules for caches."""

import re
import shutil

import yaml
from harness import ROOT

WORKFLOW = yaml.safe_load((ROOT / "docs/pipelines/github-embedded.yml").read_text())
# Its artifacts are folders here, and every earlier run was a pull request's or has been imported already.
GH = """#!/bin/sh
if [ "$2" = list ]; then ls "$ARTIFACTS" | sort -n | tail -n 3
else mkdir -p "$7"; cp -r "$ARTIFACTS/$3"/results-* "$7"; fi
"""
# Quicker to start than pytest. A test file fails if it says so.
RUNNER = """#!/bin/sh
report=$1; shift; status=0
{ echo "<testsuite>"; for test; do
  echo "<testcase file='$test' name='t' time='1'>"
  grep -q fail "$test" && echo "<failure/>" && status=1; echo "</testcase>"
done; echo "</testsuite>"; } > "$report"
exit $status
"""
SETTINGS = """learning_runs = "0%"\n[run.pytest]\nlist = ["find", "tests", "-type", "f"]
arguments = ["{report}", "{tests}"]"""


class GitHub:
    def __init__(self, project):
        self.project, self.runs = project, 0
        self.caches = []  # Ref, key and folder, oldest first.
        for name, script in (("gh", GH), ("pytest", RUNNER)):
            (project.scratch / name).write_text(script)
            (project.scratch / name).chmod(0o755)

    def play(self, branch, nightly=False):
        """Whether the run passed, and what its jobs said."""
        self.runs += 1
        self.ref = "refs/heads/main" if branch == "main" else f"refs/pull/{self.runs}/merge"
        self.artifacts = self.project.scratch / f"artifacts/{self.runs}"
        self.said, self.nightly, passed = "", nightly, True
        for job in WORKFLOW["jobs"].values():
            if passed or "always()" in job.get("if", ""):
                bins = job.get("strategy", {}).get("matrix", {}).get("bin", [None])
                passed &= all([self.play_job(job, branch, number) for number in bins])
        return passed, self.said

    def play_job(self, job, branch, number):
        values = {"matrix.bin": number, "github.run_id": self.runs, "github.run_attempt": 1, "github.token": ""}
        machine = self.project.clone()
        machine.env |= WORKFLOW["env"] | {"PATH": f"{self.project.scratch}:{machine.env['PATH']}"}
        assert machine.env["SMART_TESTS_RUN_ALL"] == "${{ github.event_name == 'schedule' }}"
        machine.env["SMART_TESTS_RUN_ALL"] = str(self.nightly).lower()
        machine.env |= {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": str(self.runs), "GITHUB_REF": self.ref}
        machine.env |= {"GITHUB_WORKFLOW": "tests", "ARTIFACTS": str(self.artifacts.parent)}
        machine.env |= {} if branch == "main" else {"GITHUB_HEAD_REF": branch, "GITHUB_BASE_REF": "main"}
        passed = True
        for step in job["steps"]:
            step = yaml.safe_load(
                re.sub(r"\$\{\{\s+(\S+)\s+\}\}", lambda m: str(values[m[1]]), yaml.dump(step, width=999))
            )
            if not {"": passed, "always()": True, "github.event_name == 'push'": branch == "main"}[step.get("if", "")]:
                continue
            if "run" in step:
                done = machine.shell(step["run"], code=None)
                self.said += done.stdout + done.stderr
                passed &= done.returncode == 0
            else:
                self.act(step["uses"].split("@")[0], step.get("with", {}), machine.root)
        return passed

    def act(self, action, inputs, root):
        path = root / inputs.get("path", "")
        if action == "actions/cache/restore":
            # A run sees the caches of its own ref and of the default branch.
            for ref in ("refs/heads/main", self.ref):
                found = [
                    folder for own, key, folder in self.caches if own == ref and key.startswith(inputs["restore-keys"])
                ]
                if found:
                    shutil.copytree(found[-1], path, dirs_exist_ok=True)
        elif action == "actions/cache/save" and (self.ref, inputs["key"]) not in [cache[:2] for cache in self.caches]:
            self.caches.append((self.ref, inputs["key"], path))
        elif action == "actions/upload-artifact":
            (self.artifacts / inputs["name"]).mkdir(parents=True)
            for file in path.iterdir() if path.is_dir() else [path]:
                (shutil.copytree if file.is_dir() else shutil.copy)(file, self.artifacts / inputs["name"] / file.name)
        elif action == "actions/download-artifact":
            for artifact in self.artifacts.glob(inputs.get("name") or inputs["pattern"]):
                shutil.copytree(artifact, path / ("" if "name" in inputs else artifact.name), dirs_exist_ok=True)


def test_failing_pull_requests_bring_the_default_branch_to_the_trained_state(project):
    tests = [f"tests/test_{letter}x.py" for letter in "abcdefghijkl"]
    project.commit(dict.fromkeys(tests, "") | {"smart-tests.toml": SETTINGS})
    github = GitHub(project)
    assert github.play("main")[0]
    for number, test in enumerate(tests[:9]):
        project.git("checkout", "--quiet", "-b", f"topic{number}")
        project.commit({test: "fail"})
        passed, said = github.play(f"topic{number}")
        assert not passed and "untrained" in said
        project.git("checkout", "--quiet", "main")
        if number % 2 == 0:
            project.commit()
            assert github.play("main")[0]
    project.git("checkout", "--quiet", "-b", "last")
    project.commit({tests[-1]: "fail"})
    passed, said = github.play("last")
    assert not passed and "calibrated on 9 full runs" in said and "4 of 12 tests" in said and "| FAILED" in said
    project.git("checkout", "--quiet", "main")
    passed, said = github.play("main", nightly=True)
    assert passed and "Selected:    12 of 12 tests" in said and "| PASSED" in said
