"""A TCP server on loopback that can go down and come back on its port."""

import contextlib
import socket
import threading

from .lifetime import Scoped, keep


def free_port():
    """A port that refuses connections. Only a server that asks for it by number can get it."""
    holder = keep(socket.socket())
    holder.bind(("127.0.0.1", 0))
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return holder.getsockname()[1]


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


def hang_up(connection, how=socket.SHUT_RDWR):
    with contextlib.suppress(OSError):
        connection.shutdown(how)


class Server(Scoped):
    """A subclass's `serve` runs in a thread for each connection. What it adds to `faults` fails the
    test."""

    def __init__(self, host="127.0.0.1", up=True, tls=None):
        self.host, self.port, self.tls = host, 0, tls
        self.keeper = self.bound_socket()  # so that nobody else gets the port while we are down
        self.port = self.keeper.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.listener, self.connections, self.arrivals, self.faults = None, set(), 0, []
        super().__init__()
        if up:
            self.come_up()

    def bound_socket(self):
        bound = socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        bound.bind((self.host, self.port))
        return bound

    def come_up(self):
        self.listener = self.bound_socket()
        self.listener.listen(socket.SOMAXCONN)
        self.acceptor = threading.Thread(target=self.listen, args=(self.listener,), daemon=True)
        self.acceptor.start()

    def listen(self, listener):
        with listener, contextlib.suppress(OSError):
            while True:
                connection = listener.accept()[0]
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.connections.add(connection)
                self.arrivals += 1
                threading.Thread(target=self.attend, args=(connection,), daemon=True).start()

    def attend(self, connection):
        with connection, contextlib.suppress(OSError):
            if self.tls:
                with self.tls.wrap_socket(connection.dup(), server_side=True) as secured:
                    self.serve(secured)
            else:
                self.serve(connection)
        self.connections.discard(connection)

    def drop_connections(self):
        for connection in list(self.connections):
            hang_up(connection)

    def go_down(self):
        if self.listener:
            hang_up(self.listener)
            self.acceptor.join()
        self.listener = None
        self.drop_connections()

    def close(self):
        self.go_down()
        self.keeper.close()
        assert not self.faults, self.faults[:3]
