"""What tests print is stored without its secrets, and only where it helps."""

import pytest

# Made of parts, so that no scanner takes this file for a leak.
GITHUB = "ghp_" + "a1B2" * 9
FORMS = [GITHUB, "AKIA" + "A1" * 8, "glpat-" + "x9" * 10, "eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + ".c1d2"]


def report(*bodies):
    cases = "".join(f"<testcase file='a.py' name='t{n}'>{body}</testcase>" for n, body in enumerate(bodies))
    return f"<testsuite>{cases}</testsuite>"


def stored(project, *bodies, **options):
    project.record_report(project.start(), project.file(report(*bodies)), **options)
    return project.run("export").stdout


def test_known_forms_and_passwords_in_urls_are_masked(project):
    text = " ".join(FORMS) + " postgres://shop:hunter2@db/orders Authorization: Bearer abcdef123456"
    kept = stored(project, f"<failure>{text}</failure>")
    assert "*** *** *** *** postgres://shop:***@db/orders Authorization: Bearer ***" in kept


def test_variables_that_are_named_like_secrets_are_masked_even_when_shortened(project):
    env = {"DB_PASSWORD": "correct-horse-battery", "API_KEY": "true", "TOKEN_FILE": "/run/tokens", "CITY": "Amsterdam"}
    kept = stored(project, f"<failure>{' '.join(env.values())} 'correct-h...-battery'</failure>", env=env)
    assert "*** true /run/tokens Amsterdam '***...***'" in kept


@pytest.mark.parametrize(
    "setting, expected", [(None, ["broke"]), ("failures", ["broke"]), ("all", ["broke", "chatter"]), ("none", [])]
)
def test_whose_output_is_kept(project, setting, expected):
    project.commit({"smart-tests.toml": f'keep_output = "{setting}"' if setting else ""})
    kept = stored(project, "<failure>broke</failure>", "<system-out>chatter</system-out>")
    assert [word for word in ("broke", "chatter") if word in kept] == expected


def test_an_attachment_is_masked(project):
    log = project.file(f"{GITHUB} opensesame", ".log")
    project.run("record", "attachment", "--session", project.start(), log, env={"MY_SECRET": "opensesame"})
    assert "*** ***" in project.run("export").stdout


def test_the_server_masks_what_the_vendors_client_sends(project, serve):
    server = serve()
    project.env |= server.env
    event = {"testPath": [{"type": "file", "name": "a.py"}], "status": 0, "stderr": f"401 for {GITHUB}"}
    server.ok("POST", f"{project.start().strip()}/events", {"events": [event]})
    assert "401 for ***" in project.run("export").stdout


@pytest.mark.parametrize("setting, kept", [("", ["bad"]), ("all", ["bad", "good"]), ("none", [])])
def test_the_server_chooses_whose_output_it_keeps_for_the_vendors_client(project, serve, setting, kept):
    server = serve()
    server.stop()
    server.project.env["SMART_TESTS_KEEP_OUTPUT"] = setting
    server.start()
    project.env |= server.env
    events = [
        {"testPath": [{"type": "file", "name": f"{status}.py"}], "status": status, "stdout": f"printed {word}"}
        for status, word in enumerate(["bad", "good"])
    ]
    server.ok("POST", f"{project.start().strip()}/events", {"events": events})
    assert [word for word in ("bad", "good") if f"printed {word}" in project.run("export").stdout] == kept


def test_the_tests_do_not_get_our_token(project, serve):
    project.env |= serve().env
    project.commit({"test_a.py": "import os\ndef test_it(): assert 'SMART_TESTS_TOKEN' not in os.environ"})
    project.run("run", "pytest", "--build", "b", "--", "pytest")
    assert project.verdict("--build", "b")["verdict"] == "passed"
