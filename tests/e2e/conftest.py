import pytest
from harness import Project


@pytest.fixture
def project(tmp_path):
    """An empty repository with one commit on main."""
    made = Project(tmp_path / "repo")
    made.init()
    return made


@pytest.fixture
def suite(project):
    """Twenty test files of a second each, with one green full run."""
    project.tests = [f"tests/test_{chr(ord('a') + n)}x.py" for n in range(20)]
    project.commit(dict.fromkeys(project.tests, "def test_it(): pass\n"))
    project.record(project.start(), project.tests)
    project.commit()
    return project
