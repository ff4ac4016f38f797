"""A load balancer, which gives each connection to the next of its ports that takes it."""

import contextlib
import itertools
import socket
import threading


def copy(source, target):
    with contextlib.suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


class Balancer(contextlib.AbstractContextManager):
    def __init__(self, ports):
        self.ports = ports
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def __exit__(self, *error):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            for turn in itertools.cycle(range(len(self.ports))):
                ports = self.ports[turn:] + self.ports[:turn]
                threading.Thread(target=self.relay, args=(self.listener.accept()[0], ports), daemon=True).start()

    def relay(self, client, ports):
        with client:
            for port in ports:
                with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as server:
                    threading.Thread(target=copy, args=(server, client), daemon=True).start()
                    return copy(client, server)
