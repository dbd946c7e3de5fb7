"""Try a schema or a model in the browser."""

import argparse
import time
from functools import partial
from importlib.util import find_spec

from ..errors import ClioError
from ..formats.schema import SCHEMA_NAMES, load_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--schema", metavar="FILE", help=f"to start with: YAML, JSON, or {', '.join(SCHEMA_NAMES)}")
    parser.add_argument("--model", help="a folder, a Hub id or fast (default: the starter)")
    parser.add_argument("--backend", choices=("auto", "torch", "onnx"), default="auto", help="default: %(default)s")
    parser.add_argument("--device", help="cpu, cuda, cuda:1, mps (default: a GPU if there is one)")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=_port, help="default: the first free one from 7860")
    parser.add_argument("--encoding", default="utf-8", help="of uploaded files (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if not all(map(find_spec, ("fastapi", "python_multipart", "uvicorn"))):
        raise ClioError('clio serve needs the serve extra: run pip install -e ".[serve]" in the checkout')
    schema = None if args.schema is None else load_schema(args.schema, encoding=None)
    from ..display.local.server import LocalPage
    from ..opening.loading import load_pipeline
    from ..teaching import teach

    try:
        pipe = load_pipeline(args.model, device=args.device, backend=args.backend)
        # A model that cannot work from text alone, or with this schema, fails here and not at the first click.
        pipe("A test.", schema=schema)
    except ValueError as error:
        raise ClioError(str(error)) from None
    teach_it = partial(teach, model=args.model, backend=args.backend, device=args.device)
    page = LocalPage(pipe, teach_it, schema=args.schema, encoding=args.encoding)
    print(f"CLIO is at {page.launch(host=args.host, port=args.port)} (Ctrl-C stops it)", flush=True)
    try:
        while True:
            time.sleep(1)  # On Windows, Ctrl-C ends a sleep, but no wait for a lock.
    finally:
        page.close()


def _port(value: str) -> int:
    if not (value.isdecimal() and 1 <= int(value) <= 65535):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to 65535, not {value!r}")
    return int(value)
