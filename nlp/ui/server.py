"""Serving the page."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from nlp.core.errors import UserError
from nlp.core.limits import MEGABYTE, Limits
from nlp.core.paths import ASSETS
from nlp.ui.access import Access
from nlp.ui.classroom import address_for_others
from nlp.ui.gpu import Host
from nlp.ui.guard import SizeGuard
from nlp.ui.language import catalogue
from nlp.ui.library import Library
from nlp.ui.page import build_page
from nlp.ui.privacy import keep_text_out_of_logs, keep_uploads_apart
from nlp.ui.theme import style_sheets, theme
from nlp.ui.views import ASSETS_URL

_MOST_SESSIONS = 500  # Each takes memory, and an API client never says that it has left.


def serve(
    host: str,
    port: int | None,
    *,
    share: bool,
    auth: str | None,
    checkpoints: Path | None,
    device: str,
    open_browser: bool,
    mcp: bool,
) -> None:
    if mcp and not find_spec("mcp"):
        raise UserError('--mcp needs one more package: pip install "gradio[mcp]".')
    keep_text_out_of_logs()
    keep_uploads_apart()
    access, limits = Access.of_server(host, share, auth), Limits.from_environment()
    shell = build_page(access, limits, Library(Host(device), checkpoints))
    korean = catalogue()
    routes = [
        *shell.routes,
        Route("/health", lambda _: JSONResponse({"status": "ok"})),
        Route("/login", access.sign_in, methods=["POST"]),
        Route(f"/{ASSETS_URL}/ko.json", lambda _: JSONResponse(korean)),
        Mount(f"/{ASSETS_URL}", StaticFiles(directory=ASSETS)),
    ]
    shell.blocks.queue(api_open=True)
    try:
        _, address, _ = shell.blocks.launch(
            server_name=host,
            server_port=port,
            share=share,
            inbrowser=open_browser,
            prevent_thread_lock=True,
            quiet=True,
            theme=theme(),
            css_paths=style_sheets(),
            favicon_path=ASSETS / "icon.svg",
            i18n=gr.I18n(ko=korean, en={english: english for english in korean}),
            footer_links=["api"],
            max_file_size=max(limits.checkpoint_megabytes, limits.upload_megabytes) * MEGABYTE,
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=mcp or None,
            state_session_capacity=_MOST_SESSIONS,
            app_kwargs={"routes": routes, "middleware": [Middleware(SizeGuard, access, limits)]},
        )
    except OSError:
        where = f"{host}:{port or os.environ.get('GRADIO_SERVER_PORT', 7860)}"
        raise UserError("Cannot listen on {where}. Choose another --host or --port.", where=where) from None
    print(f"malnun is running at {address_for_others(shell.blocks) or address}", file=sys.stderr)
    print(_who_may_do_what(access), file=sys.stderr, flush=True)
    shell.blocks.block_thread()


def _who_may_do_what(access: Access) -> str:
    reach = (
        "Only this machine can reach it."
        if access.private
        else "Anyone who can reach that address may use the listed models, and train on their own text."
    )
    if access.credentials:
        return f"{reach} Sign in on the page to open other models."
    return f"{reach} " + (
        "You are its owner." if access.private else "Without --auth, nobody can open other models."
    )
