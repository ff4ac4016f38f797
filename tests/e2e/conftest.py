import pytest
from browser import Browser
from harness import Project
from servers import Postgres, Server

# These run three times: on the embedded store, and through a server on each database.
IN_EVERY_MODE = (
    "test_subset",
    "test_parallel",
    "test_queries",
    "test_steering",
    "test_components",
    "test_doctor",
    "test_gate",
    "test_launchable",
    "test_build_report",
    "test_retries",
)


def pytest_generate_tests(metafunc):
    if metafunc.module.__name__ in IN_EVERY_MODE and not metafunc.definition.get_closest_marker("embedded"):
        metafunc.parametrize("mode", ["embedded", "sqlite", "postgresql"])


@pytest.fixture
def mode():
    return "embedded"


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    # A page that updates itself would go on asking the last test's server, and log that as an error.
    chromium.driver.get("about:blank")
    chromium.driver.get_log("browser")
    return chromium


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.remove()


@pytest.fixture
def new_database(request, tmp_path):
    def make(kind):
        return request.getfixturevalue("postgres").new_database() if kind == "postgresql" else tmp_path / "team.sqlite3"

    return make


@pytest.fixture
def serve(tmp_path):
    """Starts a server, which must stop cleanly at the end."""
    host = Project(tmp_path / "host")
    host.root.mkdir()
    servers = []

    def start(database=tmp_path / "team.sqlite3", *options, env=None):
        servers.append(Server(host, database, *options, env=env))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def project(tmp_path, mode, serve, new_database):
    """An empty repository with one commit on main."""
    made = Project(tmp_path / "repo").init()
    if mode != "embedded":
        made.server = serve(new_database(mode))
        made.env |= made.server.env
    return made


@pytest.fixture
def suite(project):
    """Twenty test files of a second each, with one green full run."""
    project.tests = [f"tests/test_{chr(ord('a') + n)}x.py" for n in range(20)]
    project.commit(dict.fromkeys(project.tests, "def test_it(): pass\n"))
    project.record(project.start(), project.tests)
    project.commit()
    return project


@pytest.fixture(params=["sqlite", "postgresql"])
def team(request, project, serve, new_database):
    """A server on each database, whose client the project is."""
    server = serve(new_database(request.param))
    project.env |= server.env
    return server
