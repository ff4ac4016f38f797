"""How `run` starts RSpec, and what it learns of its costs."""

import json

import pytest
from native_kit import NO_LEARNING, loads, origin, reports, taken
from test_own_commands import results, set_up


def spec(name, body="", tags=""):
    note = f"File.write('%s', '{name}', mode: 'a')"
    text = f"{note % 'loaded'}\nRSpec.describe('{name}'{tags}) {{ it('works') {{ {note % 'ran'}; {body} }} }}\n"
    return {f"spec/{name}_spec.rb": text}


def rspec(project, options="", command="rspec", **more):
    done = project.shell(f"smart-tests run rspec {options} -- {command}", **more)
    done.loaded, done.ran = taken(project, "loaded"), taken(project)
    return done


def test_rspec_starts_once_and_loads_only_the_selected_files(project):
    helper = {".rspec": "-r helper", "spec/helper.rb": "File.write('loaded', '+', mode: 'a')"}
    set_up(project, "rspec", spec("a") | spec("b") | spec("c") | helper | NO_LEARNING)
    # Nothing is known of the files yet, so they are all loaded.
    done = rspec(project, "--test spec/b_spec.rb")
    assert (done.loaded, done.ran) == ("+abc", "b")
    project.commit(spec("d"))
    done = rspec(project, "--test spec/b_spec.rb --test spec/d_spec.rb")
    assert (done.loaded, done.ran) == ("+bd", "bd")
    done = rspec(project)
    assert (done.loaded, done.ran) == ("+abcd", "abcd")


def test_rspec_loads_the_files_that_define_something_for_others(project):
    files = spec("a") | spec("b", "Kit::RATE") | spec("c")
    files["spec/a_spec.rb"] += "module Kit; RATE = 1; end\n"
    set_up(project, "rspec", files | NO_LEARNING)
    rspec(project)
    done = rspec(project, "--test spec/b_spec.rb")
    assert (done.loaded, done.ran) == ("ab", "b")


def test_the_rspec_plugin_loads_no_library_and_keeps_any_name(project):
    name = 'a "b" \\ \t é'
    set_up(project, "rspec", {"spec/a_spec.rb": f"RSpec.describe('a') {{ it('{name}') {{ [].to_json }} }}"})
    assert "to_json" in rspec(project, code=1).stdout
    assert json.dumps(name)[1:-1] in json.dumps(reports(project))


FLAKE = "it('%s') { seen = File.exist?('%s'); File.write('%s', ''); raise unless seen }"


def test_a_retry_takes_the_files_that_rspecs_own_fail_fast_has_cut_short(project):
    order = "RSpec.configure { |it| it.register_ordering(:global) { |all| all.sort_by(&:description) } }"
    files = {".rspec": "-r helper", "spec/helper.rb": order}
    files["spec/a_spec.rb"] = "RSpec.describe('1') { it('a') {} }; RSpec.describe('3') { it('broken') { raise } }"
    files["spec/b_spec.rb"] = "RSpec.describe('2') { %s }" % (FLAKE % (("x",) * 3))
    set_up(project, "rspec", files)
    assert "3 broken" in rspec(project, "--retries 1", "rspec --fail-fast", code=1).stdout


def test_under_fail_fast_each_example_has_its_retries_but_none_has_them_for_ever(project):
    both = "; ".join(FLAKE % ((name,) * 3) for name in "xy")
    set_up(project, "rspec", {"spec/a_spec.rb": f"RSpec.describe('a') {{ {both} }}"})
    rspec(project, "--fail-fast --retries 1")
    project.commit({"spec/a_spec.rb": "RSpec.describe('a') { it(rand.to_s) { raise } }"})
    assert rspec(project, "--fail-fast --retries 1", code=1).stderr.count("Retry 1 of 1") == 10


def test_rspec_only_lists_for_a_dry_run_a_snapshot_and_an_empty_bin(project):
    helper = {
        ".rspec": "-r helper -f j -o own.json",
        "spec/helper.rb": "puts 'noise'; at_exit { exit 2 if ENV['LOW'] }",
    }
    set_up(project, "rspec", spec("a") | helper)
    rspec(project)
    report = (project.root / "own.json").read_text()
    done = rspec(project, "--print-input-snapshot-id", env={"LOW": "1"})
    assert done.stdout.strip().isdigit() and done.ran == ""
    project.shell("smart-tests --dry-run run rspec -- rspec")
    assert taken(project) == "" and (project.root / "own.json").read_text() == report
    done = rspec(project, "--bin 99/99")
    assert done.ran == "" and not (project.root / "own.json").exists()


def test_rspec_files_without_examples_are_not_required_and_never_lost(project):
    shared = "RSpec.shared_examples('more') { %s }"
    files = spec("a") | spec("b") | spec("slow", tags=", :slow") | NO_LEARNING
    files |= {"spec/m_spec.rb": "RSpec.describe('m') { include_examples 'more' }", "spec/helper.rb": shared % ""}
    set_up(project, "rspec", files | {".rspec": "-r helper --tag ~slow"})
    assert "2 of 2 tests" in rspec(project).stderr
    assert "1 of 2 tests" in rspec(project, "--test spec/a_spec.rb").stderr
    project.commit({"spec/helper.rb": shared % "it { File.write('ran', 'm', mode: 'a') }"})
    assert rspec(project, "--test spec/a_spec.rb").ran == "am"
    done = rspec(project, "--test spec/a_spec.rb")
    assert done.ran == "a" and "1 of 3 tests" in done.stderr
    project.commit(spec("b", tags=", :slow"))
    assert rspec(project, "--test spec/a_spec.rb --test spec/b_spec.rb").ran == "a"
    assert results(project) == {"spec/a_spec.rb": "P", "spec/b_spec.rb": "S"}
    project.commit(spec("slow"))
    assert rspec(project, "--test spec/slow_spec.rb").ran == "slow"


@pytest.mark.parametrize("name", ["spec/a_spec.rb", "spec/a_spec.rb::a works", "spec/*_spec.rb::a w*", "*a works"])
def test_rspec_keeps_a_quarantine_when_it_lists_without_loading(project, name):
    set_up(project, "rspec", spec("a", "raise if ENV['FLAKY']") | spec("b") | spec("c") | NO_LEARNING)
    rspec(project)
    project.run("quarantine", "add", name, "--reason", "flaky")
    done = rspec(project, "--fail-fast --test spec/a_spec.rb --test spec/b_spec.rb", env={"FLAKY": "1"})
    assert sorted(done.ran) == ["a", "b"] and "is in quarantine" in done.stderr


def test_rspec_times_loading_and_hooks_but_charges_no_file_with_the_helper(project):
    files = {f"spec/{n}_spec.rb": f"require 'helper'\nRSpec.describe('{n}') {{ it {{}} }}" for n in "ade"}
    files["spec/b_spec.rb"] = "sleep 0.4\nRSpec.describe('b') { it {} }"
    files["spec/c_spec.rb"] = "RSpec.describe('c') { context { before(:context) { sleep 0.4 }; it { sleep 3 } } }"
    set_up(project, "rspec", files | {"spec/helper.rb": "sleep 3"})
    rspec(project)
    found = loads(project)
    assert found["spec/a_spec.rb"] < 3 and found["spec/b_spec.rb"] >= 0.4 and 0.4 <= found["spec/c_spec.rb"] < 3
    assert 3.8 <= origin(project, "busy") < 6.8
