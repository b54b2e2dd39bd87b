"""What the server does not keep of its visitors."""

import logging
import secrets
import shutil
import sys
import threading
import traceback
from types import SimpleNamespace
from typing import Any

import gradio as gr
from gradio import queueing, route_utils, routes

from nlp.core.device import release_memory
from nlp.ui.uploads import downloads_of

_GRACE_SECONDS = 3  # For the visitor's training to stop, and for Gradio's other leave-taking.


def forget_those_who_leave(blocks: gr.Blocks) -> None:
    """Gradio itself would keep a closed page's state for an hour, and its session for good."""

    def forget(session: str) -> None:
        blocks.state_holder.time_last_used.pop(session, None)
        state = blocks.state_holder.session_data.pop(session, None)
        shutil.rmtree(downloads_of(session), ignore_errors=True)
        if state and any(state.state_data.values()):
            del state
            release_memory()

    def leave(request: gr.Request) -> None:
        later = threading.Timer(_GRACE_SECONDS, forget, [request.session_hash])
        later.daemon = True
        later.start()

    blocks.unload(leave)


def keep_uploads_apart() -> None:
    """Gradio names an upload after its content, so students who drop one handout would share a file."""

    class Salted(route_utils.GradioUploadFile):
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords)
            self.sha.update(secrets.token_bytes())

    route_utils.GradioUploadFile = Salted  # type: ignore[misc]


def keep_text_out_of_logs() -> None:
    """An exception's message may quote its input, so a fault is logged as its type and its place alone."""

    def described(error: BaseException | None) -> str:
        frames = traceback.format_tb(error.__traceback__ if error else None)
        return "".join(["Traceback (most recent call last):\n", *frames, type(error).__name__])

    def without_message(record: logging.LogRecord) -> bool:
        if record.exc_info:
            record.exc_text, record.exc_info = described(record.exc_info[1]), None
        return True

    logging.getLogger("uvicorn.error").addFilter(without_message)
    # Gradio prints its tracebacks itself, and has no setting for that.
    quiet = {**vars(traceback), "print_exc": lambda: print(described(sys.exception()), file=sys.stderr)}
    routes.traceback = queueing.traceback = SimpleNamespace(**quiet)  # type: ignore[assignment]
