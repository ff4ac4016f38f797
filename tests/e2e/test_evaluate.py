import json
import random
import sys

from harness import BINARY, SHARED, needs_reference_data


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


@needs_reference_data
def test_real_histories_pass_the_leak_check(project):
    histories = [SHARED / "histories" / f"{name}.jsonl.gz" for name in ("ling-graylog", "rtp-okhttp")]
    project.call(
        sys.executable, SHARED / "tools/score_replay.py", "--command", f"{BINARY} evaluate", "--leak-check", *histories
    )
