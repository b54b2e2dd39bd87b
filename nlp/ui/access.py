"""Who is the owner. Only the owner may name a path or a Hub model, or upload a checkpoint."""

import ipaddress
import os
import secrets
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from nlp.core.errors import UserError

_COOKIE = "malnun-owner"
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


@dataclass(frozen=True)
class Access:
    private: bool  # The server listens on loopback only, with no tunnel and outside a Space.
    credentials: str | None = field(default=None, repr=False)  # USER:PASSWORD
    _token: str = field(default_factory=secrets.token_urlsafe, repr=False)

    @classmethod
    def of_server(cls, host: str, share: bool, auth: str | None) -> "Access":
        require_credentials(auth)
        return cls(is_loopback(host) and not share and "SPACE_ID" not in os.environ, auth)

    def is_owner(self, request: Any) -> bool:
        """`request` is Gradio's or Starlette's. With credentials set, only signing in counts."""
        if request is None:
            return False
        headers = request.headers
        host = headers.get("host", "")
        # Another site that the owner has open must not act as the owner.
        if urlsplit(headers.get("origin", f"//{host}")).netloc != headers.get("x-forwarded-host", host):
            return False
        if self.credentials:
            return _same(request.cookies.get(_COOKIE, ""), self._token)
        direct = not any(name in headers for name in _PROXY_HEADERS)
        return self.private and direct and is_loopback(urlsplit(f"//{host}").hostname or "")

    def require_owner(self, request: Any) -> None:
        if not self.is_owner(request):
            raise UserError("Only the owner of this app can open other models. Pick one from the list.")

    async def sign_in(self, request: Request) -> Response:
        """Takes the form that `gradio_client` posts to /login. Gradio's own would keep visitors out."""
        form = await request.form(max_files=0)
        if not self.credentials or not _same(
            f"{form.get('username')}:{form.get('password')}", self.credentials
        ):
            return JSONResponse({"success": False}, 401)
        response = JSONResponse({"success": True})
        response.set_cookie(_COOKIE, self._token, httponly=True, samesite="strict")
        return response


def require_credentials(auth: str | None) -> None:
    if auth is not None and not all(auth.partition(":")):
        raise UserError("--auth takes USER:PASSWORD, with neither part empty.")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
