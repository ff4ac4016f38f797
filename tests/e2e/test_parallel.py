import shutil

import pytest
from harness import Project


def flat(bins):
    return sorted(test for each in bins for test in each)


def test_workers_of_a_snapshot_agree_while_they_record(suite):
    session = suite.start()
    listing = "\n".join(suite.tests)
    snapshot = suite.file(
        suite.run("subset", "file", "--session", session, "--print-input-snapshot-id", stdin=listing).stdout
    )
    frozen = ("--input-snapshot-id", f"@{snapshot}", "--target", "50%")
    bins = []
    for number in range(1, 5):
        bins.append(suite.subset(session, *frozen, "--bin", f"{number}/4", stdin="", env={"CI": "true"})["tests"])
        suite.record(session, bins[-1], failed=bins[-1], seconds=30)
    assert sorted(len(each) for each in bins) == [2, 2, 3, 3]
    assert flat(bins) == sorted(suite.subset(session, *frozen)["tests"])
    assert suite.subset(suite.start(), *frozen, "--bin", "2/4")["tests"] == bins[1]


@pytest.mark.embedded
def test_four_workers_with_different_stores_leave_no_gap(suite):
    bins = []
    for number in range(1, 5):
        worker = suite.clone()
        for test in suite.tests[number - 1 :: 5][: number - 1]:
            worker.record(worker.start(), [test], failed=[test], seconds=10 * number)
        subset = worker.subset(worker.start(), "--target", "100%", "--bin", f"{number}/4", tests=suite.tests[::-1])
        assert "divided by test name" in subset["stderr"]
        bins.append(subset["tests"])
    assert flat(bins) == suite.tests


@pytest.mark.embedded
def test_a_planning_job_hands_out_its_store_and_a_collecting_job_merges_them(suite):
    session = suite.start(build="matrix")
    snapshot = suite.run(
        "subset", "file", "--session", session, "--print-input-snapshot-id", stdin="\n".join(suite.tests)
    ).stdout
    exports = []
    for number in range(1, 4):
        worker = suite.clone()
        shutil.copytree(suite.root / ".git/smart-tests", worker.root / ".git/smart-tests")
        tests = worker.subset(session, "--input-snapshot-id", snapshot, "--bin", f"{number}/3")["tests"]
        worker.record(session, tests, failed=suite.tests[:1])
        exports.append(suite.scratch / f"{number}.jsonl.gz")
        worker.run("export", "--build", "matrix", exports[-1])
    assert "20 new results" in suite.run("import", *exports).stderr
    assert "0 new results" in suite.run("import", *exports).stderr
    suite.commit()
    assert "this suite has 1" in suite.subset(suite.start())["fallback"]["reason"]


@pytest.mark.embedded
def test_ids_of_another_store_are_refused(suite):
    other = Project(suite.root.parent / "other").init()
    own, foreign = other.start(), suite.start()
    snapshot = suite.subset(foreign)["subset_id"]
    assert "not in this store" in other.refusal("subset", "file", "--session", foreign, stdin="a.py")
    assert "not in this store" in other.refusal("subset", "file", "--session", own, "--input-snapshot-id", snapshot)


def test_split_subset_uses_the_goal_of_its_subset(suite):
    session = suite.start()
    (name,) = suite.subset(session, "--target", "50%", "--split")["tests"]
    split = ("split-subset", "--subset-id", name)
    bins = [suite.run(*split, "--bin", f"{n}/2", "--rest", f"rest{n}", "file").stdout.split() for n in (1, 2)]
    rests = [(suite.root / f"rest{n}").read_text().split() for n in (1, 2)]
    assert [len(each) for each in bins + rests] == [5] * 4 and flat(bins + rests) == suite.tests
    suite.run(
        "record",
        "tests",
        "--subset-id",
        name,
        "file",
        suite.file("<testsuite><testcase file='a' name='b'/></testsuite>"),
    )
    assert suite.exported()[-1]["tests"] == [["a", None, "P"]]


def test_a_small_subset_grows_to_fill_the_bins(suite):
    session = suite.start()
    bins = [suite.subset(session, "--time", "1s", "--bin", f"{n}/3")["tests"] for n in (1, 2, 3)]
    assert [len(each) for each in bins] == [1, 1, 1] and len(set(flat(bins))) == 3


def test_an_empty_bin_is_announced(suite):
    empty = suite.subset(suite.start(), "--bin", "2/2", tests=suite.tests[:1])
    assert empty["tests"] == [] and "0 tests selected" in empty["stderr"]


def test_a_worker_excludes_the_other_workers_tests(suite):
    session = suite.start()
    arguments = (*suite.snapshot(session), "--target", "50%", "--bin", "1/2")
    own, excluded = suite.subset(session, *arguments), suite.subset(session, *arguments, "--output-exclusion-rules")
    assert len(own["tests"]) == 5 and flat([own["tests"], excluded["tests"]]) == suite.tests


def test_same_bin_files(suite):
    session, together = suite.start(), suite.tests[::4]
    frozen = suite.snapshot(session)
    group = suite.file("\r\n\r\n".join(f" ./{test}" for test in together))
    bins = [suite.subset(session, *frozen, "--bin", f"{n}/4", "--same-bin", group)["tests"] for n in range(1, 5)]
    assert together in map(sorted, bins) and flat(bins) == suite.tests
    twice = ("--bin", "1/2", "--same-bin", group, "--same-bin", suite.file(together[0]))
    assert "is also in" in suite.refusal("subset", "file", "--session", session, *twice, stdin="a.py")


@pytest.mark.embedded
def test_no_ci_worker_gets_only_files_without_tests(suite):
    listed = [*suite.tests[:6], "tests/__init__.py", "tests/conftest.py"]
    session = suite.start()
    bins = [suite.subset(session, "--bin", f"{n}/9", tests=listed, env={"CI": "true"})["tests"] for n in range(1, 10)]
    assert flat(bins) == sorted(listed) and all(set(each) & set(suite.tests) for each in bins if each)


def test_a_test_that_turns_critical_late_joins_its_group(suite):
    session = suite.start()

    def bins():
        options = ("--target", "40%", "--same-bin", group)
        return [suite.subset(session, *options, "--bin", f"{n}/4")["tests"] for n in (1, 2, 3, 4)]

    chosen = suite.subset(session, "--target", "40%")["tests"]
    late = sorted(set(suite.tests) - set(chosen))[:6]
    group = suite.file("\n".join([chosen[0], *late]), ".txt")
    before = bins()
    suite.run("tag", "add", "critical", *late)
    assert [set(part) for part in bins()] == [set(part + late * (chosen[0] in part)) for part in before]
