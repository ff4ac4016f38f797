"""Fits src/predict/source_weights.txt to the breaks in exports, one for each project, as `breakages.py` leaves them.

It prints the weights, and for each project how early its breaks show under weights that were fitted without it. The
exports must have been ranked with the weights that the file has now, which is how the prior's part is found.
"""

import argparse
import gzip
import json
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

WEIGHTS = Path(__file__).parent.parent / "src/predict/source_weights.txt"
# The fit starts here and is pulled back to it. The first three were chosen on histories whose source could be read.
START = dict(similarity=30.0, reach=10.0, co_change=3.0, prior=0.5, execution=9.0, execution_power=1.0)
START.update(case_similarity=4.0, case_similarity_power=1.0)
PULL = 0.3
Weights = dict[str, float]


class Scores(NamedTuple):
    prior: float
    similarity: float
    reach: float
    co_change: float
    execution: float
    case_similarity: float


@dataclass
class Test:
    scores: Scores
    micros: int
    is_urgent: bool
    has_failed: bool


def odds_of(test: Scores, w: Weights) -> float:
    of_file = 1 + w["similarity"] * test.similarity + w["reach"] * test.reach + w["co_change"] * test.co_change
    of_trace = math.pow(1 + w["execution"] * test.execution, w["execution_power"])
    of_text = math.pow(1 + w["case_similarity"] * test.case_similarity, w["case_similarity_power"])
    return math.exp(w["prior"] * test.prior) * of_file * of_trace * of_text


def tests_of(record: dict[str, Any], failed: set[str], now: Weights) -> list[Test]:
    change = record["session"]["change"]
    evidence = {row["test"]: row for row in change["evidence"]}
    relevance = {f"file={row['file']}": row for row in change["relevance"]}
    tests = []
    for test in record["plans"][0]["tests"]:
        own, of_file = evidence.get(test["path"], {}), relevance.get(test["path"].split("#")[0], {})
        file_scores = [of_file.get(name, 0) for name in ("similarity", "reach", "co_change")]
        scores = Scores._make([0, *file_scores, own.get("execution", 0), own.get("similarity", 0)])
        prior = math.log(max(test["probability"], 1e-12) / odds_of(scores, now)) / now["prior"]
        is_urgent = test["priority"] != "normal"
        tests.append(Test(scores._replace(prior=round(prior, 1)), test["micros"], is_urgent, test["path"] in failed))
    return tests


def breaks_in(export: Path, now: Weights) -> list[list[Test]]:
    """A test that fails on the default branch too is not broken by a change."""
    breaks, red = [], set()
    for line in gzip.open(export, "rt"):
        session = json.loads(line)
        record = session["smart_tests"]
        failed = {name if "=" in name else f"file={name}" for name, _, verdict in session["tests"] if verdict == "F"}
        if not record.get("session", {}).get("change", {}).get("base_branch"):
            red = failed
        elif failed - red and record.get("plans") and record["session"]["change"]["evidence"]:
            breaks.append(tests_of(record, failed - red, now))
    return [tests for tests in breaks if any(test.has_failed for test in tests)]


def fit(breaks: list[list[Test]]) -> Weights:
    """Makes it as likely as it can that the test which is drawn by the odds is one that fails."""
    groups = [Counter((test.scores, test.has_failed) for test in tests) for tests in breaks]

    def loss(weights: Weights) -> float:
        total = PULL * sum(math.log(weights[name] / START[name]) ** 2 for name in START)
        for group in groups:
            sums = [0.0, 0.0]
            for (scores, has_failed), count in group.items():
                sums[has_failed] += count * odds_of(scores, weights)
            total -= math.log(sums[1] / sum(sums))
        return total

    best, least = START, loss(START)
    for step in (2, 2, 1.4, 1.4, 1.15, 1.15, 1.05):
        for name in START:
            for factor in (step, 1 / step):
                trial = {**best, name: best[name] * factor}
                if (found := loss(trial)) < least:
                    best, least = trial, found
                    break
    return best


def time_to_first_failure(tests: list[Test], weights: Weights) -> float:
    total = sum(test.micros for test in tests)
    start = 0.02 * total / len(tests)
    order = sorted(tests, key=lambda test: (not test.is_urgent, -odds_of(test.scores, weights) / (test.micros + start)))
    first = next(n for n, test in enumerate(order) if test.has_failed)
    return sum(test.micros for test in order[: first + 1]) / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", type=Path)
    now = {name: float(value) for name, value in map(str.split, WEIGHTS.read_text().splitlines())}
    projects = {export: breaks_in(export, now) for export in parser.parse_args().exports}
    everything = []
    for export, own in projects.items():
        weights = fit([tests for other in projects if other != export for tests in projects[other]])
        times = [time_to_first_failure(tests, weights) for tests in own]
        everything += times
        print(f"{export.name}: {sum(time <= 0.05 for time in times)} of {len(times)} breaks show within 5% of the time")
    print(f"90% of all show within {sorted(everything)[math.ceil(0.9 * len(everything)) - 1]:.3f} of the time\n")
    for name, weight in fit([tests for own in projects.values() for tests in own]).items():
        print(f"{name} {weight:.2g}")


if __name__ == "__main__":
    main()
