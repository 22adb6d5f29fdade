"""HTTP, SOCKS4 and SOCKS5 proxies on loopback. Each leads to one server, whatever it is asked for,
and notes what that was."""

import base64
import contextlib
import socket
import threading

from .server import Server, hang_up


def read(connection, count):
    data = connection.recv(count, socket.MSG_WAITALL)
    if len(data) < count:
        raise ConnectionError
    return data


def read_until(connection, end):
    data = b""
    while not data.endswith(end):
        data += read(connection, 1)
    return data.removesuffix(end).decode()


def copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    hang_up(target)


class Proxy(Server):
    """`login` is the USER:PASSWORD that it demands. `asked` lists each HOST:PORT."""

    def __init__(self, port, login=None):
        self.target, self.login, self.asked = ("127.0.0.1", port), login, []
        super().__init__()

    def relay(self, connection, first=b""):
        with socket.create_connection(self.target) as onward:
            onward.sendall(first)
            back = threading.Thread(target=copy, args=(onward, connection), daemon=True)
            back.start()
            copy(connection, onward)
            back.join()


class HttpProxy(Proxy):
    """RFC 9110: CONNECT, or a request whose target is a whole URL."""

    def serve(self, connection):
        head = read_until(connection, b"\r\n\r\n")
        method, target, _ = head.split("\r\n")[0].split()
        if self.login and base64.b64encode(self.login.encode()).decode() not in head:
            connection.sendall(b"HTTP/1.1 407 Login\r\nContent-Length: 0\r\n\r\n")
        elif method == "CONNECT":
            self.asked.append(target)
            connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            self.relay(connection)
        else:
            self.asked.append(target.split("/")[2])
            self.relay(connection, f"{head}\r\n\r\n".encode())


class Socks4Proxy(Proxy):
    def serve(self, connection):
        request = read(connection, 8)
        read_until(connection, b"\0")
        by_name = request[4:7] == bytes(3)  # SOCKS4a
        host = read_until(connection, b"\0") if by_name else socket.inet_ntoa(request[4:])
        self.asked.append(f"{host}:{int.from_bytes(request[2:4], 'big')}")
        connection.sendall(b"\0\x5a" + bytes(6))
        self.relay(connection)


class Socks5Proxy(Proxy):
    """RFC 1928, with the passwords of RFC 1929."""

    def admits(self, connection):
        read(connection, read(connection, 2)[1])
        connection.sendall(b"\5\2" if self.login else b"\5\0")
        if not self.login:
            return True
        user = read(connection, read(connection, 2)[1])
        password = read(connection, read(connection, 1)[0])
        admitted = user + b":" + password == self.login.encode()
        connection.sendall(b"\1\0" if admitted else b"\1\1")
        return admitted

    def serve(self, connection):
        if not self.admits(connection):
            return
        by_name = read(connection, 4)[3] == 3
        address = read(connection, read(connection, 1)[0] if by_name else 4)
        host = address.decode() if by_name else socket.inet_ntoa(address)
        self.asked.append(f"{host}:{int.from_bytes(read(connection, 2), 'big')}")
        connection.sendall(b"\5\0\0\1" + bytes(6))
        self.relay(connection)
