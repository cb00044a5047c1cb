"""Keeps URLs that come from texts, pages and registry metadata away from private addresses."""

import asyncio
import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from hearsay.model.errors import SourceError

LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".localdomain", ".intranet", ".corp")
NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in NAT64 or int(ip) < 2**32 else None
        ip = ip.ipv4_mapped or ip.sixtofour or embedded or ip
    return ip.is_global and not ip.is_multicast


def refused(host: str) -> SourceError:
    return SourceError(f"{host} is a private or local address; HEARSAY_ALLOW_HOSTS can admit it.", "private")


def host_to_watch(url: str, allowed: Collection[str]) -> str | None:
    """Refuse what the URL alone shows to be private. Returns its host, or None if the user has admitted it."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode().rstrip("."), parts.port
    except ValueError:
        raise SourceError("The URL is not valid.", "no_source") from None
    if parts.scheme not in ("http", "https") or not host or "\\" in parts.netloc:
        raise SourceError("Only http and https URLs are read.", "no_source")
    if {host, f"{host}:{port}"} & {name.lower() for name in allowed}:
        return None
    if _is_plainly_private(host):
        raise refused(host)
    return host


def _is_plainly_private(host: str) -> bool:
    if address := _literal(host):
        return not is_public(address)
    return "." not in host or host.endswith(LOCAL_SUFFIXES)


async def require_public(host: str) -> None:
    try:
        answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise SourceError(f"{host} could not be reached (its name does not resolve).") from None
    if not all(is_public(str(answer[4][0])) for answer in answers):
        raise refused(host)


def _literal(host: str) -> str | None:
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        pass
    try:
        return socket.inet_ntoa(socket.inet_aton(host))  # also 2130706433, 0x7f.1 and the like
    except (OSError, ValueError):
        return None
