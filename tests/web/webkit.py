"""WebKit, through WebDriver, on a virtual screen."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection

from tests.web.browsers import REPORT_REFUSALS, DrivenTab
from tests.web.helpers import PATIENCE_S, eventually

# This driver can run nothing ahead of a page, so errors count from when that has loaded.
KEEP_ERRORS = f"""(window.errors = [], {REPORT_REFUSALS},
    addEventListener("error", ({{ message }}) => errors.push(message)))"""


class WebKitTab(DrivenTab):
    """The driver's one window. Each origin has storage of its own."""

    def __init__(self, send, viewport):
        self._send = send
        send("window/rect", **viewport)

    @property
    def errors(self):
        return self.run("window.errors")

    def goto(self, url):
        self._send("url", url=url)
        self.run(KEEP_ERRORS)

    def _evaluate(self, expression):
        return self._send("execute/sync", script=f"return {expression}", args=[])

    def _act(self, device, actions):
        self._send("actions", actions=[{"type": device, "id": device, "actions": actions}])


@contextmanager
def launch_webkit(driver, xvfb, home):
    """Gives a function that sends one of its session's commands."""

    def start(*command, **options):
        process = stack.enter_context(subprocess.Popen(command, stderr=log, **options))
        stack.callback(process.terminate)
        return process

    def ask(path, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        try:
            connection.request(method, path, json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, f"{path}: {value}"
        return value

    def is_listening():
        with suppress(ConnectionError):
            return ask("/status", "GET")

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with ExitStack() as stack:
        log = stack.enter_context((home / "webkit.log").open("w"))
        screen = start(xvfb, "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE)
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # with no graphics card, that is far slower
        }
        start(driver, f"--port={port}", env=env, stdout=log)
        eventually(is_listening)
        session = "/session/" + ask("/session", capabilities={})["sessionId"]
        stack.callback(ask, session, "DELETE")
        yield lambda command, **body: ask(f"{session}/{command}", **body)
