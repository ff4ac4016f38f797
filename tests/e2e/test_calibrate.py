"""`calibrate` with real pytest: from a history to a promise, and what may count as a break."""

import json
import shlex
import signal
import subprocess

import pytest
from harness import BINARY, Project
from rehearsed_project import NAMES, PYTEST, SOURCE, calibrate, faults_of, grow, model_of, outcomes, priced
from runner_kit import needs_all_runners
from servers import wait_until

PAST = ("--faults", "without-tests")
NO_LEARNING_RUNS = {"smart-tests.toml": 'learning_runs = "0%"\n'}


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("calibrated") / "repo").init()
    grow(project, 10, NO_LEARNING_RUNS)
    project.run("run", "pytest", *PYTEST)
    project.calibration = calibrate(project, *PAST)
    return project


@pytest.fixture
def team(project, calibrated):
    """Another checkout and store, which has got the rehearsals through an export."""
    project.git("fetch", "--quiet", calibrated.root, "main")
    project.git("reset", "--quiet", "--hard", "FETCH_HEAD")
    project.run("import", "-", stdin=calibrated.run("export").stdout)
    return project


def propose(project, files, *options):
    """Gives the summary of `subset` for a pull request."""
    project.git("checkout", "--quiet", "-B", "topic", "main")
    project.commit(files)
    tests = [f"tests/test_{name}.py::test_price" for name in NAMES]
    return project.subset(project.start(suite="pytest"), *options, tests=tests, profile="pytest")


def test_it_ends_with_a_table_and_a_line_that_catches_a_mistake(calibrated, team):
    shown = calibrated.calibration.stdout
    assert "Of 10 rehearsed faults" in shown and "| 90%        | 10 rehearsed faults" in shown
    assert "too few faults: it needs 19" in shown and "The seconds are from a run with tracing" in shown
    assert "broke tests/test_jam.py::test_price" in calibrated.calibration.stderr
    team.git("checkout", "--quiet", "-b", "topic")
    team.commit({"shop/figs.py": SOURCE.format(factor=7)})
    done = team.call(*shlex.split(shown.splitlines()[-1]), code=1)
    assert "calibrated on 10 rehearsed faults, not on real breaks" in done.stderr
    assert "1 of 10 tests" in done.stderr and "FAILED tests/test_figs.py" in done.stdout


def test_faults_are_no_builds_and_no_failures(calibrated):
    model = model_of(calibrated)
    assert (model["builds"], model["failing_runs"], model["breaks"]) == (1, 0, 0)
    assert model["rehearsals"]["breaking"] == {"without-tests": 10, "undone": 0, "part": 0, "mutation": 0}
    assert "untrained: needs 9 more breaks" in calibrated.run("inspect", "model").stdout
    assert "of real builds alone" in calibrated.run("evaluate").stdout


@pytest.mark.parametrize("mode", ["embedded", "sqlite", "postgresql"])
def test_the_team_gets_the_cut_through_the_store(team):
    subset = propose(team, {"shop/jam.py": SOURCE.format(factor=7)})
    assert (subset["basis"], subset["tests"]) == ("rehearsal", ["tests/test_jam.py::test_price"])
    assert model_of(team)["rehearsals"]["confidence"][1]["faults"] == 10


def test_what_the_faults_say_nothing_of_is_not_cut_by_them(team):
    edit = {"shop/jam.py": SOURCE.format(factor=7)}
    assert propose(team, edit, "--confidence", "95%")["basis"] == "traces"
    assert propose(team, edit, "--confidence", "99%")["basis"] == "untrained"
    assert propose(team, {"shop/rates.csv": "1"})["basis"] == "run-all-path"


def test_a_pipeline_without_traces_has_a_cut_of_its_own(team):
    team.commit({"smart-tests.toml": 'learning_runs = "0%"\ntraces = false\n'})
    subset = propose(team, {"shop/jam.py": SOURCE.format(factor=7)})
    assert subset["basis"] == "rehearsal" and "tests/test_jam.py::test_price" in subset["tests"]
    assert len(subset["tests"]) < len(NAMES)
    assert propose(team, {"shop/rates.csv": "1"})["basis"] == "run-all-path"
    assert propose(team, {"README.md": "More"})["basis"] == "rehearsal"


@pytest.mark.parametrize("traces", ["true", "false"])
def test_the_cut_takes_the_tests_that_a_path_rule_names(team, traces):
    rule = '[paths]\n"*.csv" = ["tests/test_dates.py", "tests/test_ice.py"]\n'
    team.commit({"smart-tests.toml": f'learning_runs = "0%"\ntraces = {traces}\n{rule}'})
    subset = propose(team, {"shop/rates.csv": "1", "shop/jam.py": SOURCE.format(factor=7)})
    assert subset["basis"] == "rehearsal"
    assert {f"tests/test_{name}.py::test_price" for name in ("dates", "ice", "jam")} <= set(subset["tests"])


def test_a_real_miss_widens_the_cut(team):
    before = model_of(team)["rehearsals"]["confidence"][1]
    team.git("checkout", "--quiet", "-b", "far-off")
    team.commit({"shop/jam.py": SOURCE.format(factor=2) + "\ndef unused(): pass\n"})
    plugin = "def pytest_runtest_call(item): assert 'apple' not in item.nodeid\n"
    environment = {"PYTHONPATH": str(team.scratch), "PYTEST_PLUGINS": team.file(plugin, ".py").stem}
    team.run("run", "pytest", *PYTEST, env=environment, code=1)
    after = model_of(team)["rehearsals"]["confidence"][1]
    assert (before["real_breaks"], after["real_breaks"], after["real_misses"]) == (0, 1, 1)
    explanation = propose(team, {"shop/jam.py": SOURCE.format(factor=7)})["explanation"]
    assert explanation.endswith("it has caught 0 of 1 real break, and was widened")


@pytest.mark.parametrize("days, basis, advice", [(100, "rehearsal", "wider margin"), (200, "traces", "no longer used")])
def test_rehearsals_age(project, calibrated, days, basis, advice):
    project.git("fetch", "--quiet", calibrated.root, "main")
    project.git("reset", "--quiet", "--hard", "FETCH_HEAD")
    lines = calibrated.exported()
    lines[0]["smart_tests"]["calibrations"][0]["sketch"]["time"] -= days * 86_400_000
    project.run("import", "-", stdin="".join(json.dumps(line) + "\n" for line in lines))
    assert advice in project.run("doctor", code=1).stdout and "No problems" in calibrated.run("doctor").stdout
    assert propose(project, {"shop/jam.py": SOURCE.format(factor=7)})["basis"] == basis


def test_a_damaged_calibration_is_refused(project, calibrated):
    line = calibrated.exported()[0]
    line["smart_tests"]["calibrations"][0]["faults"][0]["traced"]["failures"][0]["lift"] = 1e30
    assert "is damaged" in project.refusal("import", "-", stdin=json.dumps(line))


def test_the_dashboard_keeps_faults_apart_from_breaks(calibrated, project, serve, browser):
    server = serve()
    project.run("import", "-", stdin=calibrated.run("export").stdout, env=server.env)
    browser.sign_in(server.url, server.key)
    assert browser.rows("promises")[1][2:] == ["0 of 0", "0 of 9 breaks"]
    assert browser.rows("rehearsals")[1][:2] == ["90%", "10 rehearsed faults"]


@pytest.mark.parametrize("mode", ["sqlite"])
def test_a_thin_history_gets_mutations_and_says_so(project):
    project.commit({"shop/__init__.py": ""} | priced("apple", 1) | priced("bread", 1))
    project.commit({"shop/ice.py": "def cold(t): return t < 0\n", "tests/test_ice.py": ICE})
    done = calibrate(project)
    assert "mutations are added" in done.stderr and "too few for a promise" in done.stdout
    assert "3 broke a test: 3 mutations" in done.stdout
    assert {fault["kind"] for fault in faults_of(project) if fault["outcome"] == "broke"} == {"mutation"}


ICE = "from shop.ice import cold\ndef test_cold(): assert cold(-1)\n"
TWO_PARTS = "def low(): return {}\n" + "\n" * 9 + "def high(): return {}\n"
BOTH = "import pair\ndef test_low(): assert pair.low() == 2\ndef test_high(): assert pair.high() == 2\n"


@pytest.mark.parametrize("kind, failures", [("undone", 2), ("part", 1)])
def test_a_commit_can_be_undone_whole_or_in_part(project, kind, failures):
    project.commit({"pair.py": TWO_PARTS.format(1, 1)})
    project.commit({"pair.py": TWO_PARTS.format(2, 2), "test_pair.py": BOTH})
    calibrate(project, "--faults", kind)
    assert [len(fault["traced"]["failures"]) for fault in faults_of(project)] == [failures]


def test_only_clean_failures_count(project):
    counter = project.file("", ".count")
    flaky = f"""import shop.bread
def test_price():
    with open({str(counter)!r}, "a") as file:
        assert shop.bread.price(2) == 3 or file.tell() > 0 or not file.write("failed once")
"""
    grow(project, 0, {"tests/test_bread.py": flaky})
    project.commit(priced("apple", 2))
    project.commit(priced("bread", 2))
    project.commit({"tests/test_cheese.py": "def test_price(): assert False\n"})
    project.commit(priced("cheese", 2))
    project.commit({"tests/test_dates.py": "from shop.dates import price\ndef test_price(): assert price(0)\n"})
    project.commit({"shop/dates.py": "", "tests/test_dates.py": "def test_price(): pass\n"})
    project.commit({"shop/eggs.py": "def price(count): return 3\n", "tests/test_eggs.py": "def test_price(): pass\n"})
    calibrate(project, *PAST)
    assert outcomes(project) == ["broke", "unreliable", "unreliable", "unloadable", "harmless"]


def test_a_failure_that_traces_cannot_foresee_is_found(project):
    reader = "import base64\ndef test_far(): assert b'<' in base64.b64decode(open('ignored/copy').read())\n"
    project.commit({".gitignore": "ignored/\n", "ice.py": "def cold(t): return t < 0\n", "test_far.py": reader})
    project.commit({"test_near.py": "import ice\ndef test_near(): ice.cold(1)\n"})
    calibrate(project, "--faults", "mutation", "--setup", "mkdir -p ignored && base64 ice.py >ignored/copy")
    assert "broke" in outcomes(project)


@needs_all_runners
def test_a_package_that_does_not_build_is_named_and_not_held_against_the_faults(project):
    tests = 'package shop\nimport "testing"\nfunc TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {}\n'
    project.commit({"go.mod": "module example.com/m\n", "old/old_test.go": "package old\nvar a = missing\n"})
    project.commit({"shop/shop.go": "package shop\n", "shop/shop_test.go": tests})
    refusal = calibrate(project, profile="go-test", command=("--", "go", "test", "./..."), code=1).stderr
    assert "some tests do not build or load" in refusal and "undefined: missing" in refusal


def test_a_full_run_that_ends_early_is_no_baseline(project):
    grow(project, 1, {"tests/test_fatal.py": "import os\ndef test_exit(): os._exit(3)\n"})
    assert "stops before it has run all tests" in project.refusal("calibrate", "pytest", *PYTEST)


def grow_with_a_hang(project, seconds):
    grow(project, 1)
    endless = f"import subprocess\ndef price(count): subprocess.run(['sleep', '{seconds}'])\n"
    project.commit({"shop/bread.py": endless, "tests/test_bread.py": "def test_price(): pass\n"})
    project.commit(priced("cheese", 2))


def is_sleeping(seconds):
    return subprocess.run(["pgrep", "-f", f"^sleep {seconds}$"], capture_output=True).returncode == 0


def test_a_fault_that_hangs_is_ended(project):
    grow_with_a_hang(project, 987001)
    assert "did not finish, and was ended" in calibrate(project, *PAST).stderr
    assert outcomes(project) == ["broke", "hung", "broke"] and not is_sleeping(987001)


def files_of(project):
    paths = (path for path in project.root.rglob("*") if path.is_file() and "smart-tests" not in path.parts)
    return {path: path.read_bytes() for path in paths}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_it_leaves_nothing_behind_and_it_resumes(project, stop):
    seconds = 987000 + stop
    grow_with_a_hang(project, seconds)
    project.write({"shop/apple.py": "unsaved = True\n", "tests/test_new.py": "import missing\n", "ignored/data": "1"})
    before = files_of(project)
    temporary = project.scratch / "tmp"
    temporary.mkdir()
    command = [BINARY, "calibrate", "pytest", *PAST, *PYTEST]
    with subprocess.Popen(command, cwd=project.root, env=project.env | {"TMPDIR": str(temporary)}) as process:
        wait_until(lambda: is_sleeping(seconds))
        process.send_signal(stop)
    wait_until(lambda: not is_sleeping(seconds) and not any(temporary.iterdir()))
    assert process.returncode in (128 + stop, -stop) and files_of(project) == before
    assert outcomes(project) == ["broke"]
    project.git("reset", "--quiet", "--hard", "HEAD~2")
    project.commit(priced("dates", 2))
    assert "Adding to 1 fault" in calibrate(project, *PAST).stderr
    assert outcomes(project) == ["broke", "broke"]


def test_the_copy_has_what_tests_need_and_takes_their_writes(project):
    needy = (
        "def test_data():\n    assert open('ignored/link/data').read() == '1'\n    open('ignored/link/cache', 'w')\n"
    )
    grow(project, 1, {"tests/test_needy.py": needy})
    project.write({"ignored/real/data": "1"})
    (project.root / "ignored/link").symlink_to(project.root / "ignored/real")
    before = files_of(project)
    command = (*PYTEST, "--maxfail=9", f"--junitxml={project.root}/report.xml", project.root / "tests")
    calibrate(project, *PAST, command=command)
    assert outcomes(project) == ["broke"] and files_of(project) == before


def test_an_editable_install_does_not_hide_the_faults(project):
    grow(project, 1, {"pyproject.toml": ""}, folder="src/")
    site = project.call("python3", "-m", "site", "--user-site").stdout.strip()
    project.write({f"{site}/shop.pth": f"{project.root}/src\n"})
    calibrate(project, *PAST)
    assert outcomes(project) == ["broke"]


def test_an_install_reaches_only_the_copy_of_an_environment(project):
    grow(project, 1)
    project.shell("python3 -m venv --without-pip --system-site-packages ignored/venv")
    installer = f"#!{project.root}/ignored/venv/bin/python\nimport sys\nopen(sys.prefix + '/installed', 'w')\n"
    project.write({"ignored/venv/bin/pip": installer})
    (project.root / "ignored/venv/bin/pip").chmod(0o555)
    before = files_of(project)
    calibrate(project, *PAST, "--setup", "ignored/venv/bin/pip install -e . && test -e ignored/venv/installed")
    assert outcomes(project) == ["broke"] and files_of(project) == before
    for setup in ["pip install -e .", "true && /usr/bin/python3 -m pip install .", "python setup.py develop"]:
        assert "outside the scratch copy" in project.refusal("calibrate", "pytest", "--setup", setup, *PYTEST)


def test_a_key_that_only_reads_is_refused_before_anything_runs(project, serve):
    grow(project, 1)
    server = serve()
    reader = server.env | {"SMART_TESTS_TOKEN": server.token("acme/ws", "--scope", "read")}
    refusal = calibrate(project, env=reader, code=1).stderr
    assert "write" in refusal and "Running all tests" not in refusal


def test_the_control_finds_a_stale_build(project):
    grow(project, 1, {"pytest.ini": "[pytest]\npythonpath = ignored\n"}, folder="src/")
    build = "rm -rf ignored && cp -r src ignored"
    project.shell(build)
    assert "installed or stale build" in project.refusal("calibrate", "pytest", *PYTEST)
    calibrate(project, *PAST, "--setup", build)
    assert outcomes(project) == ["broke"]


def test_it_names_what_keeps_it_from_starting(project):
    assert "no source code" in project.refusal("calibrate", "pytest", *PYTEST)
    grow(project, 1)
    assert "name the command" in project.refusal("calibrate", "pytest")
    assert "--faults" in project.refusal("calibrate", "pytest", "--faults", "all", *PYTEST)
    assert "--setup command fails" in project.refusal("calibrate", "pytest", "--setup", "false", *PYTEST)
    assert "no room" in project.refusal("calibrate", "pytest", "--time", "1s", "--setup", "sleep 987", *PYTEST)
    assert "Would start with 1 commit" in calibrate(project, "--dry-run", command=("--", "false")).stderr


CMAKE = """cmake_minimum_required(VERSION 3.20)
project(shop C)
enable_testing()
add_executable(price price.c tests/price_test.c)
add_test(NAME checkout COMMAND price)
"""


def test_a_cmake_build_is_made_anew_in_the_copy(project):
    def priced_at(number):
        test = f"int price(void);\nint main(void) {{ return price() != {number}; }}\n"
        return {"price.c": f"int price(void) {{ return {number}; }}\n", "tests/price_test.c": test}

    project.commit({"CMakeLists.txt": CMAKE, ".gitignore": "build/\n"} | priced_at(1))
    project.commit(priced_at(2))
    build = "cmake -B build && cmake --build build"
    project.shell(build)
    before = files_of(project)
    calibrate(project, *PAST, "--setup", build, profile="ctest", command=("--", "ctest", "--test-dir", "build"))
    assert outcomes(project) == ["broke"] and files_of(project) == before
