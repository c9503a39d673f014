"""On the PYTHONPATH of a process, this stops each call beyond loopback before it is made, and writes it down."""

import os
import sys
from ipaddress import ip_address
from pathlib import Path

HOST_OF = {
    "socket.connect": lambda arguments: arguments[1],
    "socket.sendto": lambda arguments: arguments[1],
    "socket.getaddrinfo": lambda arguments: arguments,
    "socket.gethostbyname": lambda arguments: arguments,
    "socket.gethostbyaddr": lambda arguments: arguments,
}


def is_local(address):
    if not isinstance(address, tuple) or address[0] in (None, "localhost"):
        return True
    try:
        return ip_address(address[0]).is_loopback
    except ValueError:
        return False


def watch(event, arguments):
    if event in HOST_OF and not is_local(address := HOST_OF[event](arguments)):
        with Path(os.environ["OUTSIDE_CALLS"]).open("a") as log:
            log.write(f"{event} {address[0]}\n")
        raise OSError("no call may leave the machine")


sys.addaudithook(watch)
sys.modules["uvloop"] = None  # Its sockets are native, and would pass unseen.
