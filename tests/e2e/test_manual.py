"""The README and the manual: their commands work, and their links lead somewhere."""

import re

import pytest
from harness import ROOT
from manual import installs, steps_of
from rehearsed_project import grow

RECIPE = "def quantify(iterable, pred):\n    return sum(map({}, iterable))\n"
TEST = """from shop.recipes import quantify

def test_custom_predicate():
    assert quantify([1, 2], lambda n: n > 1) == 1
"""


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md"])
def test_the_commands_lead_to_a_calibrated_subset_that_catches_a_mistake(project, page):
    files = {"shop/recipes.py": RECIPE.format("pred"), "tests/test_recipes.py": TEST, "conftest.py": ""}
    grow(project, 10, files | {".github/workflows/old.yml": ""})
    said = ""
    for command, shown in steps_of(page):
        if command is None or "after an edit" in command:
            project.write({"shop/recipes.py": RECIPE.format("bool")})
        # test_install.py runs the commands that install.
        if command is None or installs(command):
            continue
        done = project.shell(command, code=1 if "--confidence" in command else 0)
        said += done.stdout + done.stderr
        for start in re.findall(
            r"^ *(Trying|Wrote \S+|Recorded what|Verdict: \w+|[A-Z]\w+:|\| Confidence)", shown, re.MULTILINE
        ):
            assert start in done.stdout + done.stderr, command
    assert "90% confidence; calibrated on" in said and "FAILED tests/test_recipes.py::test_custom_predicate" in said


def test_the_readme_names_only_tasks_that_there_are(project):
    tasks = [command.split()[1] for command, _ in steps_of("README.md") if command.startswith("./dev ")]
    assert tasks and set(tasks) <= set(
        re.findall(r"^  (\w+)", project.call(ROOT / "dev", "--help").stdout, re.MULTILINE)
    )


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
