"""The marking page, on a Jupyter server that has its login and none of its other services."""

import html
import json
import os
import secrets
from collections.abc import Callable
from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import netutil, web
from traitlets.config import Config

from ...errors import TextcatError
from ..reports.class_report import class_report
from ..reports.feedback import FeedbackPages
from .opening import Marking
from .page_api import PageApi
from .page_html import page_html

HOST, USUAL_PORT = "127.0.0.1", 8890


class PageHandler(JupyterHandler):
    """Every page is made when it is asked for, and states its own limits on scripts."""

    @property
    def content_security_policy(self) -> str:
        return "frame-ancestors 'none'"

    @web.authenticated
    def get(self, *path: str) -> None:
        self.xsrf_token  # noqa: B018 (reading it sets the cookie that the page sends back)
        self.set_header("Cache-Control", "no-store")
        marking: Marking = self.settings["api"].marking
        try:
            with marking.ledger.folder.naming_database_errors():
                self.finish(self.page(marking, *path))
        except TextcatError as error:
            self.set_status(404)
            self.finish(html.escape(str(error)))

    def page(self, marking: Marking, *path: str) -> str:
        return page_html()


class ReportHandler(PageHandler):
    def page(self, marking: Marking, *path: str) -> str:
        return class_report(marking.ledger, marking.everyone())


class FeedbackHandler(PageHandler):
    def page(self, marking: Marking, *path: str) -> str:
        for work in (one for one in marking.everyone() if (one.key, one.lesson.name) == path):
            return FeedbackPages(marking.ledger, work.lesson).page(work)
        raise TextcatError("There is no such student in this lesson.")


class PageApiHandler(APIHandler):
    @web.authenticated
    def post(self, action: str) -> None:
        api: PageApi = self.settings["api"]
        try:
            with api.ledger.folder.naming_database_errors():
                reply = getattr(api, action)(self.get_json_body())
        except (TextcatError, OSError) as error:
            self.set_status(400)
            reply = {"message": str(error)}
        self.finish(json.dumps(reply))


class MarkingServer(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The user's settings for Jupyter may drop the token, or listen to the whole network."""


def serve(
    marking: Marking, port: int | None, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Runs until it is interrupted. `announce` gets the address once the server listens."""
    root, token = marking.ledger.folder.root.resolve(), os.environ.get("JUPYTER_TOKEN")
    if port:
        _refuse_busy(port)
    config = Config({"IdentityProvider": {"token": token or secrets.token_hex(24)}})
    server = MarkingServer.instance(
        config=config,
        ip=HOST,
        port=USUAL_PORT if port is None else port,
        root_dir=str(root),
        default_url="/mark",
        open_browser=open_browser,
        allow_root=True,
        answer_yes=True,
        log_level="ERROR",
        tornado_settings={"api": PageApi(marking)},
    )
    server.initialize([], find_extensions=False)
    server.web_app.add_handlers(
        ".*$",
        [
            (r"/mark", PageHandler),
            (r"/mark/(sync|view|document)", PageApiHandler),
            (r"/report\.html", ReportHandler),
            (r"/feedback/([^/]+)/([^/]+)/[^/]+\.html", FeedbackHandler),
            # Jupyter would serve the whole folder here, with the seed of the hidden inputs.
            (r"/files/.*", web.ErrorHandler, {"status_code": 404}),
        ],
    )
    address = f"http://{HOST}:{server.port}/mark?token={server.identity_provider.token}"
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
