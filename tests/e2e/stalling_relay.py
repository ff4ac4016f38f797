"""A TCP relay that makes its client look frozen to PostgreSQL, at a chosen point of the protocol."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

# Only a large statement or answer reaches this many bytes in one direction, without a byte in the other.
LARGE = 200_000


class StallingRelay:
    """`direction` is "statement" or "answer". After `arm`, a large one stops part of the way, until `resume`."""

    def __init__(self, database, direction):
        self.upstream, self.direction = urlsplit(database).port, direction
        self.armed, self.stalled, self.resumed = threading.Event(), threading.Event(), threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = database.replace(f":{self.upstream}/", f":{self.listener.getsockname()[1]}/")
        threading.Thread(target=self.accept, daemon=True).start()

    def arm(self):
        self.armed.set()

    def resume(self):
        self.resumed.set()

    def close(self):
        self.resume()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.relay, args=(self.listener.accept()[0],), daemon=True).start()

    def relay(self, client):
        with client, socket.socket() as database:
            # A small buffer makes the database block soon after the relay stops reading.
            database.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
            database.connect(("127.0.0.1", self.upstream))
            sizes = {}
            answers = threading.Thread(target=self.copy, args=(database, client, "answer", sizes), daemon=True)
            answers.start()
            self.copy(client, database, "statement", sizes)
            answers.join()

    def copy(self, source, target, direction, sizes):
        with contextlib.suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while chunk := source.recv(1 << 16):
                size = sizes.get(direction, 0) + len(chunk)
                sizes.update({"statement": 0, "answer": 0, direction: size})
                if direction == self.direction and size > LARGE and self.armed.is_set():
                    self.stalled.set()
                    self.resumed.wait()
                target.sendall(chunk)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
