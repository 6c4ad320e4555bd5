import pytest
from flask import Flask

from unbend.server.address import is_local, page_address


@pytest.mark.parametrize(
    ("headers", "address"),
    [
        ({}, "http://inner:8050/"),
        ({"Referer": "https://stats.example.edu/unbend/?from=mail"}, "https://stats.example.edu/unbend/"),
    ],
)
def test_the_address_is_the_one_that_the_browser_used(headers, address):
    with Flask(__name__).test_request_context("/_dash-update-component", "http://inner:8050", headers=headers):
        assert page_address() == address


@pytest.mark.parametrize("host", ["localhost", "a.localhost", "127.0.0.1", "127.0.1.1", "[::1]", "0.0.0.0"])
def test_loopback_is_local(host):
    assert is_local(f"http://{host}:8050/")


@pytest.mark.parametrize("host", ["stats.example.edu", "192.0.2.7", "localhost.example.edu"])
def test_other_hosts_are_not(host):
    assert not is_local(f"http://{host}/")
