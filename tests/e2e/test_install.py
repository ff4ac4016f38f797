import hashlib
import re
import shutil

import pytest
import yaml
from harness import BINARY, ROOT
from manual import installs, steps_of

needs_release_build = pytest.mark.skipif(BINARY != ROOT / "build/smart-tests", reason="packages hold the release build")


def test_bash_completes_commands_options_and_nothing_else(project):
    def offered(*words):
        script = f"""source {ROOT}/packaging/completion.bash; COMP_WORDS=(smart-tests "$@"); COMP_CWORD=$#
            _smart_tests smart-tests "${{@: -1}}"; echo "${{COMPREPLY[*]}}" """
        return project.call("bash", "-c", script, "bash", *words).stdout.split()

    assert offered("re") == ["record", "report"] and offered("co") == ["compare"]
    assert offered("record", "tests", "--session", "s", "pl") == ["playwright"]
    assert offered("subset", "file", "--str") == ["--strategy"]
    assert offered("subset", "--session", "") == offered("run", "pytest", "--", "-") == []


def test_zsh_completes_too(project):
    script = f"""compadd() {{ shift; print $@ }}; words=(smart-tests tag ''); CURRENT=3
        f() {{ source {ROOT}/packaging/completion.zsh }}; f"""
    assert project.call("zsh", "-fc", script).stdout.split() == ["add", "remove", "list"]


@needs_release_build
def test_the_packages_and_the_action(project):
    project.call(ROOT / "packaging/package.sh")
    (deb,), (tarball,) = ((ROOT / "build/dist").glob(name) for name in ("*.deb", "*.tar.gz"))
    listing = project.call("dpkg-deb", "--contents", deb).stdout
    for name in ("bin/smart-tests", "man1/smart-tests.1.gz", "completions/smart-tests", "_smart-tests", ".service"):
        assert f"{name}\n" in listing
    assert {"git,", "libpq5,", "libxgboost0,"} < set(
        (project.call("dpkg-deb", "--field", deb, "Depends").stdout.strip() + ",").split()
    )

    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]
    env = {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(project.scratch), "PACKAGE": str(tarball), "SHA256": "0"}
    env |= {"GITHUB_PATH": str(project.file("")), "GITHUB_ENV": str(project.file(""))}
    assert "SHA-256" in project.shell(step["run"], env=env, code=1).stderr
    project.shell(step["run"], env=env | {"SHA256": hashlib.sha256(tarball.read_bytes()).hexdigest()})
    installed = shutil.which("smart-tests", path=open(env["GITHUB_PATH"]).read().strip())
    project.call("tar", "czf", "logs.tgz", "README")
    command = (installed, "record", "attachment", "--session", project.start(), "logs.tgz")
    loaded = project.call("bash", "-c", 'LD_DEBUG=files exec "$@"', "bash", *command).stderr
    assert f"calling init: {project.scratch}/smart-tests/bin/../lib/smart-tests/libarchive.so.13" in loaded

    needs = project.shell(
        f"readelf --version-info --wide {project.scratch}/smart-tests/{{bin,lib/smart-tests}}/*"
    ).stdout
    of_glibc = re.findall(r"File: (?:lib[cm]\.so|libresolv|ld-linux).*((?:\n.*Name: .*)+)", needs)
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", "".join(of_glibc))) == 34

    steps = [command for page in ("README.md", "docs/getting-started.md") for command, _ in steps_of(page)]
    script = [
        command.replace("sudo apt", "apt --simulate")
        for command in steps
        if installs(command) and "./dev" not in command
    ]
    done = project.shell("\n".join([*script, "command -v smart-tests", "smart-tests --version"]), cwd=ROOT)
    assert "Inst smart-tests" in done.stdout and f"{project.scratch}/.local/bin/smart-tests" in done.stdout
