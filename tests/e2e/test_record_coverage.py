"""`record coverage`: how LCOV is read, and which tests a later change then selects."""

import json

import pytest
from runner_kit import needs_all_runners

SOURCES = {
    "smart-tests.toml": 'learning_runs = "0%"\n',
    ".gitignore": "build\n",
    "src/shop.h": "#define LIMIT 5\nstatic inline int half(int price) {\n  return price / 2;\n}\n",
    "src/rates.h": "enum { RATE = 2 };\n",
    "src/shop.cc": """#include "rates.h"
#include "shop.h"
#define PUBLIC(type) type
extern const int prices[] = {7, 8};

PUBLIC(int) tax(int price) {
  return price * RATE + 10;
}

PUBLIC(int) discount(int price)
{
  return half(price) - 11;
}

constexpr int most() {
  return 12;
}
""",
}
TESTS = ["cart.tax", "cart-discount", "other"]
ALL = set(TESTS)


def known(project, tests=TESTS):
    project.commit(SOURCES)
    session = project.start()
    cases = "".join(f'<testcase name="{name}" classname="{name}" time="1" status="run"/>' for name in tests)
    project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"), profile="ctest")
    return session


def record(project, session, files, *arguments, **options):
    for name, text in files.items():
        (project.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (project.scratch / name).write_bytes(text.encode())
    paths = [project.scratch / name for name in arguments or files]
    return project.run("record", "coverage", "--session", session, *paths, **options).stderr


def edit(project, old, new, file="src/shop.cc"):
    project.git("checkout", "--quiet", "-B", "edit", "main")
    assert old in SOURCES[file]
    project.commit({file: SOURCES[file].replace(old, new)})
    return project.start()


def selected_after(project, *change):
    listing = json.dumps({"tests": [{"name": name} for name in TESTS]})
    done = project.subset(edit(project, *change), "--confidence", "90%", profile="ctest", stdin=listing)
    return {name for name in TESTS if name in done["tests"][0].replace("\\", "")}


def lcov(body, name="", source="src/shop.cc"):
    return f"TN:{name}\nSF:{source}\n{body}\nend_of_record\n"


def functions(tax=0, discount=0, most=0):
    return f"FN:6,tax\nFN:11,discount\nFN:15,most\nFNDA:{tax},tax\nFNDA:{discount},discount\nFNDA:{most},most"


OTHERS = {
    "cart-discount.info": lcov(functions(discount=1)) + lcov("FN:2,half\nFNDA:1,half", source="src/shop.h"),
    "other/lcov.info": lcov(functions(most=1)),
}


@pytest.mark.parametrize(
    "file, text",
    [
        ("cart.tax.info", lcov(functions(tax=1))),
        ("a.info", "\ufeff" + lcov(functions(tax=-3), "cart_tax").replace("\n", "\r\n")),
        ("a.lcov", lcov("FN:6,8,tax(int, int)\nFNDA:1e+10,tax(int, int)", "cart.tax", "/other/checkout/src/shop.cc")),
        ("cart_tax.info", lcov("FNL:0,6,8\nFNA:0,0,a\nFNA:0,2,b\nFNL:1,11\nFNA:1,0,c", "", "../src/shop.cc")),
        ("cart.tax.info", lcov("DA:4,1\nDA:7,1,sum\nDA:12,0", "unit", "/x/sandbox/1/execroot/_main/src/shop.cc")),
        ("cart.tax.info", lcov(functions() + "\nDA:7,1") + lcov("DA:12,1", source="/usr/include/src/shop.cc")),
    ],
    ids=["plain", "windows", "end lines", "lcov 2", "lines in a sandbox", "inlined"],
)
def test_each_form_of_lcov_selects_the_tests_of_an_edited_function(project, file, text):
    files = {f"lcov/{name}": each for name, each in (OTHERS | {file: text}).items()}
    assert record(project, known(project), files, "lcov") == "Recorded the coverage of 3 tests\n"
    assert selected_after(project, "+ 10", "+ 20") == {"cart.tax"}
    assert selected_after(project, "- 11", "- 21") == {"cart-discount"}


def test_what_the_compiler_evaluates_or_copies_affects_every_test(project):
    record(project, known(project), OTHERS | {"cart.tax.info": lcov(functions(tax=1))})
    for change in [
        ("LIMIT 5", "LIMIT 6", "src/shop.h"),
        ("/ 2", "/ 3", "src/shop.h"),
        ("RATE = 2", "RATE = 3", "src/rates.h"),
        ("{7, 8}", "{7, 9}"),
        ("return 12", "return 13"),
        ("PUBLIC(type) type", "PUBLIC(type) unsigned type"),
        ("+ 10;", "+ 10;\n#undef RATE"),
    ]:
        assert selected_after(project, *change) == ALL, change


def test_several_files_add_up_and_a_test_without_counts_is_always_selected(project):
    files = {
        "1.info": lcov(functions(tax=1), "cart_tax"),
        "2.info": lcov(functions(discount=1), "cart_tax") + lcov(functions(most=1), "other"),
        "3.info": lcov(functions(), "cart_discount"),
    }
    said = record(project, known(project), files, "*.info")
    assert "get no trace: testcase=cart-discount" in said and "of 2 tests" in said
    assert selected_after(project, "+ 10", "+ 20") == {"cart.tax", "cart-discount"}
    assert selected_after(project, "- 11", "- 21") == {"cart.tax", "cart-discount"}


def test_a_failed_test_gets_no_trace(project):
    session = known(project)
    failure = '<testsuite><testcase name="other" classname="other" status="fail"><failure/></testcase></testsuite>'
    project.record_report(session, project.file(failure), profile="ctest")
    said = record(project, session, OTHERS)
    assert "have failed, and get no trace: testcase=other" in said and "of 1 test\n" in said


def test_names_that_fit_no_test_or_several_are_told(project):
    session = known(project, ["a-b", "a_b", "c"])
    files = {"1.info": lcov(functions(1), "a_b"), "2.info": lcov(functions(1), "gone")}
    said = record(project, session, files, code=1)
    assert "no known test fits gone" in said and "fits several tests: testcase=a-b, testcase=a_b" in said
    assert "error: none of the coverage is that of one known test" in said
    assert "of 1 test\n" in record(project, session, files | {"a-b.info": lcov(functions(1), "a_b")})


def test_bazel_names_a_target_by_the_path(project):
    project.commit(SOURCES)
    session, logs = project.start(), {"pkg/tax": functions(tax=1), "pkg/deep/cut/shard_1_of_2": functions(discount=1)}
    for target, body in logs.items():
        report = '<testsuite name="s"><testcase name="t" classname="c" time="1"/></testsuite>'
        folder = f"build/bazel-testlogs/{target}"
        project.write({f"{folder}/test.xml": report, f"{folder}/coverage.dat": lcov(body)})
    project.record_report(session, "build/bazel-testlogs", profile="bazel")
    assert "of 2 tests" in project.run("record", "coverage", "--session", session, "build/bazel-testlogs").stderr
    targets = ["//pkg:tax", "//pkg/deep:cut"]
    done = project.subset(edit(project, "- 11", "- 21"), "--confidence", "90%", profile="bazel", tests=targets)
    assert done["tests"] == ["//pkg/deep:cut"]


def test_malformed_coverage_is_refused_with_its_file_and_line(project):
    session = known(project)
    for text, message in {
        lcov("DA:x,1"): 'other.info: line 3: "x" is no line number',
        lcov("DA:7"): 'other.info: line 3: "" is no count',
        lcov("FNDA:1,tax"): 'other.info: line 4: the function "tax" has a count, but no FN',
        "SF:src/shop.cc\nDA:7,1\n": "other.info: line 2: the record of src/shop.cc has no end_of_record",
        "DA:7,1\n": "other.info: line 1: DA has no SF line",
        "<coverage/>": 'other.info: line 1: "<coverage/>" is no line of LCOV',
        lcov("DA:7,1", source="gone.c"): "no test has executed code of this repository",
    }.items():
        assert message in record(project, session, {"other.info": text}, code=1)


def test_a_trace_log_is_read_too(project):
    lines = [{"file": "src/shop.cc", "functions": [[6], [11]]}]
    lines += [{"test": name, "ran": [int(name != "other")]} for name in TESTS] + [{"finished": True}]
    assert "of 3 tests" in record(project, known(project), {"log": "\n".join(map(json.dumps, lines))})
    assert selected_after(project, "+ 10", "+ 20") == {"other"}


@needs_all_runners
def test_the_coverage_of_gcc_and_lcov(project):
    session = known(project)
    main = "int tax(int), discount(int);\nint main(int count, char**) { count > 1 ? tax(1) : discount(1); }\n"
    project.write({"build/main.cc": main})
    project.shell(
        """cd build; g++ -c --coverage -include iostream ../src/shop.cc; g++ --coverage main.cc shop.o
        measure() { rm -f *.gcda; ./a.out ${2:-}; lcov -q -c -d . -t $1 -o $1.info; }
        measure cart_tax yes; measure cart_discount; measure other"""
    )
    assert "of 3 tests" in project.run("record", "coverage", "--session", session, "build").stderr
    assert selected_after(project, "+ 10", "+ 20") == {"cart.tax"}
