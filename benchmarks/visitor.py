"""A visitor without a browser, who sends the requests that the page would. Forty browsers would not fit."""

import asyncio
import json
import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx

Times = defaultdict[str, list[float]]


class Visitor:
    def __init__(self, client: httpx.AsyncClient, config: dict[str, Any], times: Times) -> None:
        self.client, self.config, self.times, self.session = client, config, times, secrets.token_hex(6)
        self.props = {each["id"]: each["props"] for each in config["components"]}
        self.ids = {props.get("elem_id"): number for number, props in self.props.items()}

    @asynccontextmanager
    async def present(self) -> AsyncIterator["Visitor"]:
        """The server learns that a page has closed when this stream ends."""
        (await self.client.get("/")).raise_for_status()
        async with self.client.stream("GET", f"/gradio_api/heartbeat/{self.session}"):
            yield self

    async def type(self, kind: str, box: str, values: dict[str, object]) -> None:
        await self._timed(kind, "/gradio_api/run/predict", self._event(box, "change", values))

    async def ask_view(self, kind: str, view: str, function: str, data: object) -> None:
        body = {
            "session_hash": self.session,
            "component_id": self.ids[view],
            "fn_name": function,
            "data": data,
        }
        await self._timed(kind, "/gradio_api/component_server/", body)

    async def upload(self, zone: str, file: Path) -> None:
        response = await self.client.post(
            "/gradio_api/upload", files={"files": (file.name, file.read_bytes())}
        )
        await self.queued(
            zone, "upload", {zone: {"path": response.json()[0], "meta": {"_type": "gradio.FileData"}}}
        )

    async def queued(self, control: str, event: str, values: dict[str, object]) -> None:
        (
            await self.client.post("/gradio_api/queue/join", json=self._event(control, event, values))
        ).raise_for_status()
        async with self.client.stream("GET", f"/gradio_api/queue/data?session_hash={self.session}") as stream:
            async for line in stream.aiter_lines():
                if '"process_completed"' in line:
                    if not json.loads(line.removeprefix("data:"))["success"] or '\\"error\\"' in line:
                        raise RuntimeError(line[:500])
                    return

    def _event(self, control: str, event: str, values: dict[str, object]) -> dict[str, Any]:
        target = [self.ids[control], event]
        handler = next(
            each for each in self.config["dependencies"] if target in each["targets"] and each["backend_fn"]
        )
        inputs = [self.props[number] for number in handler["inputs"]]
        data = [values.get(props.get("elem_id"), props.get("value")) for props in inputs]
        return {"fn_index": handler["id"], "session_hash": self.session, "data": data}

    async def _timed(self, kind: str, path: str, body: dict[str, Any]) -> None:
        """Then waits out the second, so that each visitor asks once a second at most."""
        started = time.perf_counter()
        response = await self.client.post(path, json=body)
        failed = response.is_error or '\\"error\\"' in response.text
        self.times["errors" if failed else kind].append(seconds := time.perf_counter() - started)
        await asyncio.sleep(1 - seconds)
