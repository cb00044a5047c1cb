import socket

import pytest
from standin.server import Reply

import hearsay
from hearsay.model.errors import SourceError
from hearsay.net.guard import host_to_watch

QUOTE = ("A claim.", "Some words that are quoted.", "supports")


@pytest.mark.parametrize(
    "host",
    "localhost a.localhost printer.local intranet 127.1 2130706433 0x7f.0.0.1 10.0.0.8 169.254.0.9 100.64.0.1 "
    "0.0.0.0 [::1] "
    "[::ffff:10.0.0.8] [fd00::1] [64:ff9b::a00:8] a.example@10.0.0.8".split(),
)
def test_private_addresses_are_told_from_the_url_alone(host):
    with pytest.raises(SourceError, match="private"):
        host_to_watch(f"http://{host}/", ())


@pytest.mark.parametrize("url", ["file:///etc/passwd", "ftp://a.example/", "http://a.example\\@b/", "http://[/"])
def test_only_web_urls_pass(url):
    with pytest.raises(SourceError):
        host_to_watch(url, ())


def origin_outcome(url, env=None):
    with hearsay.Context.create(env=env or {}) as context:
        return hearsay.check_claim(QUOTE[0], url, *QUOTE[1:], paths="origin", context=context).rails[0].outcome


def test_each_redirect_is_checked(outside):
    outside.routes["/a"] = Reply(status=302, headers={"Location": f"http://localhost:{outside.server_port}/secret"})
    assert origin_outcome(f"{outside.url}/a", {"HEARSAY_ALLOW_HOSTS": "127.0.0.1"}) == "refused"
    assert outside.paths() == ["/a"]


@pytest.mark.parametrize("first_answer", ["127.0.0.1", "93.184.216.34"], ids=["private name", "name that changes"])
def test_the_address_really_connected_to_is_checked(outside, monkeypatch, first_answer):
    # The public answer goes only to the guard's own look-up. Every connection gets loopback.
    answers = iter([first_answer])

    def resolve(host, port, *args, **kwargs):
        address = next(answers, "127.0.0.1") if port is None else "127.0.0.1"
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    assert origin_outcome(f"http://docs.example:{outside.server_port}/secret") == "refused"
    assert outside.asked == []


def test_behind_a_proxy_names_are_the_proxys_to_resolve(outside, monkeypatch):
    monkeypatch.setenv("http_proxy", outside.url)
    outside.routes["/page"] = f"<p>{QUOTE[1]}</p>"
    assert origin_outcome("http://docs.example/page") == "read"
    assert origin_outcome("http://wiki.internal/page") == "refused"
    assert outside.paths() == ["/page"]
