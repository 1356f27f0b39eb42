"""A link between a browser and a server on loopback, which a test can cut or stall."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, server_port: int) -> None:
        self.flowing = threading.Event()  # While it is clear, what the server sends is held back.
        self.flowing.set()
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = int(self._listener.getsockname()[1])
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._is_cut = False
        threading.Thread(target=self._accept, daemon=True).start()

    def address_for(self, address: str) -> str:
        return address.replace(f":{self._server_port}/", f":{self.port}/")

    def cut(self) -> None:
        """Ends every connection, and each new one until `mend`."""
        with self._lock:
            self._is_cut = True
            for end in self._sockets:
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self._is_cut = False

    def close(self) -> None:
        self.cut()
        self.flowing.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        for end in [self._listener, *self._sockets]:
            end.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                with self._lock:
                    if self._is_cut:
                        browser.close()
                        continue
                    server = socket.create_connection(("127.0.0.1", self._server_port))
                    self._sockets += [browser, server]
                threading.Thread(target=self._copy, args=(browser, server, False), daemon=True).start()
                threading.Thread(target=self._copy, args=(server, browser, True), daemon=True).start()

    def _copy(self, source: socket.socket, target: socket.socket, may_stall: bool) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if may_stall:
                    self.flowing.wait()
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)
