"""The commands in the manual, as a reader would type them."""

import re

from harness import ROOT


def steps_of(page):
    """Each is a command with the output that the page shows for it, or None where the reader edits a file."""
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE):
        if kind == "diff":
            yield None, ""
        elif kind == "sh":
            yield from ((line, "") for line in text.splitlines())
        else:
            yield from (part.split("\n", 1) for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])


def installs(command):
    return bool(re.match(r"\./dev |sudo apt |mkdir |tar |export ", command or ""))
