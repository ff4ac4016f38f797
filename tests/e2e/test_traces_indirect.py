"""Edits that break a pytest case although it has not executed the edited function, or was not seen to."""

import pytest

REGISTRY = "HANDLERS = {}\ndef route(key):\n    def add(f):\n        HANDLERS[key] = f\n    return add\n"
REGISTRY += "def has(key):\n    return key in HANDLERS\n"
ROUTED = {"lib.py": REGISTRY, "views.py": "from lib import route\n@route('a')\ndef view():\n    pass\n"}
LOAD = "def load():\n    return 1\n"
ONE_TO_TWO = {"lib.py": ("return 1", "return 2")}
SPAWN = "import multiprocessing as mp\n    with mp.get_context('spawn').Pool(1) as pool: "

# The files, the body of the test that breaks, and the edit.
CASES = {
    "signature": (
        {"lib.py": "def f(a):\n    return a\n"},
        "with pytest.raises(TypeError): lib.f(1, 2)",
        {"lib.py": ("f(a)", "f(a, b=0)")},
    ),
    "introspection": ({"lib.py": LOAD}, "assert 'more' not in vars(lib)", {"lib.py": ("def", "def more(): pass\ndef")}),
    "registry": (ROUTED, "import views; assert lib.has('a')", {"views.py": ("'a'", "'b'")}),
    "import for its effect": (
        ROUTED | {"app.py": "import views\nNAME = 1\n"},
        "import app; assert lib.has('a')",
        {"app.py": ("import views\n", "")},
    ),
    "subclasses": (
        {"lib.py": "class Base:\n    pass\ndef count():\n    return len(Base.__subclasses__())\n"},
        "assert lib.count() == 0",
        {"lib.py": ("def count", "class New(Base):\n    pass\ndef count")},
    ),
    "override of a library's method": (
        {"lib.py": "class D(dict):\n    pass\ndef keys(d):\n    return d.items()\n"},
        "import json; assert json.dumps(lib.D(a=1)) != '{}'",
        {"lib.py": ("    pass", "    def items(self):\n        return []")},
    ),
    "lazy attribute": (
        {
            "lib.py": LOAD
            + "class C:\n    v = None\n    def get(self):\n        if self.v is None:\n            self.v = load()\n"
            "        return self.v\nc = C()\n"
        },
        "assert lib.c.get() == 1",
        ONE_TO_TWO,
    ),
    "cache by assignment": (
        {"lib.py": "import functools\n" + LOAD + "get = functools.cache(load)\n"},
        "assert lib.get() == 1",
        ONE_TO_TWO,
    ),
    "spawned worker": ({"lib.py": LOAD}, SPAWN + "assert pool.apply(lib.load) == 1", ONE_TO_TWO),
    "file that is never opened": (
        {"lib.py": "import os\ndef has_guide():\n    return os.path.exists('docs/guide.md')\n", "docs/guide.md": "a"},
        "assert lib.has_guide()",
        {"docs/guide.md": None},
    ),
}


def apply(project, edit):
    for name, change in edit.items():
        if change is None:
            project.git("rm", "--quiet", name)
            project.commit({"README": "gone"})
        else:
            project.commit({name: (project.root / name).read_text().replace(*change, 1)})


def trace(project, files, body):
    tests = "".join(f"def test_{name}():\n    {body}\n" for name in ("first", "second", "third"))
    project.commit(
        files
        | {
            "test_lib.py": f"import lib, pytest\n{tests}def test_other(): pass\n",
            "smart-tests.toml": 'learning_runs = "0%"',
        }
    )
    assert "Recorded what" in project.run("run", "pytest", "--", "pytest").stderr


def assert_all_three_fail(project, edit):
    project.git("checkout", "--quiet", "-b", "change")
    apply(project, edit)
    done = project.run("run", "pytest", "--confidence", "90%", "--", "pytest", code=1)
    assert "by the traces of" in done.stderr and " 3 failed" in done.stdout


@pytest.mark.parametrize("files, body, edit", CASES.values(), ids=CASES)
def test_every_broken_test_is_selected(project, files, body, edit):
    trace(project, files, body)
    assert_all_three_fail(project, edit)


def test_a_switch_that_was_turned_on_since_the_traces_leads_to_its_function(project):
    trace(
        project,
        {"lib.py": "ON = False\n" + LOAD + "def go():\n    return load() if ON else 1\n"},
        "assert lib.go() == 1",
    )
    apply(project, {"lib.py": ("False", "True")})
    assert_all_three_fail(project, ONE_TO_TWO)


def test_a_module_with_doctests_is_still_code_under_test(project):
    library = '"""\n>>> 1\n1\n"""\nimport functools\nLIMIT = functools.partial(int, 1)()\n'
    project.commit({"pytest.ini": "[pytest]\naddopts = --doctest-modules"})
    trace(project, {"lib.py": library}, "assert 'more' not in vars(lib)")
    assert_all_three_fail(project, {"lib.py": ("LIMIT", "def more(): pass\nLIMIT")})


def test_the_tracer_calls_nothing_that_a_test_has_stubbed(project):
    body = "with pytest.MonkeyPatch.context() as patch:\n"
    body += "        patch.setattr('os.lstat', pytest.fail)\n        open('README').close()"
    trace(project, {"lib.py": LOAD}, body)
