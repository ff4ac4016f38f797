"""Times `record session` on 50,000 generated source files. Usage: sessions.py BINARY [BASELINE-BINARY]"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from generated import WORDS, Cost, measure

FILES, PAST_COMMITS, ROUNDS = 50_000, 2000, 5
VERBS = "load save find check build merge parse send count apply close update".split()


@dataclass
class Language:
    """Templates for a module, its test, and the lines that they are made of."""

    source: str
    test: str
    head: str
    use: str
    function: str
    case: str
    tail: str = ""


PYTHON = Language(
    source="services/{area}/{folder}/{name}.py",
    test="services/{area}/{folder}/tests/test_{name}.py",
    head='"""Keeps the {name} records of {area}."""\n\nimport logging\nfrom typing import Optional\n{uses}\n\n'
    "class {type}:\n",
    use="from services.{area}.{folder}.{name} import {type}\n",
    function="    def {function}(self, {a}, {b}: Optional[int] = None):\n        # An empty {a} is not an error.\n"
    "        if not {a}:\n            return []\n        {c} = {other}().{call}({a}, limit={number})\n"
    '        logging.debug("found %d for %s", len({c}), {b})\n'
    "        return [each for each in {c} if each.{b}]\n\n",
    case="    def test_{function}_keeps_{a}(self, {b}):\n        {c} = {other}().{call}({b}, {number})\n"
    '        assert len({c}) == {number}\n        assert {c}[0].{a} == "{b}"\n\n',
)
TYPESCRIPT = Language(
    source="web/src/{area}/{folder}/{name}.ts",
    test="web/src/{area}/{folder}/{name}.test.ts",
    head="import {{ strict as assert }} from 'node:assert';\n{uses}\n/** Shows the {name} of {area}. */\n"
    "export class {type} {{\n",
    use="import {{ {type} }} from '../../{area}/{folder}/{name}';\n",
    function="  async {function}({a}: string[], {b}?: number) {{\n    // An empty {a} is not an error.\n"
    "    if ({a}.length === 0) return [];\n    const {c} = await new {other}().{call}({a}, {number});\n"
    "    return {c}.filter((each) => each.{b} !== undefined);\n  }}\n\n",
    case="  async keeps_{a}_in_{function}() {{\n    const {c} = await new {other}().{call}(['{b}'], {number});\n"
    "    assert.equal({c}.length, {number});\n    assert.equal({c}[0].{a}, '{b}');\n  }}\n\n",
    tail="}}\n",
)
JAVA = Language(
    source="backend/src/main/java/com/shop/{area}/{folder}/{type}.java",
    test="backend/src/test/java/com/shop/{area}/{folder}/{type}Test.java",
    head="package com.shop.{area}.{folder};\n\nimport java.util.List;\n{uses}\n/**\n * Stores the {name}.\n */\n"
    "public class {type} {{\n",
    use="import com.shop.{area}.{folder}.{type};\n",
    function="  public List<String> {function}(List<String> {a}, int {b}) {{\n    if ({a}.isEmpty()) {{\n"
    "      return List.of();\n    }}\n    var {c} = new {other}().{call}({a}, {number});\n"
    "    return {c}.stream().limit({b}).toList();\n  }}\n\n",
    case='  @Test\n  void {function}_keeps_{a}() {{\n    var {c} = new {other}().{call}(List.of("{b}"), {number});\n'
    "    assertEquals({number}, {c}.size());\n  }}\n\n",
    tail="}}\n",
)

# With these in the repository, the search for routes and set-up files is part of the measurement.
BROWSER_AND_SET_UP = {
    "web/app/cart/page.tsx": "export default function Cart() {}\n",
    "web/e2e/cart.spec.ts": "test('opens', async ({ page }) => { await page.goto('/cart'); });\n",
    "services/conftest.py": "import logging\n",
}


class Module:
    def __init__(self, number: int, draw: random.Random) -> None:
        self.number, self.language = number, (PYTHON, TYPESCRIPT, JAVA)[number % 3]
        name = f"{draw.choice(WORDS)}_{draw.choice(WORDS)}{number}"
        self.names = {"area": WORDS[number // 90 % 16], "folder": f"part{number // 1440}", "name": name}
        self.names["type"] = name.title().replace("_", "")
        # Some names of functions are unique, and others are used all over the project.
        self.functions = [
            f"{verb}_{draw.choice((name, *WORDS[:2]))}" for verb in draw.sample(VERBS, draw.randint(3, 8))
        ]
        self.source, self.test = (path.format(**self.names) for path in (self.language.source, self.language.test))


class Repository:
    """Two modules in three have a test. A module imports its neighbours, and a few that everything uses."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.draw = folder, random.Random(1)
        self.modules = [Module(number, self.draw) for number in range(FILES * 3 // 5)]
        self.tested = [module for module in self.modules if module.number // 3 % 3]
        folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        files = {module.source: self.text(module) for module in self.modules}
        files |= {module.test: self.text(module, is_test=True) for module in self.tested}
        files |= BROWSER_AND_SET_UP
        stream = "".join(self.commit_text(files if n == 0 else self.edit(), n) for n in range(PAST_COMMITS + 1))
        subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)
        self.git("reset", "--quiet", "--hard")
        time.sleep(1)  # Git reads again the files that are as new as its index.
        self.git("status")

    def git(self, *arguments: str) -> None:
        measure(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *arguments], self.folder)

    def text(self, module: Module, is_test: bool = False) -> str:
        draw, language = self.draw, module.language
        near = [max(module.number % 3, module.number - 3 * draw.randint(1, 200)) for _ in range(draw.randint(2, 6))]
        used = [self.modules[number] for number in dict.fromkeys([*near, module.number % 3 + 3 * draw.randrange(20)])]
        used = [module, used[-1]] if is_test else used
        names = module.names | ({"type": module.names["type"] + "Test"} if is_test else {})
        text = language.head.format(uses="".join(language.use.format(**each.names) for each in used), **names)
        for function in module.functions:
            other = draw.choice(used)
            a, b, c = (f"{draw.choice(WORDS)}_{word}" for word in draw.sample(WORDS, 3))
            values = {"other": other.names["type"], "call": draw.choice(other.functions), "number": draw.randrange(99)}
            text += (language.case if is_test else language.function).format(function=function, a=a, b=b, c=c, **values)
        return text + language.tail.format()

    def edit(self) -> dict[str, str]:
        first, second = self.draw.sample(self.tested, 2)
        return {first.source: self.text(first), first.test: self.text(first, True), second.source: self.text(second)}

    @staticmethod
    def commit_text(files: dict[str, str], number: int) -> str:
        """In the language of `git fast-import`. The commits are an hour apart, and end now."""
        when = int(time.time()) - 3600 * (PAST_COMMITS + 1 - number)
        head = f"commit refs/heads/main\ncommitter Bench <bench@example.com> {when} +0000\ndata 6\nChange\n"
        return head + "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())

    def commit(self) -> None:
        for path, text in self.edit().items():
            (self.folder / path).write_text(text)
        self.git("-c", "gc.auto=0", "commit", "--quiet", "--all", "-m", "Change")


def session(binary: Path, home: Path, repository: Repository, build: str) -> Cost:
    """Each binary has a store of its own. The session is given a full run, where the next change on main begins."""
    command = ["env", f"SMART_TESTS_HOME={home}", binary, "record"]
    measure([*command, "build", "--build", build], repository.folder)
    cost = measure([*command, "session", "--build", build, "--test-suite", "unit"], repository.folder)
    report = home.with_suffix(".xml")
    report.write_text(f'<testsuite><testcase file="{repository.tested[0].test}" name="a" time="1"/></testsuite>')
    measure([*command, "tests", "file", "--session", cost.output.strip(), report], repository.folder)
    return cost


def show(name: str, costs: Sequence[Cost], baseline: Sequence[Cost]) -> None:
    seconds, cpu = (statistics.median(getattr(cost, key) for cost in costs) for key in ("seconds", "cpu_seconds"))
    share = f", {cpu / statistics.median(c.cpu_seconds for c in baseline):.0%} of the baseline's" if baseline else ""
    print(f"| {name} | {seconds:.3f} s | {cpu:.2f} s{share} | {max(cost.mebibytes for cost in costs):.0f} MiB |")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binaries = [Path(name).resolve() for name in sys.argv[1:]]
    costs: dict[str, list[list[Cost]]] = defaultdict(lambda: [[], []])
    with tempfile.TemporaryDirectory() as scratch:
        repository = Repository(Path(scratch) / "repository")
        homes = [Path(scratch) / f"store{number}" for number in range(len(binaries))]

        def take_turns(name: str, build: str) -> None:
            """The binaries alternate, since a machine's speed drifts."""
            repository.commit()
            for binary, home, measured in zip(binaries, homes, costs[name]):
                measured.append(session(binary, home, repository, build))

        repository.git("switch", "--quiet", "--create", "first")
        for number in range(3):
            for home in homes:
                shutil.rmtree(home, ignore_errors=True)
            take_turns("the first", f"first{number}")
        repository.git("switch", "--quiet", "--force-create", "main")
        for number in range(ROUNDS):
            take_turns("a later one on the default branch", f"main{number}")
        repository.git("switch", "--quiet", "--create", "topic")
        for number in range(ROUNDS):
            take_turns("a later one on another branch", f"topic{number}")
    print("| Command | Time | CPU | Memory |\n|---|---|---|---|")
    for name, (own, baseline) in costs.items():
        show(f"`record session`, {FILES:,} source files, {name}", own, baseline)
        if baseline:
            show("The same with the baseline", baseline, [])


if __name__ == "__main__":
    main()
