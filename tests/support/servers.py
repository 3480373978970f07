"""What starting any real server takes: a port, and waiting for it."""

import socket
import time

PATIENCE = 120  # seconds


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def until(holds, failure="it never came true", pause=0.02):
    deadline = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < deadline, failure
        time.sleep(pause)
    return found
