"""Who is asking: a browser is known by a random name in a signed cookie."""

import secrets

from flask import Flask, Response, current_app, g, request
from itsdangerous import BadSignature, Signer

# The longest that browsers allow. Each visit to the page starts it afresh.
LIFETIME = 400 * 24 * 3600


def owner() -> str:
    """The owner of the current request."""
    if "owner" not in g:
        try:
            g.owner = _signer().unsign(request.cookies.get(_cookie_name(), "")).decode()
        except BadSignature:
            g.owner, g.owner_is_new = secrets.token_urlsafe(24), True
    return g.owner


def recognise_owners(app: Flask, secret: str) -> None:
    app.extensions["unbend.owner"] = Signer(secret, salt="unbend.owner", key_derivation="hmac")
    app.after_request(_set_cookie)


def _set_cookie(response: Response) -> Response:
    # Never on a refusal: a form on another site arrives without the cookie, and must not replace it.
    is_page = response.status_code == 200 and response.mimetype == "text/html"
    if is_page or "owner_is_new" in g:
        value = _signer().sign(owner()).decode()
        response.set_cookie(_cookie_name(), value, LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure)
        response.headers["Cache-Control"] = "private, no-cache"
    return response


def _signer() -> Signer:
    return current_app.extensions["unbend.owner"]


def _cookie_name() -> str:
    """One name for each secret. Cookies ignore the port, so two stores on a host would overwrite each other's."""
    return "unbend-" + _signer().get_signature("name").decode()[:8]
