"""Scores each real history with a prior that was trained without its project."""

import argparse
import gzip
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Scores = dict[str, dict[str, float]]

# Which builds are learning runs moves the figures, so selected feedback is averaged over several draws.
DRAWS = 3
COLUMNS = ["apfdc", "apfdc_new", "t90_new"]


def name_of(history: Path) -> str:
    return history.name.split(".")[0]


def project_of(history: Path) -> str:
    return "ozone" if history.name.startswith("ozone-") else name_of(history)


def redrawn(history: Path, draw: int, folder: Path) -> Path:
    """The same history under other commit hashes and build names, by which learning runs are drawn."""
    if draw == 0:
        return history
    copy = folder / f"{name_of(history)}.{draw}.jsonl"
    with gzip.open(history, "rt") as lines, copy.open("w") as out:
        for line in map(json.loads, lines):
            line["build"] = f"{line['build']}-{draw}"
            line["commits"] = [f"{commit}{draw}" for commit in line["commits"] or []]
            print(json.dumps(line), file=out)
    return copy


class Bench:
    def __init__(self, binary: Path, shared: Path, scratch: Path) -> None:
        self.binary, self.scratch = binary, scratch
        self.scorer = shared / "tools/score_replay.py"
        self.histories = sorted((shared / "histories").glob("*.gz"))

    def train(self, left_out: str) -> None:
        others = [history for history in self.histories if project_of(history) != left_out]
        subprocess.run([self.binary, "train", "--output", self.scratch / f"prior-{left_out}", *others], check=True)

    def score(self, history: Path, *options: str, draw: int = 0) -> Scores:
        prior = self.scratch / f"prior-{project_of(history)}"
        command = shlex.join([str(self.binary), "evaluate", "--prior", str(prior)])
        played = redrawn(history, draw, self.scratch)
        call = [sys.executable, str(self.scorer), "--json", "--command", command, *options, str(played)]
        scores: Scores = json.loads(subprocess.check_output(call))["mean"]
        return scores

    def row(self, history: Path) -> dict[str, float]:
        scores = self.score(history)
        ours = scores["product"]
        strict = self.score(history, "--confidence", "95")["product"]
        draws = [self.score(history, "--feedback", "selected", draw=draw)["product"] for draw in range(DRAWS)]
        row = {"breaks": ours["breaks"]} | {metric: ours[metric] for metric in COLUMNS}
        row |= {f"{name} {metric}": scores[name][metric] for name in ("recent/time", "decay") for metric in COLUMNS}
        for metric in ("caught", "time"):
            row |= {f"90% {metric}": ours[metric], f"95% {metric}": strict[metric]}
            row[f"selected {metric}"] = statistics.fmean(draw[metric] for draw in draws)
        return row


def print_table(rows: dict[str, dict[str, float]], columns: list[str]) -> None:
    print("\n| History | " + " | ".join(columns) + " |\n" + "|---" * (1 + len(columns)) + "|")
    for name, row in rows.items():
        cells = [f"{row[column]:.{0 if column == 'breaks' else 3}f}" for column in columns]
        print(f"| {name} | " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("shared", type=Path, help="the folder that holds histories/ and tools/score_replay.py")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        bench = Bench(arguments.binary.resolve(), arguments.shared, Path(scratch))
        if not bench.histories:
            sys.exit(f"{arguments.shared}/histories holds no history")
        list(pool.map(bench.train, ["none", *sorted(set(map(project_of, bench.histories)))]))
        shipped = Path(__file__).resolve().parents[1] / "src/predict/prior.txt"
        reproduced = shipped.read_bytes() == Path(scratch, "prior-none").read_bytes()
        rows = dict(zip(map(name_of, bench.histories), pool.map(bench.row, bench.histories)))

    caught = {name: min(row["90% caught"], row["selected caught"]) for name, row in rows.items()}
    short = [name for name, row in rows.items() if caught[name] < 0.9 - 2 * math.sqrt(0.09 / row["breaks"])]
    behind = [name for name, row in rows.items() if row["apfdc_new"] < row["recent/time apfdc_new"] - 0.01]
    rows["Mean"] = {key: statistics.fmean(row[key] for row in rows.values()) for key in next(iter(rows.values()))}
    print_table(rows, [prefix + metric for metric in COLUMNS for prefix in ("", "recent/time ", "decay ")])
    goals = [f"{goal} {metric}" for goal in ("90%", "95%", "selected") for metric in ("caught", "time")]
    print_table(rows, ["breaks", *goals])
    print(f"\nMore than two standard errors below 90%: {', '.join(short) or 'none'}")
    print(f"More than 0.01 behind recent/time on apfdc_new: {', '.join(behind) or 'none'}")
    print(f"Training on all histories gives the built-in prior, byte for byte: {'yes' if reproduced else 'NO'}")

    started = time.monotonic()
    subprocess.check_output([bench.binary, "evaluate", arguments.shared / "histories/ozone-2019.jsonl.gz"])
    print(f"Replaying ozone-2019 takes {time.monotonic() - started:.0f} s")
    sys.exit(not reproduced)


if __name__ == "__main__":
    main()
