"""The marking page, on a Jupyter server that has its login and none of its other services."""

import json
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import netutil, web
from traitlets.config import Config

from ...errors import TextcatError
from . import held
from .marks import Outdated
from .page_api import PageApi

HOST, USUAL_PORT = "127.0.0.1", 8890
PAGE = Path(__file__).with_name("page")
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
NO_SCRIPTS = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
OWN_SCRIPT = (
    "default-src 'none'; img-src data:; style-src 'self' 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


class PageHandler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        return OWN_SCRIPT

    @web.authenticated
    def get(self, suffix: str | None) -> None:
        path = PAGE / f"mark{suffix or '.html'}"
        self.xsrf_token  # noqa: B018 (reading it sets the cookie that the page sends back)
        self.set_header("Content-Type", f"{TYPES[path.suffix]}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.finish(path.read_bytes())


class ReportHandler(JupyterHandler, web.StaticFileHandler):
    """Jupyter's own handler puts a page in a sandbox, where its links lose the login."""

    @property
    def content_security_policy(self) -> str:
        return NO_SCRIPTS

    @web.authenticated
    def get(self, path: str, include_body: bool = True) -> Any:  # type: ignore[override]
        self.set_header("Cache-Control", "no-cache")
        return super().get(path, include_body)


class PageApiHandler(APIHandler):
    @web.authenticated
    def post(self, action: str) -> None:
        api: PageApi = self.settings["api"]
        reply: dict[str, Any]
        try:
            with api.ledger.folder.naming_database_errors():
                if action == "questions":
                    reply = {"questions": api.questions(), "held": held.count(api.ledger)}
                else:
                    reply = getattr(api, action)(self.get_json_body())
        except (TextcatError, OSError) as error:
            self.set_status(409 if isinstance(error, Outdated) else 400)
            reply = {"message": str(error)}
        self.finish(json.dumps(reply))


class HeldHandler(JupyterHandler):
    """Plain forms, so the page needs no script."""

    @property
    def content_security_policy(self) -> str:
        return f"{NO_SCRIPTS}; form-action 'self'"

    @web.authenticated
    def get(self, refusal: str = "") -> None:
        api: PageApi = self.settings["api"]
        values = {"xsrf": self.xsrf_form_html(), "has_questions": bool(api.questions())}
        self.set_header("Cache-Control", "no-store")
        self.finish(held.held_page(api.ledger, refusal=refusal, **values))

    @web.authenticated
    def post(self) -> None:
        ledger = self.settings["api"].ledger
        fields = "lesson", "student", "cell", "version", "action", "points"
        try:
            with ledger.folder.naming_database_errors():
                held.settle(ledger, {name: self.get_body_argument(name, "") for name in fields})
        except TextcatError as error:
            self.set_status(409 if isinstance(error, Outdated) else 400)
            self.get(str(error))
        else:
            self.redirect("/held", status=303)


class HeldNotebookHandler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        return NO_SCRIPTS

    @web.authenticated
    def get(self, lesson: str, key: str) -> None:
        try:
            self.finish(held.notebook_page(self.settings["api"].ledger, lesson, key))
        except Outdated as error:
            self.set_status(404)
            self.finish(str(error))


class DocumentHandler(JupyterHandler):
    """A student's file is only ever downloaded. Shown from here, it would share our login."""

    @web.authenticated
    def get(self, stored: str, name: str) -> None:
        path = self.settings["api"].ledger.folder.document(stored)
        if not path.is_file():
            self.set_status(404)
            self.finish("This file was too large or damaged. Open it in the download.")
            return
        self.set_attachment_header(name)
        self.set_header("Content-Type", "application/octet-stream")
        self.finish(path.read_bytes())


class MarkingServer(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The user's settings for Jupyter may drop the token, or listen to the whole network."""


def serve(
    api: PageApi, port: int | None, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Runs until it is interrupted. `announce` gets the address once the server listens."""
    root, token = api.ledger.folder.root.resolve(), os.environ.get("JUPYTER_TOKEN")
    page = "/mark" if api.questions() else "/held"
    if port:
        _refuse_busy(port)
    config = Config({"IdentityProvider": {"token": token or secrets.token_hex(24)}})
    server = MarkingServer.instance(
        config=config,
        ip=HOST,
        port=USUAL_PORT if port is None else port,
        root_dir=str(root),
        default_url=page,
        open_browser=open_browser,
        allow_root=True,
        answer_yes=True,
        log_level="ERROR",
        tornado_settings={"api": api},
    )
    server.initialize([], find_extensions=False)
    server.web_app.add_handlers(
        ".*$",
        [
            (r"/mark(\.js|\.css)?", PageHandler),
            (r"/mark/(questions|open|look|mark|rubric)", PageApiHandler),
            (r"/held", HeldHandler),
            (r"/held/notebook/([^/]+)/([^/]+)", HeldNotebookHandler),
            (r"/held/document/([0-9a-f]+)/([^/]+)", DocumentHandler),
            (r"/(report\.html)", ReportHandler, {"path": str(root)}),
            (r"/feedback/(.+\.html)", ReportHandler, {"path": str(root / "feedback")}),
            # Jupyter would serve the whole folder here, with the seed of the hidden inputs.
            (r"/files/.*", web.ErrorHandler, {"status_code": 404}),
        ],
    )
    address = f"http://{HOST}:{server.port}{page}?token={server.identity_provider.token}"
    server.io_loop.add_callback(announce, address)
    server.start()


def _refuse_busy(port: int) -> None:
    try:
        for listener in netutil.bind_sockets(port, HOST):
            listener.close()
    except OSError as error:
        raise TextcatError(
            f"Port {port} cannot be used ({error.strerror}). Choose another --port."
        ) from error
