"""Talks to the server without a browser, as docs/browser-protocol.md says."""

import http.client
import json
import struct
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from served import PATIENCE, socket_of
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

State = dict[str, Any]

UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
           "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def fetch(port: int, target: str, headers: dict[str, str] | None = None, method: str = "GET",
          body: bytes | None = None) -> Answer:
    """Always from loopback, whatever the Host header says."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, target, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


def leb128(data: Iterator[int]) -> int | None:
    value = 0
    for place, byte in enumerate(data):
        value |= (byte & 127) << 7 * place
        if byte < 128:
            return value
    return None


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.hello: State = json.loads(socket.recv(PATIENCE))
        self.state: State = {}  # The latest value of each field of `update`.
        self.notices: list[State] = []
        self.samples: dict[tuple[int, int], int] = {}  # Those of the frame that are not 0, by column and row.
        self.commands = 0

    def send(self, kind: str, **fields: object) -> None:
        self.socket.send(json.dumps({"type": kind, **fields}))

    def look(self, side: int) -> None:
        """At a square around the origin, with a pixel for each cell."""
        self.send("view", serial=1, x="0", y="0", zoom=0, width=side, height=side)

    def read(self) -> None:
        message = self.socket.recv(PATIENCE)
        assert isinstance(message, bytes)
        end = 4 + struct.unpack_from("<I", message)[0]
        update = json.loads(message[4:end])
        self.state.update(update)
        self.notices += update.get("notices", [])
        if "frame" in update:
            self.apply(update["frame"], message[end:])

    def apply(self, frame: State, payload: bytes) -> None:
        assert frame["shift"] in (None, [0, 0]), "this client does not pan"
        if frame["shift"] is None:
            self.samples = {}
        runs = iter(zlib.decompress(payload) if payload else b"")
        at = 0
        while (skip := leb128(runs)) is not None:
            at += skip
            for _ in range(leb128(runs) or 0):
                self.samples[at % frame["width"], at // frame["width"]] = next(runs)
                at += 1

    def cells(self) -> set[tuple[int, int]]:
        frame = self.state["frame"]
        assert frame["level"] == 0
        return {(int(frame["x"]) + i, int(frame["y"]) + j) for (i, j), sample in self.samples.items() if sample}

    def until(self, holds: Callable[[State], object]) -> State:
        deadline = time.monotonic() + PATIENCE
        while "status" not in self.state and "search" not in self.state or not holds(self.state):
            assert time.monotonic() < deadline, self.state
            self.read()
            with suppress(ConnectionClosed):  # More may have arrived before the end, and the next read tells of that.
                self.send("ack", seq=self.state["seq"])
        return self.state

    def command(self, kind: str, **fields: object) -> list[str]:
        """Waits until it has been carried out or refused, and gives its errors."""
        self.commands += 1
        self.notices = []
        self.send(kind, id=self.commands, **fields)
        self.until(lambda state: state.get("done") == self.commands)
        return [notice["text"] for notice in self.notices if notice["kind"] == "error"]


@contextmanager
def client_of(address: str) -> Iterator[Client]:
    with connect(socket_of(address), proxy=None, max_size=None, max_queue=None, open_timeout=PATIENCE,
                 ping_interval=None) as socket:
        yield Client(socket)


def generation(state: State) -> int:
    return int(state["status"]["generation"])
