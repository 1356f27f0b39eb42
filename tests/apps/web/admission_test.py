"""Who gets in to `warplife serve`, and what they are given."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack
from http.cookies import SimpleCookie
from pathlib import Path

import pytest
from plain_client import UPGRADE, client_of, fetch
from served import PATIENCE, Served, served, token_of

PAGE = Path(__file__).parents[3] / "host/apps/web/page"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@pytest.fixture(scope="module")
def server() -> Iterator[Served]:
    with served("serve", "glider", "--paused") as running:
        yield running


def signed(server: Served, path: str = "/") -> str:
    return f"{path}?token={token_of(server.address)}"


def cookie_for(server: Served, address: str) -> str:
    return fetch(server.port, f"/?token={token_of(address)}").headers["Set-Cookie"].split(";")[0]


def test_every_file_of_the_page_is_built_in(server: Served) -> None:
    assert fetch(server.port, signed(server)).body == (PAGE / "index.html").read_bytes()
    for path in PAGE.iterdir():
        answer = fetch(server.port, signed(server, f"/{path.name}"))
        if path.suffix in TYPES:
            assert (answer.status, answer.headers.get_content_type()) == (200, TYPES[path.suffix])
            assert answer.body == path.read_bytes()
        else:
            assert answer.status == 404


def test_the_page_may_load_nothing_from_elsewhere(server: Served) -> None:
    headers = fetch(server.port, signed(server)).headers
    policy = {name: values for name, *values in map(str.split, headers["Content-Security-Policy"].split(";"))}
    assert policy["default-src"] == policy["frame-ancestors"] == ["'none'"]
    assert policy["script-src"] == policy["style-src"] == ["'self'"]
    assert policy["connect-src"] == ["'self'", f"ws://127.0.0.1:{server.port}"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Cache-Control"] == "no-store"
    assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize("path", ["/", "/index.html", "/missing", "/ws"])
def test_every_route_needs_the_token(server: Served, path: str) -> None:
    token = token_of(server.address)
    name = cookie_for(server, server.address).split("=")[0]
    for wrong in ["", token[:-1], token + "0", token[:-1] + "x"]:
        for answer in [fetch(server.port, f"{path}?token={wrong}", UPGRADE),
                       fetch(server.port, path, {**UPGRADE, "Cookie": f"{name}={wrong}"})]:
            assert answer.status == 403
            assert b"token" in answer.body and "Set-Cookie" not in answer.headers
    assert fetch(server.port, path, UPGRADE).status == 403
    assert fetch(server.port, f"{path}?xtoken={token}", UPGRADE).status == 403


def test_the_cookie_stands_for_the_token(server: Served) -> None:
    (cookie,) = SimpleCookie(fetch(server.port, signed(server)).headers["Set-Cookie"]).values()
    assert cookie["httponly"] and cookie["samesite"] == "Strict"
    headers = {"Cookie": f"other=1; {cookie.key}={cookie.value}; last=2"}
    assert fetch(server.port, "/", headers).status == 200
    assert fetch(server.port, "/ws", {**headers, **UPGRADE}).status == 101
    assert fetch(server.port, "/?token=stale", headers).status == 403


def test_a_watcher_is_not_given_the_owners_token(server: Served) -> None:
    answer = fetch(server.port, f"/?token={token_of(server.watch_address)}")
    assert answer.status == 200
    assert token_of(server.address) not in str(answer.headers) + answer.body.decode()


def test_two_servers_on_one_host_keep_their_own_cookies(server: Served) -> None:
    with served("serve", "--paused") as other:
        cookies = [cookie_for(each, each.address) for each in (server, other)]
        assert cookies[0].split("=")[0] != cookies[1].split("=")[0]
        for each in (server, other):
            assert fetch(each.port, "/", {"Cookie": "; ".join(cookies)}).status == 200
        assert fetch(other.port, signed(server)).status == 403


@pytest.mark.parametrize("host", ["", "example.test", "localhost.example.test:80", "127.0.0.1.example.test",
                                  "192.0.2.1", "localhost:80@example.test", "localhost:80; script-src *"])
def test_a_foreign_host_is_refused(server: Served, host: str) -> None:
    for path in ["/", "/ws"]:
        answer = fetch(server.port, signed(server, path), {**UPGRADE, "Host": host})
        assert (answer.status, b"Host" in answer.body) == (403, True)


@pytest.mark.parametrize("origin", ["", "null", "http://example.test", "http://127.0.0.1:1", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused(server: Served, origin: str) -> None:
    for path in ["/", "/ws"]:
        answer = fetch(server.port, signed(server, path), {**UPGRADE, "Origin": origin})
        assert (answer.status, b"Origin" in answer.body) == (403, True)


@pytest.mark.parametrize("host", ["localhost:9000", "LocalHost:9000", "127.0.0.1:9000", "[::1]:9000", "localhost"])
def test_a_tunnel_may_have_another_port(server: Served, host: str) -> None:
    cookie = fetch(server.port, signed(server), {"Host": host}).headers["Set-Cookie"].split(";")[0]
    headers = {**UPGRADE, "Host": host, "Origin": f"http://{host}", "Cookie": cookie}
    assert fetch(server.port, "/ws", headers).status == 101


def test_no_path_names_a_file(tmp_path: Path) -> None:
    (tmp_path / "private.html").write_text("private")
    with served("serve", "--paused", cwd=tmp_path) as server:
        for path in ["/private.html", "/./private.html", f"/{tmp_path}/private.html", f"{tmp_path}/private.html",
                     f"/../../../../../../..{tmp_path}/private.html", "/%2e%2e/index.html", "/../page/index.html"]:
            assert fetch(server.port, signed(server, path)).status == 404


def test_no_message_names_a_file(tmp_path: Path) -> None:
    pattern, rule = tmp_path / "private.rle", tmp_path / "Private.rule"
    pattern.write_text("x = 3, y = 1\n3o!\n")
    rule.write_text("@RULE Private\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n")
    with served("serve", "glider", "--paused", "--rule-dir", ".", cwd=tmp_path) as server, \
            client_of(server.address) as client:
        for name in [str(pattern), pattern.name, "-"]:
            assert client.command("open", pattern=name)
            assert client.command("open", text=name)
            assert client.command("paste", pattern=name, x="0", y="0")
        for name in [str(rule), rule.name, rule.stem, f"./{rule.stem}"]:
            assert client.command("rule", rule=name)
            assert client.command("open", text=f"x = 1, y = 1, rule = {name}\no!")
        assert (client.state["board"]["rule"], client.state["status"]["population"]) == ("B3/S23", "5")
    with served("serve", pattern.name, "--rule", rule.stem, "--paused", cwd=tmp_path) as server, \
            client_of(server.address) as client:
        assert client.until(lambda state: state["status"]["population"] == "3")["board"]["rule"] == "Private"


def test_only_pages_are_asked_for(server: Served) -> None:
    assert fetch(server.port, signed(server), method="POST", body=b"x" * 100_000).status == 405
    assert fetch(server.port, signed(server, "/ws")).status == 400
    assert fetch(server.port, signed(server), {"X-Padding": "x" * 30_000}).status == 200
    assert fetch(server.port, signed(server), {"X-Padding": "x" * 40_000}).status == 431
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as raw:
        raw.sendall(b"\x16\x03\x01 as https:// would send\r\n\r\n")
        assert raw.makefile("rb").readline().split()[1] == b"400"


def test_head_has_no_body(server: Served) -> None:
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as raw:
        raw.sendall(f"HEAD {signed(server)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        head, body = raw.makefile("rb").read().split(b"\r\n\r\n")
    assert f"Content-Length: {(PAGE / 'index.html').stat().st_size}".encode() in head and not body


def test_idle_connections_do_not_lock_the_owner_out(server: Served) -> None:
    with ExitStack() as stack:
        client = stack.enter_context(client_of(server.address))
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE)) for _ in range(300)]
        assert fetch(server.port, signed(server)).status == 200
        idle[0].settimeout(5)  # Half of the time that would end it anyway.
        assert idle[0].recv(1) == b""
        assert not client.command("pause")
