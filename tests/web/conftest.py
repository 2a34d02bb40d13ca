import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from tenzi_pi.config.schema import ScoreboardConfig, read_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table import countdown, lobby
from tenzi_pi.table.settings import Settings
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.wires import emulate
from tenzi_pi.web.launcher import Launcher
from tenzi_pi.web.table.box import BrowserBox, browser_config
from tests.helpers import only_in_ci
from tests.web.browsers import Browser, ChromiumTab, FirefoxTab, launch_firefox
from tests.web.helpers import PATIENCE_S, looping
from tests.web.webkit import WebKitTab, launch_webkit

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def open_table(tmp_path, monkeypatch):
    """Starts what `play` starts, with quick dice, a short countdown and no bots unless asked."""
    monkeypatch.setattr(lobby, "MENU_HOLD", 60 * SECOND)  # a busy machine makes a tap a hold
    monkeypatch.setattr(countdown, "COUNT_FROM", 1)
    with ExitStack() as stack:

        def start(bots=0, port=0, phones=False, **rules):
            settings = Settings(bots=bots, phones=phones, rules=Rules(**{"settle_ms": 50, **rules}))
            box = BrowserBox(replace(browser_config(port), settings=settings), tmp_path)
            box.daemon.table.state.new_seed = lambda: 7
            box.url = box.serve()
            box.running = stack.enter_context(ExitStack())
            return box.running.enter_context(looping(box))

        yield start


@pytest.fixture
def open_box(tmp_path):
    """Starts what `run` starts with the scoreboard on, but on mock pins."""
    with ExitStack() as stack:

        def start(names=(), where=None, **document):
            where = ScoreboardConfig(
                **{"enabled": True, "port": 0, "names": names, **(where or {})}
            )
            config = replace(read_config(document), scoreboard=where)
            box = LiveBox(config, mock_factory(), emulate(config)[1].__getitem__, tmp_path)
            box.url = f"http://127.0.0.1:{Launcher(box).open().port}/"
            return stack.enter_context(looping(box))

        yield start


def give_up(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


# Playwright keeps an event loop running, so it must not outlive the module that uses it.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        found = [*map(shutil.which, names), playwright.chromium.executable_path]
        path = next((path for path in found if path and Path(path).exists()), None)
        if path is None:
            give_up("no Chromium: put one on PATH, or run `playwright install chromium`")
        expect.set_options(timeout=PATIENCE_S * 1000)
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def visit(chromium):
    """Opens a page. A script error, a refused resource or an outside request fails the test."""
    complaints = []
    with ExitStack() as stack:

        def open_page(url, before="", **options):
            context = chromium.new_context(reduced_motion="reduce", **options)
            stack.callback(context.close)
            page, home = context.new_page(), "/".join(url.split("/")[:3])
            page.add_init_script(before)
            page.on("pageerror", complaints.append)
            page.on("console", lambda m: "Security Policy" in m.text and complaints.append(m.text))
            page.on("request", lambda r: r.url.startswith(home) or complaints.append(r.url))
            page.goto(url)
            return page

        yield open_page
    assert complaints == []


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        give_up("no Firefox: put firefox-esr or firefox on PATH")
    with launch_firefox(path, tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def webkit(tmp_path_factory):
    """A tab in a narrow window. A script error or a refused resource fails the test."""
    driver, xvfb = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
    if not (driver and xvfb):
        give_up("no WebKit: install webkit2gtk-driver and xvfb")
    with launch_webkit(driver, xvfb, tmp_path_factory.mktemp("webkit")) as send:
        yield (tab := WebKitTab(send, {"width": 450, "height": 800}))
        assert tab.errors == []


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=only_in_ci)])
def browser(request):
    """Each browser in turn. A script error or a refused resource fails the test."""
    kind = {"chromium": ChromiumTab, "firefox": FirefoxTab}[request.param]
    browser = Browser(request.param, kind, request.getfixturevalue(request.param))
    yield browser
    for tab in browser.tabs:
        tab.close()
    assert [error for tab in browser.tabs for error in tab.errors] == []
