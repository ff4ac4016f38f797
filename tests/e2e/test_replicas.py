"""Servers on PostgreSQL, directly and behind PgBouncer, while another process is frozen or holds a workspace's lock."""

import base64
import gzip
import json
import os
import random
import re
import signal
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from harness import BINARY, ROOT, junit
from servers import PgBouncer, wait_until
from stalling_relay import StallingRelay

STALL_SECONDS = 2
QUICK_STALL = {"SMART_TESTS_STALL_TIMEOUT": str(STALL_SECONDS)}
BOTH_ROUTES = pytest.mark.parametrize("route", ["direct", "pgbouncer"])
WORKSPACE_LOCKS = "pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND granted"


class Database:
    """`url` is for the product, and may lead through PgBouncer. `query` always goes to PostgreSQL itself."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.url = self.direct_url = cluster.new_database()

    def query(self, sql):
        return self.cluster.query(self.direct_url, sql)

    def sessions(self, condition):
        sql = f"SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
        return self.query(f"{sql} AND backend_type = 'client backend' AND pid <> pg_backend_pid()").split()

    def builds(self):
        return self.query("SELECT name FROM builds ORDER BY name").split()

    @contextmanager
    def session(self):
        """Gives a function that runs SQL in one session of psql, and waits for it to succeed."""
        options = ["--quiet", "--no-align", "--tuples-only", "--set", "ON_ERROR_STOP=1"]
        command = [self.cluster.programs / "psql", *options, self.direct_url]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as psql:

            def run(sql):
                print(f"{sql}; SELECT 'done';", file=psql.stdin, flush=True)
                assert "done\n" in psql.stdout

            yield run

    @contextmanager
    def table_locked(self, table):
        with self.session() as run:
            run(f"BEGIN; LOCK TABLE {table} IN SHARE MODE")
            yield


@pytest.fixture
def route():
    return "direct"


@pytest.fixture
def database(postgres, route, request):
    made = Database(postgres)
    if route == "pgbouncer":
        pooler = PgBouncer(postgres, pool_size=6)
        request.addfinalizer(pooler.stop)
        made.url = pooler.url(made.url)
    return made


@pytest.fixture
def replica(database, serve):
    def start(*options, url=database.url):
        return serve(url, *options, env=QUICK_STALL)

    return start


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(32)
    yield pool.submit
    pool.shutdown(wait=False)


@contextmanager
def slow_import(project, database, env=QUICK_STALL):
    """Holds the lock of acme/ws in a healthy process, which imports the build `imported` when the block ends."""
    command = [BINARY, "import", "--database", database.url, "--workspace", "acme/ws", "--test-suite", "unit", "-"]
    with subprocess.Popen(command, env=project.env | env, cwd=project.root, stdin=subprocess.PIPE) as process:
        holder = f"state = 'idle in transaction' AND pid IN (SELECT pid FROM {WORKSPACE_LOCKS})"
        wait_until(lambda: database.sessions(f"{holder} AND xact_start < now() - interval '0.3 s'"))
        yield
        process.stdin.write(json.dumps({"build": "imported", "tests": [["a.py", 1, "P"]]}).encode())
    assert process.returncode == 0


def record_build(server, name, **options):
    return server.request("POST", "builds", {"buildNumber": name}, **options)[0]


def waiting_requests(server):
    return int(re.search(r"^smart_tests_waiting_requests (\d+)", server.ok("GET", "/metrics").decode(), re.M)[1])


def attach(server, session, size):
    """The text is random, so that it is still large after the store has compressed it."""
    text = base64.encodebytes(random.Random(1).randbytes(size))
    headers = {"Content-Disposition": 'attachment;filename="log.txt"'}
    return server.request("POST", f"{session.strip()}/attachment", text, headers)[0]


@BOTH_ROUTES
def test_a_replica_frozen_between_statements_loses_its_lock_and_commits_nothing(database, replica, background):
    frozen, healthy = replica(), replica()
    try:
        # The answer to a request with a key is stored last, so the build has been written when the replica stops.
        with database.table_locked("answers"):
            interrupted = background(record_build, frozen, "half", headers={"Idempotency-Key": "1"})
            wait_until(lambda: database.sessions("wait_event = 'relation' AND backend_xid IS NOT NULL"))
            frozen.process.send_signal(signal.SIGSTOP)
            # On a busy machine its threads may run on for a while after the signal.
            os.waitpid(frozen.process.pid, os.WUNTRACED)
        assert record_build(healthy, "meanwhile") == 200
    finally:
        frozen.process.send_signal(signal.SIGCONT)
    assert interrupted.result() == 503
    assert record_build(frozen, "thawed") == 200
    assert database.builds() == ["meanwhile", "thawed"]


@BOTH_ROUTES
def test_a_replica_frozen_while_it_sends_a_statement_loses_its_lock(project, database, replica, background, request):
    relay = StallingRelay(database.url, "statement")
    request.addfinalizer(relay.close)
    frozen, healthy = replica(url=relay.url), replica()
    session = project.start(env=healthy.env)
    relay.arm()
    interrupted = background(attach, frozen, session, 1 << 20)
    wait_until(lambda: database.sessions("state = 'active' AND wait_event = 'ClientRead'") and relay.stalled.is_set())
    assert record_build(healthy, "meanwhile") == 200
    relay.resume()
    assert interrupted.result() == 503
    assert database.query("SELECT COUNT(*) FROM attachments") == "0"
    assert attach(frozen, session, 1 << 20) == 200


@BOTH_ROUTES
def test_a_replica_frozen_while_it_reads_an_answer_loses_its_transaction(
    project, database, replica, background, request
):
    relay = StallingRelay(database.url, "answer")
    request.addfinalizer(relay.close)
    frozen, healthy = replica(url=relay.url), replica()
    # The answer must be larger than all socket buffers on its way.
    assert attach(healthy, project.start(env=healthy.env), 20 << 20) == 200
    relay.arm()
    export = background(frozen.request, "POST", "native/export", [{"details": True}])
    wait_until(relay.stalled.is_set)
    (blocked,) = wait_until(lambda: database.sessions("wait_event = 'ClientWrite'"))
    wait_until(lambda: not database.sessions(f"pid = {blocked}"))
    relay.resume()
    assert export.result()[0] == 503
    assert record_build(frozen, "thawed") == 200


@BOTH_ROUTES
def test_long_work_keeps_its_lock_and_its_waiters_block_nobody_else(project, database, replica, background):
    server = replica("--threads", "2", "--lock-timeout", "600")
    other = server.env | {"SMART_TESTS_TOKEN": server.token("acme/other")}
    session = project.start(build="first", env=server.env)
    # A waiting request is run again, and must not be decompressed again.
    events = gzip.compress(json.dumps({"events": [], "testRunner": "file", "noBuild": True}).encode())
    with slow_import(project, database):
        writes = [background(record_build, server, f"waited{number}") for number in range(8)]
        writes.append(background(attach, server, session, 100))
        route = "builds/nobuild/test_sessions/0/events"
        writes.append(background(lambda: server.request("POST", route, events, {"Content-Encoding": "gzip"})[0]))
        wait_until(lambda: waiting_requests(server) == len(writes))

        server.ok("GET", "/intake/ready")
        server.ok("GET", "builds/first")
        assert "Recorded" in project.record(project.start(env=other), ["a.py"], env=other)["stderr"]
        wait_until(lambda: database.sessions(f"xact_start < now() - interval '{3 * STALL_SECONDS} s'"))
        assert not any(write.done() for write in writes)
    assert [write.result() for write in writes] == [200] * len(writes)
    assert {"imported", *(f"waited{number}" for number in range(8))} <= set(database.builds())


def test_each_process_is_held_to_its_own_stall_timeout(project, database, replica):
    replica()
    # It sends no heartbeat during this test, while the replica looks for stalled transactions several times.
    with slow_import(project, database, env={"SMART_TESTS_STALL_TIMEOUT": "3600"}):
        silent = f"state = 'idle in transaction' AND state_change < now() - interval '{2 * STALL_SECONDS} s'"
        wait_until(lambda: database.sessions(silent))
    assert database.builds() == ["imported"]
    wrong = {"SMART_TESTS_STALL_TIMEOUT": "0"}
    assert "SMART_TESTS_STALL_TIMEOUT" in project.refusal("export", "--database", database.url, env=wrong)


def test_an_upload_that_gets_no_turn_waits_in_the_outbox(project, database, replica):
    server = replica("--lock-timeout", "1")
    session = project.start(env=server.env)
    with slow_import(project, database):
        assert record_build(server, "refused") == 503
        # The vendor's client must stop here, because it has no tests to fall back on.
        assert server.request("POST", "subset", {"testPaths": []}, {"Idempotency-Key": "1"})[0] == 422
        said = project.record_report(session, project.file(junit(["kept.py"])), env=server.env)["stderr"]
        assert "HTTP 503" in said and "outbox" in said
    assert "kept.py" not in project.run("export", "--database", database.url, "--workspace", "acme/ws").stdout
    assert "Sent 1 upload" in project.run("verify", env=server.env).stderr
    assert "kept.py" in project.run("export", env=server.env).stdout
    assert "refused" not in database.builds()


def test_requests_whose_clients_gave_up_leave_no_session_or_subset(project, database, replica):
    server = replica()
    project.env |= server.env
    first = project.start(build="b")
    project.record(first, ["a.py"])
    subset = {"session": {"id": first.strip().split("/")[-1]}, "testPaths": [[{"type": "file", "name": "b.py"}]]}
    with slow_import(project, database):
        for route, body in (("builds/b/test_sessions", "{}"), ("subset", json.dumps(subset))):
            head = f"POST /intake/organizations/acme/workspaces/ws/{route} HTTP/1.1\r\nContent-Length: {len(body)}"
            with socket.create_connection(("127.0.0.1", server.port)) as client:
                client.sendall(f"{head}\r\nAuthorization: Bearer {server.key}\r\n\r\n{body}".encode())
        second = project.run("record", "session", "--build", "b", "--test-suite", "unit")
        assert "outbox" in second.stderr and waiting_requests(server) == 3
    wait_until(lambda: sum(event.get("status") == 408 for event in server.events()) == 3)
    project.record(second.stdout, ["c.py"])
    assert project.verdict("--build", "b")["verdict"] == "passed"
    assert database.query("SELECT COUNT(*) FROM subsets") == "0"


def test_replicas_share_one_pooled_session_and_leave_nothing_in_it(suite, postgres, serve, request):
    pooler = PgBouncer(postgres, pool_size=1)
    request.addfinalizer(pooler.stop)
    url = pooler.url(postgres.new_database())
    settings = "SELECT name, setting FROM pg_settings WHERE name LIKE '%timeout' ORDER BY name"
    before = postgres.query(url, settings)
    servers = [serve(url), serve(url)]
    replicas = [server.env | {"CI": "true"} for server in servers]
    suite.run("import", "-", stdin=suite.run("export").stdout, env=replicas[0])

    def worker(number):
        env = replicas[number % 2]
        session = suite.start(build="run", env=env)
        tests = suite.subset(session, "--target", "60%", "--bin", f"{number}/4", env=env)["tests"]
        assert "Recorded" in suite.record(session, tests, env=env)["stderr"]
        return tests

    with ThreadPoolExecutor(4) as pool:
        assert len({test for tests in pool.map(worker, range(1, 5)) for test in tests}) == 12
    assert [event for server in servers for event in server.events() if event["level"] == "error"] == []
    assert postgres.query(url, settings) == before
    assert postgres.query(url, "SELECT name FROM pg_prepared_statements") == ""
    assert (
        postgres.query(url, "SELECT objid FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'") == ""
    )


def load_format_1(project, database):
    """Copies the SQLite store of format 1 into PostgreSQL, with the types that its version gave to the columns."""
    file = project.file(gzip.decompress((ROOT / "tests/e2e/stores/1.sqlite3.gz").read_bytes()), ".sqlite3")
    with closing(sqlite3.connect(file)) as store, database.session() as run:
        for table, schema in store.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'table'").fetchall():
            identity = "id BIGINT GENERATED BY DEFAULT AS IDENTITY (START 1000) PRIMARY KEY"
            run(schema.replace("id INTEGER PRIMARY KEY", identity).replace(" BLOB ", " BYTEA "))
            for row in store.execute(f"SELECT * FROM {table}"):
                texts = ["\\x" + value.hex() if isinstance(value, bytes) else str(value) for value in row]
                run(f"INSERT INTO {table} VALUES ({', '.join(f'$v${text}$v$' for text in texts)})")


def test_an_upgrade_converts_an_old_write_in_flight_and_fails_later_ones(project, database, replica, background):
    load_format_1(project, database)
    database.query(f"ALTER DATABASE {database.url.rsplit('/', 1)[1]} SET deadlock_timeout = '3 s'")
    with database.session() as old:
        old("BEGIN; SET LOCAL deadlock_timeout = '60 s'; UPDATE subsets SET ranks = ranks")
        upgrade = background(replica)
        wait_until(lambda: database.sessions("wait_event = 'relation'"))
        # The migration has locked this table already, so it meets a deadlock, and must start again.
        old(
            "INSERT INTO sessions (workspace_id, public_id, uid, build_id, suite_id, started_at, flavor, details, "
            "relevance) SELECT workspace_id, 7, 'late', build_id, suite_id, started_at, flavor, details, relevance "
            "FROM sessions LIMIT 1; COMMIT"
        )
    upgrade.result()
    assert len(project.exported("--database", database.url)) == 2
    converted = ["relevance FROM sessions", "results FROM reports", "tests FROM plans", "breaks FROM plans"]
    for column in (*converted, "ranks FROM subsets", "altitude FROM altitudes", "altitude_id FROM checkpoints"):
        with pytest.raises(subprocess.CalledProcessError):
            database.query(f"SELECT {column}")


def test_a_replica_stops_serving_when_a_newer_one_has_migrated(project, database, replica):
    server = replica()
    session = project.start(env=server.env)
    database.query("INSERT INTO migrations VALUES (999)")
    assert server.request("GET", "/intake/ready")[0] == 503
    assert "Kept for later" in project.record(session, ["a.py"], env=server.env)["stderr"]
    assert database.query("SELECT COUNT(*) FROM reports") == "0"
    assert "upgrade smart-tests" in server.log.read_text()
