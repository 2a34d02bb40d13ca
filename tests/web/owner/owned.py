"""An owner's page on this machine, with a stand-in for root and a clock that a test moves."""

import json
from http.client import HTTPConnection
from queue import SimpleQueue

from tenzi_pi.config.files import replace_files
from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.runtime import admin
from tenzi_pi.web.owner.page import OwnerPage
from tests.web.helpers import PATIENCE_S

CONFIG = '# Our box\n[[seat]]\nname = "Ann"  # by the window\n\n[[seat]]\n\n[[seat]]\n'
NEARBY = [admin.Network("Hömé", 82, True), admin.Network("<b>Cäfé</b>", 40, False)]
CHECKS = [
    ("ok", "the service is running", ""),
    ("FAIL", "seat 2's panel does not answer at <0x3C>", "check its four wires"),
    ("note", "there is no piezo", "fit one on GPIO 18, or set piezo = false"),
]


class Root:
    """Notes each request, and answers it from `answers`, where an error is one to raise."""

    def __init__(self, config):
        self.asked, self._config = [], config
        self.answers = {
            admin.ShowWifi: admin.Wifi(True, "DE", "Hömé", NEARBY, ""),
            admin.Examine: CHECKS,
        }

    def __call__(self, request):
        self.asked.append(request)
        if isinstance(answer := self.answers.get(type(request)), Exception):
            raise answer
        if isinstance(request, admin.SaveConfig):
            replace_files(request.files, self._config)
        return answer


class Owned:
    """A box's files and its page. `shown` has all that its panel was given to show."""

    def __init__(self, folder):
        self.config, self.state_dir = folder / "etc" / "config.toml", folder
        self.config.parent.mkdir()
        self.config.write_text(CONFIG)
        self.root, self.shown, self.now = Root(self.config), SimpleQueue(), 0
        self.page = self.access = None

    def start(self, port=0, **options):
        """Start the service, in the place of any that is running."""
        self.stop()
        self.page = OwnerPage(
            self.config,
            self.state_dir,
            ask=self.root,
            on_change=self.shown.put,
            where=ScoreboardConfig(port=port),
            clock=lambda: self.now,
            **options,
        )
        return self.page

    def open(self, **options):
        self.access = self.start(**options).open()
        return self

    def stop(self):
        if self.page:
            self.page.stop()

    def call(self, path, body=None, code=None, **headers):
        return call(self.access, path, body, code, **headers)

    def get(self, path, **headers):
        response = self.call(path, **headers)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def save(self, path, **body):
        return self.call(path, {"version": self.get("config")["version"], **body})


def call(access, path, body=None, code=None, **headers):
    """The response, with its body as `data` and `text`. A request with a body is a POST."""
    connection = HTTPConnection(access.address, timeout=PATIENCE_S)
    try:
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        url = f"/{code or access.code}/{path}"
        connection.request("GET" if body is None else "POST", url, data, named)
        response = connection.getresponse()
        response.data = response.read()
        response.text = response.data.decode(errors="replace")
        return response
    finally:
        connection.close()
