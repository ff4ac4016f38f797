"""A file that is longer than a worker's share is cut by case, in bins and in a queue."""

from collections import Counter

import pytest
from javascript_kit import set_up
from queue_kit import Worker, gate
from runner_kit import needs_all_runners

NAMES = ["adds", "adds (é) [1]", "adds more", "a|b $", "rounds", "sums"]
# Each case notes its name and its worker. The other file has a case of the same name, which no part may leave out.
SCRIPT = """{header}
const note = (name) => require('fs').appendFileSync('ran', `{file} ${{name}}\\t${{process.env.WORKER}}\\n`);
{describe}('cart', () => {{
  for (const name of {names}) test(name, async () => {{
    note(name);
    await new Promise((done) => setTimeout(done, {pause}));
    if (name === process.env.BREAK) throw new Error('broken');
  }});
}});
"""
SPEC = """{header}
RSpec.describe 'cart' do
  {names}.each do |name|
    it name do
      File.write('ran', "{file} #{{name}}\\t#{{ENV['WORKER']}}\\n", mode: 'a')
      sleep {pause} / 1000.0
      raise 'broken' if name == ENV['BREAK']
    end
  end
end
"""


class Runner:
    def __init__(self, profile, command, ending, text=SCRIPT, header="", describe="describe", in_order=""):
        self.profile, self.command, self.ending, self.in_order = profile, command, ending, in_order
        self.text = lambda file, names, pause, more="": text.format(
            header=header + more, describe=describe, file=file, names=names, pause=pause
        )

    def files(self, names, more=""):
        return {
            f"spec/slow{self.ending}": self.text("slow", names, 600, more),
            f"spec/quick{self.ending}": self.text("quick", NAMES, 0),
        }


PLAYWRIGHT = {"header": "const {test} = require('@playwright/test');", "describe": "test.describe"}
SERIAL = "test.describe.configure({mode: 'serial'});"
RSPEC = Runner("rspec", "rspec", "_spec.rb", SPEC, in_order="RSpec.describe('steps', order: :defined) {}")
JAVASCRIPT = [
    Runner("jest", "jest --runInBand", ".test.js", in_order="// smart-tests: in order"),
    Runner("jest", "jest --maxWorkers=2 --workerIdleMemoryLimit=1GB", ".test.js", in_order="// smart-tests: in order"),
    Runner("vitest", "vitest run --globals", ".test.js", in_order="describe.sequential.skip('steps', () => {});"),
    Runner("playwright", "playwright test", ".spec.js", **PLAYWRIGHT, in_order=SERIAL),
]


@pytest.fixture(
    params=[RSPEC, *(pytest.param(each, marks=needs_all_runners) for each in JAVASCRIPT)], ids=lambda each: each.command
)
def runner(request, project):
    set_up(project, request.param.files(NAMES))
    project.shell(f"smart-tests run {request.param.profile} -- {request.param.command}")
    (project.root / "ran").unlink()
    return request.param


def ran(project):
    return [line.split("\t") for line in (project.root / "ran").read_text().splitlines()]


def each_once(names):
    return Counter([f"slow {name}" for name in names] + [f"quick {name}" for name in NAMES])


def run_bins(project, runner, numbers=(1, 2, 3), **env):
    run = f"smart-tests run {runner.profile} --build b"
    snapshot = project.shell(f"{run} --print-input-snapshot-id -- {runner.command}").stdout.strip()
    command = f"{run} --input-snapshot-id {snapshot} --bin $WORKER/3 -- {runner.command}"
    return [project.shell(command, env=env | {"WORKER": str(number)}, code=None) for number in numbers]


def test_bins_run_each_case_once_also_a_new_one(project, runner):
    names = [*NAMES[2:], "is new"]
    project.commit(runner.files(names))
    bins = run_bins(project, runner, (1, 2))
    assert gate(project) == "incomplete"
    bins += run_bins(project, runner, (3,))
    assert [done.returncode for done in bins] == [0, 0, 0], bins
    assert Counter(case for case, _ in ran(project)) == each_once(names) and gate(project) == "passed"
    assert len({worker for case, worker in ran(project) if case.startswith("slow")}) > 1
    reports = [report for line in project.exported("--build", "b") for report in line["smart_tests"].get("reports", [])]
    statuses = [case[2] for report in reports for case in report["cases"] if "testcase=" in case[0]]
    assert statuses == ["P"] * (len(names) + len(NAMES))


def test_a_queue_runs_each_case_once_and_repeats_only_the_part_that_failed(project, runner):
    project.commit()
    options = {"profile": runner.profile, "command": ("--", *runner.command.split()), "SMART_TESTS_JOB": "test"}
    assert "smart-tests: in order" in Worker(project, "a", **options, SMART_TESTS_ATTEMPT="1", BREAK="sums").end(1)
    assert Counter(case for case, _ in ran(project)) == each_once(NAMES) and gate(project) == "failed"
    Worker(project, "again", **options, SMART_TESTS_ATTEMPT="2").end()
    again = [case for case, worker in ran(project) if worker == "again" and case.startswith("slow")]
    assert "slow sums" in again and len(again) < len(NAMES) and gate(project) == "passed"


def test_a_file_that_asks_to_run_in_order_stays_whole(project, runner):
    project.commit(runner.files(NAMES, "\n" + runner.in_order))
    bins = run_bins(project, runner)
    assert len({worker for case, worker in ran(project) if case.startswith("slow")}) == 1
    assert "(it asks to run in order)" in bins[0].stderr and gate(project) == "passed"


def test_the_traces_of_all_parts_count_for_the_file(project):
    helper = "def one\n  1\nend\n\ndef two\n  2\nend\n\ndef unused\n  3\nend\n"
    files = RSPEC.files(NAMES, "require './helper'")
    slow = "spec/slow_spec.rb"
    files[slow] = files[slow].replace(
        "      sleep", "      one if name == 'adds'\n      two if name == 'sums'\n      sleep"
    )
    set_up(project, files | {"helper.rb": helper, "smart-tests.toml": "traces = false"})
    project.shell("smart-tests run rspec -- rspec")
    project.commit({"smart-tests.toml": 'learning_runs = "0%"'})
    assert all("Recorded what" in done.stderr for done in run_bins(project, RSPEC))
    for number in "12":
        project.write({"helper.rb": helper.replace(number, "9")})
        done = project.shell("smart-tests run rspec --confidence 90% -- rspec")
        assert "by traces" in done.stderr.replace("the traces", "traces") and "1 of 2 tests" in done.stderr
        assert ran(project)[-1][0].startswith("slow")
