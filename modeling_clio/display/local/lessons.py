"""Teaching from the documents that the user has checked."""

import shutil
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import ClioError
from ...merging.summaries import Merged
from ..views import CHECKED
from .corrections import Corrected
from .downloads import table_of
from .messages import collecting_warnings

Teach = Callable[..., Any]  # `teaching.teach`, which lies in a higher layer

_FIGURES = ("type", "role", "found", "values", "before", "after", "kept")


@dataclass
class Taught:
    columns: list[dict[str, Any]]
    model: str  # a zip file, in Base64
    warnings: list[str]


def teach_from(result: Corrected, teach: Teach) -> Taught:
    documents = [document for document in result.documents if CHECKED in document]
    if not documents:
        raise ClioError("Confirm or correct some rows first.")
    names = {document["id"] for document in documents}
    rows = [Merged(record, [one for one in mentions if one.source.id in names]) for record, mentions in result.merged]
    checked = result._replace(documents=documents, merged=[row for row in rows if row.mentions])
    with TemporaryDirectory(prefix="clio-") as folder, collecting_warnings() as warnings:
        table, model = Path(folder, "records.csv"), Path(folder, "model")
        table.write_bytes(table_of(checked, ".csv"))
        texts = [{key: value for key, value in document.items() if key != "events"} for document in documents]
        try:
            lesson = teach(table, result.schema, model, documents=texts)
        except ClioError as error:
            raise ClioError(str(error).replace(str(table), table.name)) from None
        packed = Path(shutil.make_archive(str(model), "zip", folder, model.name)).read_bytes()
    columns = [{name: getattr(column, name) for name in _FIGURES} for column in lesson.columns]
    return Taught(columns, b64encode(packed).decode(), [one.replace(str(table), table.name) for one in warnings])
