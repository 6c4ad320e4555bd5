"""Keeps other sites away from the server, and the page away from other sites."""

from collections.abc import Iterable

from flask import Flask, Response, request

LOOPBACK = ("localhost", "127.0.0.1", "::1")
HEALTH = "/health"


def guard(app: Flask, hosts: Iterable[str], script_hashes: Iterable[str]) -> None:
    allowed = {*LOOPBACK, *map(_host_name, hosts)}
    headers = {
        "Content-Security-Policy": _policy(script_hashes),
        # A table's id is in the URL.
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }

    def check_request() -> Response | None:
        # A load balancer asks for the health check by address.
        if request.path != HEALTH and "*" not in allowed and _host_name(request.host) not in allowed:
            return _refusal(
                400,
                f"Unbend does not answer to the name '{request.host}'. "
                "Use localhost, or start it with `unbend serve --allow-host NAME`.",
            )
        if request.method not in ("GET", "HEAD") and _from_another_origin():
            return _refusal(403, "This request came from another site. Open Unbend's own page and try again there.")
        return None

    # Ahead of the hooks that the app has already, so that a refused request does no work.
    app.before_request_funcs.setdefault(None, []).insert(0, check_request)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(headers)
        return response


def _host_name(host: str) -> str:
    """`[::1]:8050` gives `::1`, and `Stats.example:80` gives `stats.example`."""
    if host.startswith("["):
        return host[1:].partition("]")[0].lower()
    return (host.partition(":")[0] if host.count(":") == 1 else host).lower()


def _from_another_origin() -> bool:
    """Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin with every write. Scripts send neither."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers.get("Host", "").lower()


def _policy(script_hashes: Iterable[str]) -> str:
    inline = " ".join(script_hashes) or "'unsafe-inline'"
    return "; ".join(
        [
            "default-src 'self'",
            # The page needs no eval, but Playwright's waits in the browser tests do.
            f"script-src 'self' 'unsafe-eval' {inline}",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data: blob:",
            "font-src 'self' data:",
            "object-src 'none'",
            "base-uri 'self'",
            "form-action 'self'",
            # A notebook on the same machine shows the page in a frame.
            "frame-ancestors 'self' http://localhost:* http://127.0.0.1:*",
        ]
    )


def _refusal(status: int, message: str) -> Response:
    return Response(message, status, mimetype="text/plain")
