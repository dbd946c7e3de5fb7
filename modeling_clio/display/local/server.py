"""The page's routes. Needs the `serve` extra."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import Body, FastAPI, Form, Request, UploadFile
from fastapi.responses import HTMLResponse, Response, StreamingResponse

from ...errors import ClioError
from ...formats.inputs.items import InputOptions
from ..pages import as_json, render
from .corrections import Corrected, Corrections, corrected
from .downloads import DOWNLOADS
from .lessons import Teach, teach_from
from .listening import Listener
from .runs import Run
from .schemas import Keys, Schemas
from .uploads import MAX_UPLOAD_BYTES, from_lines, read_uploads

logger = logging.getLogger(__name__)

Text = Annotated[str, Body(embed=True)]
OptionalText = Annotated[str | None, Body(embed=True)]
Threshold = Annotated[float | None, Body()]

_PROGRESS_SECONDS = 0.25


class LocalPage:
    """The page for an `event-extraction` pipeline that has no schema set. `schema` is a file or name to open with."""

    def __init__(self, pipe: Any, teach: Teach, *, schema: str | None = None, encoding: str = "utf-8") -> None:
        self._pipe, self._teach, self._schemas = pipe, teach, Schemas(pipe, schema)
        choices = self._schemas.choices
        self._page = render(
            "local.html",
            choices=choices,
            outline=self._schemas.outline(self._schemas.parse(choices[0].text if choices else None)),
            downloads=DOWNLOADS,
            encoding=encoding,
            max_upload_bytes=MAX_UPLOAD_BYTES,
        )
        # The model works for one request at a time, and PDFium may not be used from two threads.
        self._model_thread, self._reading_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._runs: set[Run] = set()
        self._app = FastAPI(openapi_url=None)  # Its pages of documentation would load scripts from elsewhere.
        self._app.add_exception_handler(ClioError, _refuse)
        self._app.get("/")(self._open)
        self._app.post("/outline")(self._outline)
        self._app.post("/keys")(self._set_keys)
        self._app.post("/documents")(self._read)
        self._app.post("/events")(self._extract)
        self._app.post("/downloads/{name}")(self._download)
        self._app.post("/lesson")(self._lesson)

    def launch(self, *, host: str = "127.0.0.1", port: int | None = None) -> str:
        """Serve in the background, and return the address. With no port, take the first free one from 7860."""
        self._listener = Listener(self._app, host, port)
        return self._listener.address

    def close(self) -> None:
        for run in list(self._runs):
            run.stopped = True
        self._listener.close()

    def _open(self) -> HTMLResponse:
        return HTMLResponse(self._page)

    def _outline(self, schema_text: OptionalText = None) -> Response:
        return _json(self._schemas.outline(self._schemas.parse(schema_text)))

    def _set_keys(self, schema_text: Text, name: Text, keys: Keys, role: OptionalText = None) -> Response:
        return _json(self._schemas.with_keys(schema_text, name, role, keys))

    def _read(
        self,
        files: list[UploadFile],
        encoding: Annotated[str, Form()] = "utf-8",
        text_column: Annotated[str, Form()] = "text",
        date_column: Annotated[str | None, Form()] = None,
        date_order: Annotated[str | None, Form()] = None,
    ) -> Response:
        if sum(file.size or 0 for file in files) > MAX_UPLOAD_BYTES:
            raise ClioError(f"this page takes {MAX_UPLOAD_BYTES:,} bytes at a time; for more, run clio table")
        options = InputOptions(
            text_column=text_column, date_column=date_column, date_order=date_order, encoding=encoding
        )
        named: Any = [(file.filename or "", file.file) for file in files]
        return _json(self._reading_thread.submit(read_uploads, named, options).result())

    def _extract(
        self,
        documents: Text,
        date: OptionalText = None,
        schema_text: OptionalText = None,
        threshold: Threshold = None,
        argument_threshold: Threshold = None,
    ) -> StreamingResponse:
        schema = self._schemas.parse(schema_text)
        # The model runs again for each threshold, because a threshold also decides where an argument ends.
        moved = {"threshold": threshold, "argument_threshold": argument_threshold}
        thresholds = {name: value for name, value in moved.items() if value is not None}
        run = Run(self._pipe, from_lines(documents, date), {"schema": schema, **thresholds})
        return StreamingResponse(self._follow(run), media_type="application/jsonl")

    async def _follow(self, run: Run) -> AsyncIterator[str]:
        """Lines of `progress`, then a `result` or an `error`. The run stops when the browser hangs up."""
        self._runs.add(run)
        finishing = asyncio.wrap_future(self._model_thread.submit(run.finish))
        try:
            while not finishing.done():
                yield as_json({"progress": run.progress, "cells": run.cells}) + "\n"
                await asyncio.wait([finishing], timeout=_PROGRESS_SECONDS)
            if not run.stopped:
                yield as_json({"result": finishing.result()}) + "\n"
        except ValueError as error:
            yield as_json({"error": str(error)}) + "\n"
        except Exception as error:
            logger.exception("the extraction failed: %r", error)
            yield as_json({"error": f"the extraction failed: {error!r}"}) + "\n"
        finally:
            run.stopped = True
            finishing.cancel()
            self._runs.discard(run)

    def _download(
        self, name: str, documents: Text, corrections: Corrections, schema_text: OptionalText = None
    ) -> Response:
        if name not in DOWNLOADS:
            raise ClioError(f"the downloads are {', '.join(DOWNLOADS)}")
        content = DOWNLOADS[name].write(self._corrected(documents, corrections, schema_text))
        return Response(content, media_type="application/octet-stream")

    def _lesson(self, documents: Text, corrections: Corrections, schema_text: OptionalText = None) -> Response:
        result = self._corrected(documents, corrections, schema_text)
        return _json(self._model_thread.submit(teach_from, result, self._teach).result())

    def _corrected(self, lines: str, corrections: Corrections, schema_text: str | None) -> Corrected:
        return corrected(from_lines(lines), corrections, self._schemas.parse(schema_text) or self._schemas.own)


def _json(value: object, status: int = 200) -> Response:
    return Response(as_json(value), status, media_type="application/json")


def _refuse(_: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, 400)
