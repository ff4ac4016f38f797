def test_a_change_in_a_deployed_service_is_the_change_of_the_build_that_includes_it(suite):
    service = suite.clone()
    home = {"SMART_TESTS_HOME": str(suite.root / ".git/smart-tests")}

    def deploy(build, files):
        service.commit(files)
        service.run("record", "build", "--build", build, "--branch", "release", env=suite.env | home)
        suite.run("record", "deployment", "--build", build, "--environment", "stg", "--service", "pay")
        return suite.start(build_options=("--include-environment", "stg"))

    suite.record(deploy("pay1", {"pay/card.py": "1"}), suite.tests)
    subset = suite.subset(deploy("pay2", {"pay/hx.py": "2"}), "--target", "5%")
    assert subset["change"]["known"] and subset["tests"] == ["tests/test_hx.py"]
    assert suite.exported()[-1]["smart_tests"]["build"]["components"] == [{"name": "pay", "build": "pay2"}]


def test_aliases_and_components_must_name_builds(project):
    project.start(build="lib1")
    project.run("update", "alias", "--alias", "stable", "--build", "lib1")
    project.run("record", "build", "--build", "app", "--component", "lib=stable")
    assert "'nope' is not in this store" in project.refusal("update", "alias", "--alias", "a", "--build", "nope")
    assert "'nope'" in project.refusal("record", "build", "--build", "app2", "--component", "lib=nope")
