"""The trigger API and its agents, as CI uses them."""

import subprocess

from harness import BINARY
from servers import wait_until


def trigger(server, code=200, **body):
    status, answer = server.request("POST", "/api/v1/ci/trigger", body, key="aegis_" + server.key)
    assert status == code, answer
    return answer


def run_of(server, run):
    return server.ok("GET", f"/api/v1/ci/runs/{run['id']}")


def names(run):
    return sorted(test["name"] for test in run["tests"])


class Agent:
    def __init__(self, checkout, server, *options):
        self.log = checkout.file("", ".log")
        with self.log.open("w") as log:
            command = [BINARY, "agent", *options]
            self.process = subprocess.Popen(
                command, cwd=checkout.root, env=checkout.env | server.env, stdout=log, stderr=log
            )
        wait_until(lambda: "Waiting for runs" in self.log.read_text() or self.process.poll() is not None)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait() == 0, self.log.read_text()
