"""The standard pipeline, as typed, on the tests of Debian's python3-toolz."""

import shutil
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import toolz


PIPELINE = """
smart-tests verify || true
smart-tests record build --build ci-123 --branch main
smart-tests record session --test-suite unit --build ci-123 > session.txt
find tests -name '{pattern}' | sort > all-tests.txt
smart-tests subset file {goal} --session @session.txt < all-tests.txt > subset.txt
pytest $(cat subset.txt) --junitxml=test-results/junit.xml || true
smart-tests record tests file --session @session.txt test-results/junit.xml
"""


def cases_that_ran(report):
    return [(case.get("classname"), case.get("name")) for case in ElementTree.parse(report).iter("testcase")]


def play(project, goal="--confidence 90%", pattern="test_*.py"):
    done = project.shell(PIPELINE.format(goal=goal, pattern=pattern))
    assert "warning" not in done.stderr
    return (project.root / "subset.txt").read_text().split(), done.stderr


def with_toolz_tests(project):
    shutil.copytree(Path(toolz.__file__).parent / "tests", project.root / "tests", ignore=lambda *_: ["__pycache__"])
    project.git("add", "tests")
    project.commit()
    return sorted(str(path.relative_to(project.root)) for path in project.root.glob("tests/test_*.py"))


def test_every_result_meets_its_candidate_and_a_budget_finds_the_broken_test(project):
    files = with_toolz_tests(project)
    for _ in range(3):
        subset, stderr = play(project)
        assert sorted(subset) == files and "untrained" in stderr
        project.commit()
    assert [sorted(name for name, _, _ in line["tests"]) for line in project.exported()] == [files] * 3

    broken = "tests/test_utils.py"
    project.commit({broken: (project.root / broken).read_text() + "\n\ndef test_broken():\n    assert False\n"})
    subset, stderr = play(project, "--target 20%")
    assert subset[0] == broken and len(subset) < len(files)
    assert ("tests.test_utils", "test_broken") in cases_that_ran(project.root / "test-results/junit.xml")
    assert "1 failed" in stderr


def test_support_files_in_the_list_do_no_harm(project):
    project.commit({"tests/__init__.py": "", "tests/conftest.py": "", "tests/helpers.py": ""})
    project.commit({f"tests/test_{name}.py": "def test_it(): pass" for name in "abcde"})
    play(project, pattern="*.py")
    project.commit()
    subset, _ = play(project, "--target 50%", pattern="*.py")
    assert subset and all(name.startswith("tests/test_") for name in subset)
    assert len(cases_that_ran(project.root / "test-results/junit.xml")) == len(subset)


def test_a_runner_rooted_in_a_subfolder_needs_no_subset_call(project):
    project.commit({f"{part}/tests/test_a.py": "class TestA:\n  def test_it(self): pass" for part in ("api", "web")})
    session = project.start()
    project.shell("pytest --junitxml=junit.xml", cwd="web")
    assert project.record_report(session, "junit.xml", cwd="web")["unmatched"] == 0
    assert [test[0] for test in project.exported()[0]["tests"]] == ["web/tests/test_a.py"]


def test_nightly_shards_alone_end_the_untrained_state(suite):
    suite.write({"smart-tests.toml": 'learning_runs = "0%"'})

    def nightly(shards, broken):
        suite.commit({broken: "def test_it(): assert False"})
        for shard in shards:
            suite.record(suite.start(build=f"nightly-{broken[-5:-3]}"), suite.tests[shard::4], failed=[broken])
        suite.commit()
        return suite.subset(suite.start(), "--confidence", "90%")

    for night in range(8):
        assert nightly([2, 0, 3, 1], suite.tests[night])["basis"] == "untrained"
    assert "this suite has 8" in nightly([0, 1, 2], suite.tests[8])["fallback"]["reason"]
    trained = nightly([3, 2, 1, 0], suite.tests[9])
    assert trained["basis"] == "goal" and suite.tests[9] in trained["tests"] and len(trained["tests"]) < 20


def test_an_ambiguous_class_name_means_the_file_that_was_handed_out(project):
    project.tests = ["svc/tests/test_api.py", "tests/test_api.py"]
    project.commit(dict.fromkeys(project.tests, "def test_it(): pass") | {"svc/pytest.ini": ""})
    for number in (1, 2):
        session = project.start()
        handed = project.subset(session, *project.snapshot(session), "--bin", f"{number}/2")["tests"]
        project.call("pytest", *handed, "--junitxml=junit.xml")
        project.record_report(session, "junit.xml")
        assert [test[0] for test in project.exported()[-1]["tests"]] == handed
