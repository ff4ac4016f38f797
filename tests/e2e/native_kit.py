"""What the tests of RSpec, Go, GoogleTest, CTest and the JVM share."""


from runner_samples import GRADLE, MVN, POM
from test_own_commands import set_up
from test_runner_options import go_file

NO_LEARNING = {"smart-tests.toml": 'learning_runs = "0%"\n'}
MAVEN_REPOSITORY = "cp -rL /usr/share/maven-repo ~/maven 2> /dev/null || true"
GRADLE_FILES = {
    "build.gradle": GRADLE,
    "settings.gradle": "",
    "gradle.properties": "org.gradle.daemon.idletimeout=20000",
}


def taken(project, name="ran"):
    """What the tests have noted in a file since the last time that this was asked, in their order."""
    file = project.root / name
    text = file.read_text() if file.exists() else ""
    file.unlink(missing_ok=True)
    return text


def reports(project):
    return project.exported()[-1]["smart_tests"]["reports"]


def loads(project):
    """The seconds of each load in the last run, by the name of its file, class or package."""
    found = [load for report in reports(project) for load in report.get("loads", [])]
    return {load["group"].rsplit("=", 1)[-1]: load["time"] / 1e6 for load in found}


def origin(project, key):
    return sum(report["origin"].get(key, 0) for report in reports(project)) / 1e6


def go_packages(**bodies):
    """Each package has the tests One and Two. The first notes the package's name, and the second its capitals."""
    files = {"go.mod": "module shop\n"} | NO_LEARNING
    for name, body in bodies.items():
        tests = {"TestOne": f'note("{name}"); {body}', "TestTwo": f'note("{name.upper()}")'}
        files[f"{name}/a_test.go"] = go_file(name, tests)
    return files


def go(project, options="", command="go test ./...", **more):
    done = project.shell(f"smart-tests run go-test {options} -- {command}", **more)
    done.ran = taken(project)
    return done


JVM_COMMANDS = {"maven": MVN, "gradle": "gradle --offline test"}


def set_up_jvm(project, profile, files):
    if profile == "maven":
        set_up(project, profile, files | {"pom.xml": POM}, MAVEN_REPOSITORY)
    else:
        set_up(project, profile, files | GRADLE_FILES)


# Each test notes its letter, and takes a while, so that a second start of the runner is worth its cost. It fails if
# $FAIL has its letter, and also the first time if $FLAKE has it.
