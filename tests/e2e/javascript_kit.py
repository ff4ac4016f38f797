"""Small JavaScript projects whose tests a, b, c and d each add their letter to the file `ran`."""

from runner_kit import Sample, as_json


def set_up(project, files):
    Sample("", {"package.json": "{}"} | files, 0, 0, "", "").set_up(project)


def package(**scripts):
    return {"package.json": as_json(scripts=scripts)}


def results(project):
    return {name.removeprefix("file="): status for name, _, status in project.exported()[-1]["tests"]}


def check_bins(project, profile, command):
    """Each test runs once, and each bin that runs any writes the file `own.out`."""
    for part in ("1/2", "2/2"):
        done = project.shell(f"smart-tests run {profile} --build b --bin {part} -- {command}")
        assert "everything runs" not in done.stderr
        if "bin is empty" not in done.stderr:
            assert (project.root / "own.out").read_text()
            (project.root / "own.out").unlink()
    assert sorted((project.root / "ran").read_text()) == list("abcd")
    assert project.verdict("--build", "b")["verdict"] == "passed"
