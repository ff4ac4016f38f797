"""Access, limits and operation."""

import gzip
import json
import random
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import ROOT, junit
from servers import Postgres, wait_until

OPENAPI = json.loads((ROOT / "docs/openapi.json").read_text())
DATABASES = pytest.mark.parametrize("kind", ["sqlite", "postgresql"])


@DATABASES
def test_every_route_checks_the_token(serve, new_database, kind):
    server = serve(new_database(kind))
    revoked, reader, stranger = (
        server.token("acme/ws"),
        server.token("acme/ws", "--scope", "read"),
        server.token("acme/other", "--scope", "admin"),
    )
    server.project.run("token", "revoke", revoked, "--database", server.database)
    for template, methods in OPENAPI["paths"].items():
        route = re.sub(r"\{\w+\}", "1", template.replace("{organization}", "acme").replace("{workspace}", "ws"))
        for method, operation in methods.items():
            if method == "parameters":
                continue
            body = None if method == "get" else {}
            keys = ("", revoked, server.key[:-1], stranger, reader, server.key)
            statuses = [server.request(method.upper(), route, body, key=key)[0] for key in keys]
            scope = operation["x-scope"]
            assert statuses[:3] == [401 if scope else 200] * 3, route
            # A route that names no workspace serves the key's own.
            assert statuses[3] != 401 and (statuses[3] == 403) == ("{workspace}" in template), route
            assert [status == 403 for status in statuses[4:]] == [scope in ("write", "admin"), scope == "admin"], route
            assert max(statuses) < 500
    assert server.request("GET", "/nowhere", key="")[0] == 401
    assert server.key.split(":")[2] not in server.log.read_text()


def test_workspaces_share_nothing(project, serve):
    server = serve()
    session = project.start(build="b", env=server.env)
    subset = project.subset(session, tests=["a.py"], env=server.env)["subset_id"]
    other = server.env | {"SMART_TESTS_TOKEN": server.token("acme/other")}
    assert project.exported(env=other) == []
    assert "not in this store" in project.refusal("subset", "file", "--session", session, stdin="a.py", env=other)
    assert "not in this store" in project.refusal("inspect", "subset", "--subset-id", subset, env=other)
    assert "not in this store" in project.refusal("record", "session", "--build", "b", "--test-suite", "u", env=other)


def test_an_admin_manages_tokens_and_no_key_is_stored(project, serve):
    server = serve()
    admin = server.env | {"SMART_TESTS_TOKEN": server.token("acme/ws", "--scope", "admin")}
    assert "needs admin" in project.refusal("token", "list", env=server.env)
    key = project.run("token", "create", "--label", "nightly", env=admin).stdout.strip()
    row = next(row for row in project.run("token", "list", env=admin).stdout.splitlines() if "nightly" in row)
    project.run("verify", env=admin | {"SMART_TESTS_TOKEN": key})
    project.run("token", "revoke", row.split()[1], env=admin)
    assert "revoked" in project.run("verify", env=admin | {"SMART_TESTS_TOKEN": key}, code=2).stderr
    stored = b"".join(file.read_bytes() for file in project.root.parent.glob("team.sqlite3*"))
    assert b"nightly" in stored and key.split(":")[2].encode() not in stored


def test_limits(serve, tmp_path):
    server = serve(tmp_path / "team.sqlite3", "--max-body", "1", "--idle-timeout", "1")
    large = b" " * (3 << 20)
    for body, headers, status in [
        (large, {}, 413),
        (large, {"Transfer-Encoding": "chunked"}, 413),
        (gzip.compress(large), {"Content-Encoding": "gzip"}, 413),
        (gzip.compress(b"{}")[:-4], {"Content-Encoding": "gzip"}, 422),
        (b"[" * 1000, {}, 422),
        (b'{"commitHashes": 1}', {}, 422),
        (b"{}", {"Content-Encoding": "br"}, 415),
        (b"{}", {"Cookie": "x" * 20_000}, 431),
    ]:
        assert server.request("POST", "builds", body, headers)[0] == status, headers
    assert server.request("POST", "builds", large[:500_000], key="")[0] == 401
    with socket.create_connection(("127.0.0.1", server.port)) as silent:
        assert silent.recv(1) == b""
    metrics = server.ok("GET", "/metrics").decode()
    assert 'smart_tests_requests_total{method="POST",route="/builds",status="413"} 3' in metrics


def test_sigterm_finishes_the_request_at_hand(serve):
    server = serve()
    head = "POST /intake/organizations/acme/workspaces/ws/builds HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as idle, socket.create_connection(
        ("127.0.0.1", server.port)
    ) as busy:
        busy.sendall(f"{head}Authorization: Bearer {server.key}\r\nContent-Length: 19\r\n\r\n".encode())
        assert b"100 Continue" in busy.recv(100)
        server.process.terminate()
        assert idle.recv(1) == b""
        busy.sendall(b'{"buildNumber":"b"}')
        assert b"200 OK" in busy.recv(100)
    assert server.process.wait() == 0 and server.events()[-1]["event"] == "stopped"


def test_tls_is_served_checked_and_required_beyond_this_machine(project, serve, tmp_path):
    assert "--tls-cert" in project.refusal("serve", "--listen", "0.0.0.0:0")
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-out", certificate, "-keyout", key, *subject],
        check=True,
        capture_output=True,
    )
    env = serve(tmp_path / "team.sqlite3", "--tls-cert", certificate, "--tls-key", key).env
    assert "not trusted" in project.run("verify", env=env, code=2).stderr
    project.run("verify", env=env | {"REQUESTS_CA_BUNDLE": str(certificate)})
    project.run("verify", "--skip-cert-verification", env=env)


def test_two_replicas_hand_out_the_same_bins(suite, serve, new_database):
    database = new_database("postgresql")
    replicas = [serve(database).env | {"CI": "true"} for _ in range(2)]
    suite.run("import", "-", stdin=suite.run("export").stdout, env=replicas[0])

    def worker(number):
        env = replicas[number % 2]
        session = suite.start(build="run", env=env)
        subset = suite.subset(session, "--target", "60%", "--bin", f"{number}/4", env=env)
        suite.record(session, subset["tests"], failed=subset["tests"][:1], env=env)
        return subset["tests"]

    with ThreadPoolExecutor(2) as pool:
        bins = list(pool.map(worker, range(1, 5)))
    assert [len(each) for each in bins] == [3] * 4 and len({test for each in bins for test in each}) == 12
    assert worker(2) == bins[1]


@pytest.mark.parametrize("victim", ["sqlite server", "postgresql server", "postgresql"])
def test_a_kill_during_uploads_loses_and_repeats_nothing(project, serve, new_database, victim, request):
    cluster = Postgres() if victim == "postgresql" else None
    if cluster:
        request.addfinalizer(cluster.remove)
    server = serve(cluster.new_database() if cluster else new_database(victim.split()[0]))
    sessions = [project.start(env=server.env) for _ in range(16)]
    acknowledged, done = [], []

    def client(number):
        env = server.env | {"SMART_TESTS_HOME": str(project.scratch / f"home{number}")}
        for upload in range(1000):
            if done:
                return upload, env
            tests = [f"t{number}_{upload}_{case}.py" for case in range(20)]
            said = project.record_report(sessions[number], project.file(junit(tests)), env=env)["stderr"]
            acknowledged.extend(tests if "Recorded" in said else [])

    def stored():
        reports = [
            report for line in project.exported(env=server.env) for report in line["smart_tests"].get("reports", [])
        ]
        return [case[0].split("#")[0].removeprefix("file=") for report in reports for case in report["cases"]]

    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(client, number) for number in range(16)]
        try:
            for _ in range(2):
                goal = len(acknowledged) + 20 * 20
                wait_until(lambda: len(acknowledged) > goal)
                (cluster or server).kill()
                (cluster or server).start()
        finally:
            done.append(True)
    assert set(acknowledged) <= set(stored())
    for each in clients:
        project.run("verify", env=each.result()[1])
    assert len(stored()) == len(set(stored())) == 20 * sum(each.result()[0] for each in clients)


def test_a_workspace_moves_between_all_three_stores_whole(suite, serve, new_database):
    session = suite.start(build="é 1")
    suite.record(session, suite.subset(session, "--target", "20%")["tests"])
    suite.run("record", "attachment", "--session", session, "README")
    suite.run("update", "alias", "--alias", "stable", "--build", "é 1")
    history = original = suite.run("export").stdout
    for env in (serve().env, serve(new_database("postgresql")).env, {"SMART_TESTS_HOME": str(suite.scratch / "back")}):
        suite.run("import", "-", stdin=history, env=env)
        history = suite.run("export", env=env).stdout
        assert history == original


@DATABASES
def test_a_backup_restores_the_history_and_the_tokens(project, serve, new_database, request, kind):
    server = serve(new_database(kind))
    project.record(project.start(env=server.env), ["a.py"], env=server.env)
    if kind == "sqlite":
        restored = project.scratch / "copy.sqlite3"
        project.run("backup", "--database", server.database, restored)
    else:
        restored, cluster = new_database(kind), request.getfixturevalue("postgres")
        cluster.call("pg_dump", "--format=custom", "--file=dump", server.database)
        cluster.call("pg_restore", "--dbname", restored, "dump")
    env = server.env | {"SMART_TESTS_BASE_URL": serve(restored).url}
    assert project.exported(env=env) == project.exported(env=server.env) != []
    project.record(project.start(env=env), ["b.py"], env=env)


def test_wrong_values_are_refused_and_a_lost_database_stops_a_client_without_a_list(project, serve, request):
    cluster = Postgres()
    request.addfinalizer(cluster.remove)
    server = serve(cluster.new_database())
    subset = project.subset(project.start(env=server.env), tests=["a.py"], env=server.env)["subset_id"]
    for number, count in ((1, 0), (5, 2), (1, 10**12)):
        assert server.request("POST", "native/slice", [subset, {"bin": {"number": number, "count": count}}])[0] == 422
    long = random.Random(1).randbytes(4000).hex()
    assert "cannot keep" in project.refusal("record", "build", "--build", long, env=server.env)
    cluster.kill()
    bodies = [{"testPaths": paths} for paths in ([], [[{"type": "file", "name": "a"}]])]
    assert [server.request("POST", "subset", body, {"Content-Encoding": "gzip"})[0] for body in bodies] == [422, 503]
    assert [server.request("GET", f"/intake/{check}")[0] for check in ("live", "ready")] == [200, 503]
    cluster.start()
    server.ok("GET", "/intake/ready")
