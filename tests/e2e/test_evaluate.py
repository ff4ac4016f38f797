import json
import random
import sys

from harness import BINARY, SHARED, junit, needs_reference_data


def generated_history(builds=60):
    draw = random.Random(1)
    tests = [f"tests/test_{name}.py" for name in "cart tax user mail stock price login search".split()]
    lines = []
    for number in range(builds):
        touched = draw.choice(tests)
        broken = draw.choice([touched, touched, draw.choice(tests), None, None])
        results = [[test, round(draw.uniform(1, 2) * (1 + n), 2), "PF"[test == broken]] for n, test in enumerate(tests)]
        changed = [touched.replace("tests/test_", "src/")]
        lines.append({"build": str(number), "time": number, "branch": "main", "changed": changed, "tests": results})
    return lines


def plans(project, lines, *options):
    source = [project.file("".join(json.dumps(line) + "\n" for line in lines))] if lines else []
    table = project.run("evaluate", *source, "--plans", "plans.jsonl", *options).stdout
    return [json.loads(line) for line in (project.root / "plans.jsonl").read_text().splitlines()], table


def test_the_printed_score_is_that_of_the_plans(project):
    lines = generated_history()
    planned, table = plans(project, lines, "--feedback", "selected")
    red, breaks, caught, spent, total = set(), 0, 0, 0, 0
    for line, plan in zip(lines, planned, strict=True):
        assert sorted(plan["order"]) == sorted(name for name, _, _ in line["tests"])
        failed = {name for name, _, verdict in line["tests"] if verdict == "F"}
        breaks += bool(failed - red)
        caught += bool((failed - red) & set(plan["selected"]))
        spent += sum(seconds for name, seconds, _ in line["tests"] if name in plan["selected"])
        total += sum(seconds for _, seconds, _ in line["tests"])
        red = failed
    assert spent < total
    assert all(
        figure in table for figure in (f"| {breaks} ", f"| {caught} ({caught / breaks:.1%})", f"{spent / total:.1%}")
    )


def test_no_plan_knows_its_own_results_or_those_that_were_not_selected(project):
    lines = generated_history()
    honest, _ = plans(project, lines, "--feedback", "selected")
    for line, plan in zip(lines, honest):
        line["tests"] = [test if test[0] in plan["selected"] else [test[0], 99, "F"] for test in line["tests"]]
    lines[-1]["tests"] = [[name, 99, "F"] for name, _, _ in lines[-1]["tests"]]
    assert plans(project, lines, "--feedback", "selected")[0] == honest


def test_the_store_replays_like_its_file(project):
    lines = generated_history()
    project.run("import", "-", "--test-suite", "unit", stdin="\n".join(map(json.dumps, lines)))
    assert plans(project, None) == plans(project, lines) == plans(project, project.exported())


def test_the_live_commands_give_the_orders_of_a_replay(project):
    lines = generated_history(50)
    project.tests = [name for name, _, _ in lines[0]["tests"]]
    users = {test: f"import src.{test[11:-3]}\n" for test in project.tests}
    project.commit(users | {"smart-tests.toml": 'learning_runs = "0%"'})
    live = []
    for line in lines:
        project.commit({line["changed"][0]: f"version = {line['build']}\n"})
        session = project.start()
        subset = project.subset(session)
        ranking = project.ranking(subset)
        live.append({"order": sorted(ranking, key=lambda test: ranking[test]["rank"]), "selected": subset["tests"]})
        reports = [project.file(junit([name], [name] * (mark == "F"), time)) for name, time, mark in line["tests"]]
        project.record_report(session, *reports)
    model = json.loads(project.run("inspect", "model", "--json").stdout)["suites"][0]
    assert model["fits_adopted"] + model["fits_rejected"] == 1 and len(live[-1]["selected"]) < len(project.tests)
    assert plans(project, None)[0] == live


def test_inspect_model_holds_the_promise_against_what_was_achieved(project):
    assert "no results" in project.refusal("inspect", "model")
    lines = generated_history(150)
    project.run("import", "-", "--test-suite", "unit", stdin="\n".join(map(json.dumps, lines)))
    model = json.loads(project.run("inspect", "model", "--json").stdout)["suites"][0]
    promise = next(each for each in model["confidence"] if each["promised"] == 0.9)
    red, caught = set(), []
    for line, plan in zip(lines, plans(project, None)[0]):
        failed = {name for name, _, verdict in line["tests"] if verdict == "F"}
        caught += [bool((failed - red) & set(plan["selected"]))] if failed - red and line is not lines[0] else []
        red = failed
    assert (model["builds"], model["tests"], model["breaks"]) == (150, 8, len(caught))
    assert (promise["judged"], promise["caught"]) == (len(caught) - 9, sum(caught[9:]))
    assert model["evidence"][0]["evidence"] == "a name like a changed file's"
    assert f"({promise['caught']} of {promise['judged']} breaks)" in project.run("inspect", "model").stdout


def test_a_prior_is_rebuilt_byte_for_byte_and_can_be_replayed_with(project):
    lines = generated_history(200)
    files = [project.file("\n".join(map(json.dumps, part))) for part in (lines[:100], lines[100:])]
    project.run("train", "--output", "one", *files)
    project.run("train", "--output", "two", *files[::-1])
    assert (project.root / "one").read_bytes() == (project.root / "two").read_bytes()
    assert plans(project, lines, "--prior", "one")[0] != plans(project, lines)[0]
    assert "README: not a prior" in project.refusal("evaluate", files[0], "--prior", "README")


def test_the_report_has_the_curve_the_misses_and_advice(project):
    report = plans(project, generated_history(200))[1]
    assert all(words in report for words in ("Quickest first", "The latest misses", "Recommended: `--confidence"))
    assert "keep recording full runs" in plans(project, generated_history(10))[1]


@needs_reference_data
def test_real_histories_pass_the_leak_check(project):
    histories = [SHARED / "histories" / f"{name}.jsonl.gz" for name in ("ling-graylog", "rtp-okhttp")]
    project.call(
        sys.executable, SHARED / "tools/score_replay.py", "--command", f"{BINARY} evaluate", "--leak-check", *histories
    )
