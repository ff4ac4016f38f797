"""A project with a history that `calibrate` can rehearse."""

import json

SOURCE = "def price(count):\n    return count * {factor} + 1\n"
TEST = "import shop.{name}\n\ndef test_price():\n    assert shop.{name}.price(2) == {price}\n"
NAMES = ["apple", "bread", "cheese", "dates", "eggs", "figs", "grapes", "honey", "ice", "jam"]
PYTEST = ("--", "python3", "-m", "pytest", "-q")


def priced(name, factor, folder=""):
    return {
        f"{folder}shop/{name}.py": SOURCE.format(factor=factor),
        f"tests/test_{name}.py": TEST.format(name=name, price=2 * factor + 1),
    }


def grow(project, changes, more=None, folder=""):
    """Each of the commits after the first changes a price, and the test that states it."""
    files = {f"{folder}shop/__init__.py": "", ".gitignore": "__pycache__\n.pytest_cache\nignored/\n"}
    for name in NAMES:
        files |= priced(name, 1, folder)
    project.commit(files | (more or {}))
    for name in NAMES[:changes]:
        project.commit(priced(name, 2, folder))


def calibrate(project, *options, command=PYTEST, profile="pytest", **keywords):
    return project.run("calibrate", profile, *options, *command, **keywords)


def faults_of(project):
    return [
        fault
        for line in project.exported()
        for calibration in line["smart_tests"].get("calibrations", [])
        for fault in calibration["faults"]
    ]


def outcomes(project):
    return [fault["outcome"] for fault in faults_of(project)]


def model_of(project):
    return json.loads(project.run("inspect", "model", "--json").stdout)["suites"][0]
