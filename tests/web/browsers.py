"""One small interface over Chromium, through Playwright, and stock Firefox, through BiDi."""

import base64
import json
import os
import re
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import aiohttp

from tests.web.helpers import PATIENCE_S, eventually
from tests.web.proxy import background_loop

# These are on top of what Firefox sets for itself when it is driven.
FIREFOX_PREFS = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.min_background_timeout_value": 0,
    "dom.timeout.enable_budget_timer_throttling": False,
    "ui.prefersReducedMotion": 1,
    "ui.useOverlayScrollbars": 1,
}
REPORT_REFUSALS = """addEventListener("securitypolicyviolation", (event) => {
    throw new Error(`${event.violatedDirective} refused ${event.blockedURI}`);
})"""
UNCOVERED_CENTRE = """(element) => {
    if (!element || element.disabled) return null;
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const centre = [x + width / 2, y + height / 2].map(Math.floor);
    return element.contains(document.elementFromPoint(...centre)) && centre;
}"""


class Browser:
    def __init__(self, name, kind, driver):
        self.name, self._kind, self._driver, self.tabs = name, kind, driver, []

    def open(self, url, width=1280, height=720):
        """A tab with storage of its own."""
        self.tabs.append(tab := self._kind(self._driver, {"width": width, "height": height}))
        tab.goto(url)
        return tab


def _find(selector):
    return f"document.querySelector({json.dumps(selector)})"


class Tab:
    closed = False

    def run(self, expression):
        text = self._evaluate(f"(async () => JSON.stringify(await ({expression})) ?? 'null')()")
        return json.loads(text)

    def until(self, expression):
        """Its value, once that is true as JavaScript sees it."""
        boxed = f"Promise.resolve({expression}).then((value) => value && [value])"
        try:
            return eventually(lambda: self.run(boxed))[0]
        except AssertionError as error:
            raise AssertionError(f"{expression}: {error}; page errors: {self.errors}") from None

    def text(self, selector):
        return self.until(f"{_find(selector)} && [{_find(selector)}.textContent]")[0]

    def tap(self, selector):
        """Waits until a finger could reach it."""
        self._click(*self.until(f"({UNCOVERED_CENTRE})({_find(selector)})"))

    def type(self, selector, text):
        """Types over what the field holds. A newline is Enter."""
        self.tap(selector)
        self.run(f"{_find(selector)}.select()")
        self._keys(text)

    def upload(self, selector, path):
        self.until(_find(selector))
        self._choose(selector, str(Path(path).resolve()))

    def close(self):
        if not self.closed:
            self.closed = True
            self._close()


class ChromiumTab(Tab):
    def __init__(self, chromium, viewport):
        self._page = page = chromium.new_page(viewport=viewport, reduced_motion="reduce")
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.add_init_script(REPORT_REFUSALS)
        self.goto, self.reload, self._evaluate = page.goto, page.reload, page.evaluate
        self._click, self._keys = page.mouse.click, page.keyboard.type
        self._choose, self._close = page.set_input_files, page.close

    def screenshot(self, path):
        self._page.screenshot(path=path)


class DrivenTab(Tab):
    """A tab that takes WebDriver's actions."""

    def _click(self, x, y):
        press = [{"type": edge, "button": 0} for edge in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def _keys(self, text):
        keys = text.replace("\n", "\ue006")
        self._act("key", [{"type": e, "value": key} for key in keys for e in ("keyDown", "keyUp")])


class FirefoxTab(DrivenTab):
    def __init__(self, firefox, viewport):
        self._send = send = firefox.send
        self._user = send("browser.createUserContext")["userContext"]
        # A window each, since a tab in the background gets no animation frames.
        self._id = send("browsingContext.create", type="window", userContext=self._user)["context"]
        self.errors = firefox.errors[self._id] = []
        self._do("browsingContext.setViewport", viewport=viewport)

    def goto(self, url):
        self._do("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._do("browsingContext.reload", wait="complete")

    def screenshot(self, path):
        picture = self._do("browsingContext.captureScreenshot")["data"]
        Path(path).write_bytes(base64.b64decode(picture))

    def _do(self, method, **params):
        return self._send(method, context=self._id, **params)

    def _evaluate(self, expression, part="value"):
        target = {"context": self._id}
        done = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"][part]

    def _act(self, device, actions):
        self._do(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )

    def _choose(self, selector, path):
        element = {"sharedId": self._evaluate(_find(selector), "sharedId")}
        self._do("input.setFiles", element=element, files=[path])

    def _close(self):
        self._send("browser.removeUserContext", userContext=self._user)


class Firefox:
    """A WebDriver BiDi session. Events are read on the way to each answer."""

    def __init__(self, wait, socket):
        self._wait, self._socket, self._ids, self.errors = wait, socket, count(), {}

    def send(self, method, **params):
        number = next(self._ids)
        self._wait(self._socket.send_json({"id": number, "method": method, "params": params}))
        while (message := self._wait(self._socket.receive_json())).get("id") != number:
            entry = message.get("params", {})
            is_error = entry.get("type") == "javascript" and entry["level"] == "error"
            if is_error and " ws://" not in entry["text"]:  # Firefox counts a lost socket as one
                self.errors.get(entry["source"].get("context"), []).append(entry["text"])
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]


@contextmanager
def launch_firefox(path, profile):
    prefs = [f'user_pref("{key}", {json.dumps(value)});' for key, value in FIREFOX_PREFS.items()]
    (profile / "user.js").write_text("\n".join(prefs))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    # With this, Firefox stops dead rather than connect to anything outside.
    env = {**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    log = profile / "firefox.log"

    def address():
        said = log.read_text(errors="replace")
        assert process.poll() is None, said
        return re.search(r"BiDi listening on (\S+)\s", said)

    async def connect(url):
        session = aiohttp.ClientSession()
        stack.callback(lambda: wait(session.close()))
        return await session.ws_connect(f"{url}/session", max_msg_size=0)

    with ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        stack.callback(process.wait, PATIENCE_S)
        stack.callback(process.terminate)
        wait = stack.enter_context(background_loop())
        firefox = Firefox(wait, wait(connect(eventually(address)[1])))
        firefox.send("session.new", capabilities={})
        firefox.send("session.subscribe", events=["log.entryAdded"])
        firefox.send("script.addPreloadScript", functionDeclaration=f"() => {REPORT_REFUSALS}")
        yield firefox
