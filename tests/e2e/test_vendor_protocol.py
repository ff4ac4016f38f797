"""The server as the vendor's clients see it."""

import json
import re

import pytest
from harness import SHARED, needs_reference_data

# What the clients read, by the end of the route.
READ = {
    "GET verification": {"organizationDisplayName": "acme", "workspaceDisplayName": "ws"},
    "GET state": {"isFailFastMode": False},
    "GET options": {"commitMessage": False, "files": False},
    "GET list": {"keys": []},
    "POST builds": {"id": int},
    "GET b1": {"createdAt": str},
    "POST test_sessions": {"id": int, "buildNumber": str},
    "GET SESSION": {"id": int, "buildNumber": "b1", "isObservation": False},
    "POST subset": {"testPaths": list, "rest": list, "subsettingId": int, "isBrainless": bool, "summary": dict},
    "POST slice": {"testPaths": list, "rest": list, "isObservation": False},
    "POST split-by-groups": {"splitGroups": list, "isObservation": False},
    "POST events": {"testSession": dict, "build": dict},
    "GET SUBSET": {"testPaths": list, "rest": list, "build": dict, "testSession": dict},
    "GET gate": {"status": str, "quarantinedFailures": 0, "actionableFailures": int},
    "GET detect-flake": {"testPaths": list, "testDetails": []},
    "GET flaky-tests": {"data": dict, "metadata": dict},
    "GET test-results": {"data": dict, "metadata": dict},
    "GET model-metadata": {"training_cutoff_test_session_id": int},
    "GET test-sessions": {"count": int, "days": 7, "averageDurationSeconds": float},
}


def path(file, *more):
    return [{"type": "file", "name": file}, *({"type": kind, "name": name} for kind, name in more)]


def names(paths):
    return [each[0]["name"] for each in paths]


class Vendor:
    def __init__(self, server):
        self.server, self.commits = server, []

    def start(self, changed="README", branch="main", suite="unit", parent=-1):
        commit = f"{len(self.commits) + 1:x}" * 40
        change = [{"status": "MODIFY", "path": changed, "pathTo": changed}]
        parents = {self.commits[parent]: change} if self.commits else {}
        self.commits.append(commit)
        self.server.ok(
            "POST",
            "commits/collect",
            {"commits": [{"commitHash": commit, "parentHashes": parents, "message": "private"}]},
        )
        build = f"b{len(self.commits)}"
        hashes = [{"repositoryName": ".", "commitHash": commit[:12].upper()}]
        self.server.ok("POST", "builds", {"buildNumber": build, "lineage": branch, "commitHashes": hashes})
        self.session = self.server.ok("POST", f"builds/{build}/test_sessions", {"testSuite": suite})["id"]
        self.route = f"builds/{build}/test_sessions/{self.session}"

    def subset(self, paths, share=None, runner="file", **more):
        goal = {"goal": {"type": "subset-by-percentage", "percentage": share}} if share else {}
        body = {"testPaths": paths, "testRunner": runner, "session": {"id": str(self.session)}} | goal | more
        return self.server.ok("POST", "subset", body, {"Content-Encoding": "gzip"})

    def record(self, paths, runner="file", failed=(), **more):
        events = [{"testPath": each, "duration": 60, "status": int(each not in failed)} for each in paths]
        return self.server.ok("POST", f"{self.route}/events", {"events": events, "testRunner": runner} | more)


@pytest.fixture
def vendor(serve):
    return Vendor(serve())


@needs_reference_data
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_every_recorded_request_gets_what_its_client_reads(serve, new_database, kind):
    vendor = Vendor(serve(new_database(kind)))
    vendor.start()
    subset = vendor.subset([path(name) for name in "abcd"])["subsettingId"]
    checked = set()
    for line in (SHARED / "compat/requests.jsonl").read_text().splitlines():
        sample = json.loads(line)
        route, body = sample["path"], sample["body"]
        route = re.sub(r"/subset/\d+", "/subset/SUBSET", route.replace("/16", "/SESSION"))
        if isinstance(body, dict) and "session" in body:
            body |= {"session": {"id": str(vendor.session)}} | (
                {"subsettingId": subset} if "subsettingId" in body else {}
            )
        headers = {
            name: value for name, value in sample["headers"].items() if name not in ("Content-Length", "Authorization")
        }
        target = route.replace("SESSION", str(vendor.session)).replace("SUBSET", str(subset))
        target = target.replace("session-id=16", f"session-id={vendor.session}")
        status, answer = vendor.server.request(sample["method"], target, body, headers)
        # A name that is free, and a path that the client has cut short at a # in the build's name.
        assert status == (404 if route.endswith(("/n1", "/b%202")) else 200), (route, answer)
        kind = f"{sample['method']} {route.split('?')[0].split('/')[-1]}"
        for key, expected in READ.get(kind, {}).items():
            assert isinstance(answer[key], expected) if isinstance(expected, type) else answer[key] == expected
            checked.add(kind)
        if kind == "POST subset" and body["testPaths"]:
            assert answer["testPaths"] and all(
                each in body["testPaths"] for each in answer["testPaths"] + answer["rest"]
            )
    assert checked == set(READ)


def test_the_change_comes_from_the_recorded_commits(vendor):
    tests = [path(f"tests/test_{name}.py") for name in ("cart", "tax", "user", "mail")]
    vendor.start()
    vendor.record(tests)
    vendor.start("src/user.py")
    vendor.start("src/tax.py", "topic", parent=0)
    vendor.start("docs.md", "topic")
    answer = vendor.subset(tests, 0.25)
    assert names(answer["testPaths"]) == ["tests/test_tax.py"] and not answer["isBrainless"]
    assert answer["summary"]["subset"] == {"candidates": 1, "rate": 25, "duration": 1, "newTestCount": 0}
    assert vendor.server.ok("GET", f"subset/{answer['subsettingId']}")["testPaths"][0]["duration"] == 60_000
    exported = vendor.server.project.run("export", env=vendor.server.env).stdout
    assert json.loads(exported.splitlines()[-1])["changed"] == ["docs.md", "src/tax.py"] and "private" not in exported


CASE = ("testcase", "t")
CLASS = [{"type": "class", "name": "a.B"}]
PYTEST = path("t/test_a.py", ("class", "t.test_a.TestB"), CASE)


@pytest.mark.parametrize("asked_first", [True, False])
@pytest.mark.parametrize(
    "runner, candidate, result",
    [
        ("file", path("t/a.py"), path("./t/a.py", CASE)),
        ("jest", path("t/a.js"), path("/home/ci/work/t/a.js", CASE)),
        ("playwright", path("e2e/a.ts"), path("a.ts", CASE)),
        ("pytest", PYTEST, PYTEST[1:]),
        ("googletest", CLASS + path("", CASE)[1:], path("a.cc", ("class", "a.B"), CASE)),
        ("ant", CLASS, path("", ("class", "a.B$In"), CASE)[1:]),
    ],
)
def test_results_meet_candidates_that_are_spelled_otherwise(vendor, runner, candidate, result, asked_first):
    vendor.start()
    if asked_first:
        vendor.subset([candidate], runner=runner)
    vendor.record([result], runner)
    vendor.start()
    answer = vendor.subset([candidate], 1, runner)
    assert answer["testPaths"] == [candidate] and answer["summary"]["subset"]["duration"] == 1


def test_no_answer_makes_the_client_run_nothing(vendor):
    tests = [path(name) for name in "abc"]
    vendor.start()
    first = vendor.subset(tests)
    assert first["isBrainless"]
    bins = [
        vendor.subset([], 0.5, subsettingId=first["subsettingId"], splitSubset={"sliceIndex": n, "sliceCount": 4})
        for n in (1, 2, 3, 4)
    ]
    assert all(len(each["testPaths"]) == 1 and not each["isBrainless"] for each in bins)
    assert sorted(names(each["testPaths"])[0] for each in bins[:3]) == list("abc")
    unknown = {"session": {"id": str(vendor.session)}, "subsettingId": 1}
    assert vendor.server.request("POST", "subset", unknown)[0] == 422
    vendor.record(tests)
    vendor.start()
    assert sorted(names(vendor.subset([], getTestsFromPreviousSessions=True)["testPaths"])) == list("abc")


def test_a_repeated_path_is_a_retry_only_in_a_later_upload_from_a_later_run(vendor):
    def send(minute, *statuses, filler=0):
        event = {"testPath": path("twin"), "duration": 1, "createdAt": f"2026-01-01T00:0{minute}:00Z"}
        events = [event | {"status": status} for status in statuses]
        events += [event | {"status": 1, "testPath": path(f"other{n}")} for n in range(filler)]
        vendor.server.ok("POST", f"{vendor.route}/events", {"events": events, "testRunner": "file"})
        return vendor.server.ok("GET", f"gate?session-id={vendor.route.rsplit('/', 1)[1]}")["status"]

    vendor.start()
    assert send(1, 0, 1) == send(1, 1) == "FAILED" and send(2, 1, 1) == "PASSED"
    # A full chunk is continued by the next request, whatever time the client stamps on that.
    assert send(3, 0, filler=999) == send(4, 1, filler=1) == "FAILED" and send(5, 1, filler=2) == "PASSED"
    # With a size that is merely round, a later request that has nothing new is a retry.
    assert send(6, 0, filler=49) == "FAILED" and send(7, 1) == "PASSED"


def test_the_first_version_names_sessions_and_splits_by_group(vendor):
    vendor.start()
    vendor.server.ok("PATCH", vendor.route, {"name": "n"})
    assert vendor.server.ok("GET", "builds/b1/test_session_names/n") == {"id": vendor.session}
    vendor.record([path("a", CASE)], group="web")
    earlier, later = (vendor.subset([path("a"), path("cart")], 1)["subsettingId"] for _ in range(2))
    groups = vendor.server.ok("POST", f"subset/{later}/split-by-groups")["splitGroups"]
    assert {group["groupName"]: names(group["subset"]) for group in groups} == {"web": ["a"], "nogroup": ["cart"]}
    assert vendor.server.ok("GET", f"subset-analyze/{later}/previous") == {"previousSubsettingId": earlier}
    assert vendor.server.ok("POST", "subset-analyze/suggest-related-tests", {"changedFiles": ["src/cart.c"]}) == {
        "relatedTests": ["file=cart"]
    }
