"""Serves an app in the background. It opens no connection of its own, so a proxy's settings do not bear on it."""

import errno
import socket
import threading
from typing import Any

import uvicorn

from ...errors import ClioError

_PORTS = range(7860, 7960)


class Listener:
    """With no port, it takes the first free one. It answers from the moment it is made."""

    def __init__(self, app: Any, host: str, port: int | None) -> None:
        host = host.strip("[]")
        own = _bind(host, port)
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.address = f"http://{f'[{shown}]' if ':' in shown else shown}:{own.getsockname()[1]}/"
        settings = uvicorn.Config(app, log_config=None, log_level="error", ws="none", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(target=self._server.run, args=([own],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()


def _bind(host: str, port: int | None) -> socket.socket:
    for number in _PORTS if port is None else [port]:
        try:
            return socket.create_server((host, number), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                break
    raise ClioError(f"cannot listen on {host if port is None else f'{host}:{port}'}; choose another --port or --host")
