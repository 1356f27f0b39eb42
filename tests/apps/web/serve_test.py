"""`warplife serve`: what it prints, how it ends, and how it treats its clients."""

import json
import re
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
from plain_client import UPGRADE, client_of, fetch, generation
from served import PATIENCE, program, served, token_of
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection


def refusal(*arguments: str) -> str:
    ended = subprocess.run([program(), *arguments], capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "token" not in ended.stderr
    return ended.stderr


def closing_code(connection: ClientConnection) -> int | None:
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            connection.recv(PATIENCE)
    return closed.value.rcvd.code if closed.value.rcvd else None


def test_it_prints_the_addresses_and_the_tunnel() -> None:
    with served("serve", "glider") as server:
        first, second, third = server.errors.splitlines()
        port = server.port
        assert re.fullmatch(rf"Open http://127\.0\.0\.1:{port}/\?token=[0-9a-f]{{32}}", first)
        assert server.watch_address in second and server.watch_address != server.address
        assert re.search(rf"ssh -L {port}:127\.0\.0\.1:{port} (\S+@)?{re.escape(socket.gethostname())}$", third)
        server.stop()
        assert server.output == ""


def test_json_gives_the_addresses() -> None:
    with served("serve", "--json") as server:
        server.stop()
        assert json.loads(server.output) == {"address": server.address, "watch_address": server.watch_address,
                                             "host": "127.0.0.1", "port": server.port}


def test_it_listens_only_on_loopback_unless_told() -> None:
    def is_bound(address: str, port: int) -> bool:
        with socket.socket() as probe:
            try:
                probe.bind((address, port))
            except OSError:
                return True
            return False

    with served("serve") as server:
        assert is_bound("127.0.0.1", server.port) and not is_bound("127.0.0.77", server.port)
    with served("serve", "--host", "localhost") as server:
        assert "warning" not in server.errors and server.address.startswith("http://localhost:")
    with served("serve", "--host", "0.0.0.0") as server:
        assert is_bound("127.0.0.77", server.port)
        assert re.match("warning: .* other machines can reach", server.errors)
        host = f"{socket.gethostname()}:{server.port}"
        assert server.address.startswith(f"http://{host}/")
        target = f"/ws?token={token_of(server.address)}"
        assert fetch(server.port, target, {**UPGRADE, "Host": host}).status == 101
        assert fetch(server.port, target, {**UPGRADE, "Host": "example.test"}).status == 403


@pytest.mark.parametrize("command", [["serve"], ["run", "glider", "--serve"], ["search", "--serve"]])
def test_a_port_in_use_is_an_error(command: list[str]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} of 127.0.0.1 is in use" in refusal(*command, "--port", str(port))


def test_bad_options_are_refused() -> None:
    assert "65,535" in refusal("serve", "--port", "65536")
    assert "--host: 192.0.2.1 is not an address of this machine" in refusal("serve", "--host", "192.0.2.1")
    assert "no-such-pattern" in refusal("serve", "no-such-pattern", "--port", "0")
    assert "need --serve" in refusal("run", "glider", "--port", "0")
    assert "need --serve" in refusal("search", "--host", "localhost")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_clients_and_frees_the_port(number: int) -> None:
    with served("serve", "gosper-gun") as server, client_of(server.address) as client:
        client.until(lambda state: generation(state) > 0)
        assert server.stop(number) == 128 + number
        assert closing_code(client.socket) == 1001
        with served("serve", "--port", str(server.port)) as again:
            assert again.address != server.address


def test_the_flags_choose_the_board() -> None:
    flags = ["--soup", "32x32", "--seed", "7", "--rule", "B36/S23", "--grid", "torus", "--backend", "cpu"]
    summary = json.loads(subprocess.check_output([program(), "run", *flags, "-g", "10", "--json"]))
    with served("serve", *flags, "--paused") as server, client_of(server.address) as client:
        assert not client.until(lambda state: "playback" in state)["playback"]["running"]
        assert not client.command("step", by="10")
        state = client.until(lambda state: generation(state) == 10)
        assert int(state["status"]["population"]) == summary["population"]


def test_a_watcher_sees_edits_and_makes_none() -> None:
    with served("serve", "--paused") as server, client_of(server.address) as owner, \
            client_of(server.watch_address) as watcher:
        assert (owner.hello["can_edit"], watcher.hello["can_edit"]) == (True, False)
        watcher.look(64)
        assert watcher.command("stroke", points=[["5", "5"]], begin=True)
        assert watcher.command("run")
        assert not owner.command("stroke", points=[["0", "0"], ["2", "0"]], begin=True)
        state = watcher.until(lambda state: "frame" in state and watcher.cells())
        assert watcher.cells() == {(0, 0), (1, 0), (2, 0)} and not state["playback"]["running"]


def test_twenty_watch_at_once() -> None:
    with served("serve", "pulsar") as server, ExitStack() as stack:
        clients = [stack.enter_context(client_of(server.watch_address)) for _ in range(20)]
        for number, client in enumerate(clients):
            client.look(100 + 4 * number)
        widths = [client.until(lambda state: state["clients"] == 20 and "frame" in state)["frame"]["width"]
                  for client in clients]
        assert widths == sorted(set(widths))
        later = max(generation(client.state) for client in clients) + 3
        for client in clients:
            client.until(lambda state: generation(state) > later)
            assert len(client.cells()) == int(client.state["status"]["population"])


def test_watchers_leave_room_for_the_owner() -> None:
    with served("serve", "--paused") as server, ExitStack() as stack:
        def is_full(address: str) -> bool:
            return fetch(server.port, f"/ws?token={token_of(address)}", UPGRADE).status == 503

        watchers = [stack.enter_context(client_of(server.watch_address)) for _ in range(28)]
        assert is_full(server.watch_address)
        owners = [stack.enter_context(client_of(server.address)) for _ in range(4)]
        assert is_full(server.address)
        owners[0].until(lambda state: state["clients"] == 32)
        watchers[0].socket.close()
        owners[0].until(lambda state: state["clients"] == 31)
        assert not is_full(server.address)


@pytest.mark.parametrize(("editor", "longest"), [(True, 16 << 20), (False, 64 << 10)])
def test_a_long_message_is_refused_before_it_arrives(editor: bool, longest: int) -> None:
    with served("serve", "--paused") as server, client_of(server.address if editor else server.watch_address) as client:
        client.socket.send(b"\0" * longest)
        client.until(lambda _: client.notices)
        client.socket.socket.sendall(b"\x82\xff" + (longest + 1).to_bytes(8, "big") + b"mask")
        assert closing_code(client.socket) == 1009


def test_a_flood_of_messages_ends_only_its_sender() -> None:
    with served("serve", "--paused") as server, client_of(server.address) as owner, \
            client_of(server.watch_address) as flooder:
        ack = b'{"type":"ack","seq":0}'
        with suppress(OSError):  # It may be closed before all is sent.
            flooder.socket.socket.sendall((bytes([0x81, 0x80 + len(ack), 0, 0, 0, 0]) + ack) * 20_000)
        assert closing_code(flooder.socket) == 1008
        assert not owner.command("step", by="1")


def test_a_stalled_client_holds_up_nothing() -> None:
    with served("serve", "--soup", "1024x1024", "--grid", "torus") as server, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        stalled.connect(("127.0.0.1", server.port))
        headers = "".join(f"{name}: {value}\r\n" for name, value in UPGRADE.items())
        token = token_of(server.address)
        stalled.sendall(f"GET /ws?token={token} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        assert stalled.recv(12) == b"HTTP/1.1 101"
        view = json.dumps({"type": "view", "serial": 1, "x": "0", "y": "0", "zoom": 0, "width": 1024, "height": 1024})
        stalled.sendall(bytes([0x81, 0x80 + len(view), 0, 0, 0, 0]) + view.encode())
        with client_of(server.address) as client:
            client.look(64)
            start = generation(client.until(lambda state: state["clients"] == 2))
            client.until(lambda state: generation(state) > start + 10 and state["seq"] > 5)
        assert server.stop() == 128 + signal.SIGTERM
