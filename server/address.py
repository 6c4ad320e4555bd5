"""Where the person who is asking finds the page."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import has_request_context, request

from unbend.server.run import DEFAULT_PORT


def page_address() -> str:
    """The browser names the page that it asks from. A proxy may have changed the scheme and the host on the way."""
    if not has_request_context():
        return f"http://127.0.0.1:{DEFAULT_PORT}/"
    return (request.referrer or request.url_root).partition("?")[0]


def is_local(address: str) -> bool:
    """Whether it would lead another device to that device itself."""
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rpartition(".")[2] == "localhost"
