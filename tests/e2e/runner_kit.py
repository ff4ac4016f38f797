"""Plays a small suite through a real runner, and reads what ran from the store's copy of its reports."""

import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from harness import ROOT

TOOLS = ROOT / "build/runners"
NODE_MODULES = TOOLS / "node_modules"
RUNNER_PATH = f"{NODE_MODULES}/.bin:{TOOLS}/conda/bin:{os.environ['PATH']}"
needs_all_runners = pytest.mark.skipif("ALL_RUNNERS" not in os.environ, reason="needs ./dev test --runners")


@dataclass
class Sample:
    profile: str
    files: dict
    candidates: int
    cases: int
    # The recipe of docs/runners.md. $SUBSET is the subset command, and the runner's part reads subset.txt.
    select: str
    execute: str
    reports: str = "report.xml"
    prepare: str = ""
    command: str = ""  # For `smart-tests run`.
    can_run_nothing: bool = True
    env: dict = field(default_factory=dict)

    def set_up(self, project):
        project.env["PATH"] += ":" + RUNNER_PATH
        project.env |= {"RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))} | self.env
        if self.profile in ("gradle", "nextest") and not (TOOLS / "conda").is_dir():
            pytest.skip("micromamba is needed to install it")
        project.commit(self.files)
        if "package.json" in self.files:
            (project.root / "node_modules").symlink_to(NODE_MODULES)
        project.shell(self.prepare)


def holder(path, candidates):
    return next((test for test in candidates if (path + "#").startswith(test + "#")), f"no candidate for {path}")


def check_sessions(sessions, sample):
    """Each ran exactly the tests that it was handed, and between them every case ran once."""
    plans, cases = {}, 0
    for session in sessions:
        plans |= {plan["uid"]: [test["path"] for test in plan["tests"]] for plan in session.get("plans", [])}
        (subset,) = session["subsets"]
        candidates = plans[subset["plan"]]
        if subset["bin"] is None:
            continue
        ran = [case[0] for report in session["reports"] for case in report["cases"] if case[2] != "S"]
        assert len(candidates) == sample.candidates, candidates
        assert {holder(path, candidates) for path in ran} == {candidates[rank] for rank in subset["handed"]}
        cases += len(ran)
    assert cases == sample.cases


def sessions_of(project, suite):
    return [line["smart_tests"] for line in project.exported("--test-suite", suite)]


def play_recipe(project, sample):
    """With a bin for each candidate, so that every name must leave out all the others."""

    def select(session, part):
        command = f"smart-tests subset {sample.profile} --session {session} --bin {part}"
        project.shell(f"{{ {sample.select}; }} > subset.txt", env={"SUBSET": command})

    def execute(session):
        shutil.rmtree(project.root / "reports", ignore_errors=True)
        project.shell(f"rm -f report.*; {sample.execute}")
        return project.record_report(session, *sample.reports.split(), profile=sample.profile)

    for number in range(1, sample.candidates + 1):
        session = project.start(build="recipe", suite="recipe")
        select(session, f"{number}/{sample.candidates}")
        assert execute(session)["unmatched"] == 0
    check_sessions(sessions_of(project, "recipe"), sample)
    assert project.verdict("--build", "recipe")["verdict"] == "passed"
    if sample.can_run_nothing:
        select(project.start(build="recipe", suite="nothing"), "99/99")
        ran = project.shell(f"rm -rf report.* reports; {sample.execute}", code=None)
        written = [path for path in sample.reports.split() if (project.root / path).exists()]
        if written:
            summary = project.record_report(project.start(build="recipe"), *written, profile=sample.profile, code=None)
            assert summary["passed"] == 0, ran.stdout


def play_run(project, sample, bins=None):
    bins = bins or sample.candidates
    run = f"smart-tests run {sample.profile} --build run"
    snapshot = project.shell(f"{run} --print-input-snapshot-id -- {sample.command}").stdout.strip()
    for number in range(1, bins + 1):
        done = project.shell(f"{run} --input-snapshot-id {snapshot} --bin {number}/{bins} -- {sample.command}")
        assert "warning" not in "".join(line for line in done.stderr.splitlines() if line.startswith("smart-tests:"))
    check_sessions(sessions_of(project, sample.profile), sample)
    assert project.verdict("--build", "run")["verdict"] == "passed"


def as_json(**keys):
    return json.dumps(keys)
