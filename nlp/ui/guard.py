"""Refuses an oversized request before any of it is stored."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from nlp.core.limits import MEGABYTE, Limits
from nlp.ui.access import Access
from nlp.ui.language import say


class SizeGuard:
    """Gradio has one upload limit for everybody, which must be large enough for the owner's checkpoints."""

    def __init__(self, app: ASGIApp, access: Access, limits: Limits) -> None:
        self._app, self._access, self._limits = app, access, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        if request.method != "POST" or self._access.is_owner(request):
            return None
        if "transfer-encoding" in request.headers:
            return PlainTextResponse("A request must state its Content-Length.", 411)
        # The extra megabyte is for the form around a file; the handler checks the file's own size.
        limit = self._limits.upload_megabytes
        if int(request.headers.get("content-length", 0)) <= (limit + 1) * MEGABYTE:
            return None
        language = request.headers.get("accept-language", "en")
        return PlainTextResponse(say(language, "The upload is larger than {limit:,} MB.", limit=limit), 413)
