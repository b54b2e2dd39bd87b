"""The HTTP API: each function is a named Gradio endpoint, and a plain `POST /NAME` with JSON."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import gradio as gr
from pydantic import ValidationError, validate_call
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from nlp.core.errors import UserError
from nlp.ui.shell import Shell


def endpoint(shell: Shell, name: str, function: Callable[..., dict[str, Any]]) -> None:
    """`function`'s type hints are checked, and its docstring is shown in the API list."""
    checked = validate_call(function)

    def call(*arguments: Any, **keywords: Any) -> dict[str, Any]:
        try:
            return checked(*arguments, **keywords)
        except ValidationError as error:
            problem = error.errors()[0]
            where = problem["loc"][0]
            field = list(inspect.signature(function).parameters)[where] if isinstance(where, int) else where
            raise UserError("{field}: {problem}.", field=field, problem=problem["msg"]) from None

    @wraps(function)
    def through_gradio(*arguments: Any) -> dict[str, Any]:
        try:
            return call(*arguments)
        except UserError as error:
            raise gr.Error(str(error), print_exception=False) from None

    async def plain(request: Request) -> JSONResponse:
        try:
            body = await request.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            return JSONResponse({"error": "The body must be a JSON object."}, 400)
        try:
            return JSONResponse(await run_in_threadpool(lambda: call(**body)))
        except UserError as error:
            return JSONResponse({"error": str(error)}, 400)

    through_gradio.__name__ = name  # An MCP tool is named after the function.
    gr.api(through_gradio, api_name=name, concurrency_limit=8)
    shell.routes.append(Route(f"/{name}", plain, methods=["POST"]))
