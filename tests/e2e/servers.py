"""Real servers, PostgreSQL and PgBouncer, each on a free port of this machine."""

import gzip
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from harness import BINARY, numbers


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.folder = Path(tempfile.mkdtemp())
        # It refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.call("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale", "data")
        self.start()

    def call(self, program, *arguments, check=True):
        env = {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGUSER": "test"}
        command = [self.programs / program, *arguments]
        return subprocess.run(command, cwd=self.folder, env=env, user=self.user, capture_output=True, check=check)

    def start(self):
        def running():
            # After a kill, it starts only once the old processes have gone.
            if self.process is None or self.process.poll() is not None:
                command = [self.programs / "postgres", "-D", "data", "-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
                self.process = subprocess.Popen(command, cwd=self.folder, user=self.user, stderr=subprocess.DEVNULL)
            return self.call("pg_isready", check=False).returncode == 0

        self.process = None
        wait_until(running)

    def kill(self):
        self.process.send_signal(signal.SIGSTOP)
        subprocess.run(["pkill", "-KILL", "--parent", str(self.process.pid)])
        self.process.kill()
        self.process.wait()

    def remove(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder)

    def new_database(self):
        name = f"store{next(numbers)}"
        self.call("createdb", name)
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def query(self, database, sql):
        return self.call("psql", "--no-align", "--tuples-only", "--command", sql, database).stdout.decode().strip()


class PgBouncer:
    """Pools in transaction mode, and hands out its sessions in rotation, so that a client rarely gets one twice."""

    def __init__(self, cluster, pool_size):
        self.cluster, self.port = cluster, free_port()
        settings = cluster.folder / f"pgbouncer{self.port}.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            f"pool_mode = transaction\ndefault_pool_size = {pool_size}\nserver_round_robin = 1\n"
        )
        self.process = subprocess.Popen(["/usr/sbin/pgbouncer", "--quiet", settings], user=cluster.user)
        wait_until(lambda: cluster.call("pg_isready", "--port", str(self.port), check=False).returncode == 0)

    def url(self, database):
        return database.replace(f":{self.cluster.port}/", f":{self.port}/")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Server:
    def __init__(self, project, database, *options, env=None):
        self.project, self.database, self.options = project, str(database), options
        self.own_env = env or {}
        self.port = 0
        self.start()
        self.key = self.token("acme/ws")

    def start(self):
        self.log = self.project.file("", ".log")
        command = [BINARY, "serve", "--listen", f"127.0.0.1:{self.port}", "--database", self.database, *self.options]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=self.project.env | self.own_env, stderr=log)
        wait_until(lambda: "\n" in self.log.read_text() or self.process.poll() is not None)
        self.url = self.events()[0]["url"]
        self.port = int(self.url.rsplit(":", 1)[1])

    def events(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process.poll() != -signal.SIGKILL:
            self.process.terminate()
            assert self.process.wait() == 0, self.log.read_text()

    def token(self, workspace, *options):
        command = ("token", "create", "--workspace", workspace, "--database", self.database, *options)
        return self.project.run(*command).stdout.strip()

    @property
    def env(self):
        return {"SMART_TESTS_BASE_URL": self.url, "SMART_TESTS_TOKEN": self.key}

    def request(self, method, path, body=None, headers=(), key=None):
        """The status and the answer. A path without a leading slash is below the workspace."""
        key = self.key if key is None else key
        headers = dict(headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        if body is not None and not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
            body = gzip.compress(body) if headers.get("Content-Encoding") == "gzip" else body
        chunked = headers.get("Transfer-Encoding") == "chunked"
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        path = path if path.startswith("/") else f"/intake/organizations/acme/workspaces/ws/{path}"
        connection.request(
            method, path, iter([body[:5], body[5:]]) if chunked else body, headers, encode_chunked=chunked
        )
        answer = connection.getresponse()
        content = answer.read()
        connection.close()
        return answer.status, json.loads(content) if "json" in answer.getheader("Content-Type") else content

    def ok(self, *request, **options):
        status, answer = self.request(*request, **options)
        assert status == 200, answer
        return answer
