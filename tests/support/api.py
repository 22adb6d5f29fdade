"""Asking the TCP API of a miner that the test started."""

import contextlib
import re
import socket

from .miner import PATIENCE, wait_until

STRANGER = "127.0.0.2"  # to the API, only 127.0.0.1 is this machine


def port_of(miner):
    miner.wait_for("API listening")
    return int(re.search(r"API listening on [\d.]+:(\d+)", miner.log)[1])


def connect(port, source="127.0.0.1"):
    return socket.create_connection(("127.0.0.1", port), PATIENCE, (source, 0))


def read_all(connection):
    reply = b""
    with contextlib.suppress(ConnectionResetError):
        while more := connection.recv(65536):
            reply += more
    return reply.decode()


def ask(port, request, source="127.0.0.1"):
    with connect(port, source) as connection:
        with contextlib.suppress(ConnectionError):
            connection.sendall(request.encode())
        return read_all(connection)


def records(port, request):
    reply = ask(port, request)
    assert reply.endswith("|\0"), reply
    return [dict(pair.split("=") for pair in text.split(";")) for text in reply[:-2].split("|")]


def wait_for_reply(port, request, condition):
    """For a miner whose log does not say when it listens."""

    def attempt():
        with contextlib.suppress(ConnectionRefusedError):
            reply = ask(port, request)
            return condition(reply) and reply
        return None

    return wait_until(attempt)
