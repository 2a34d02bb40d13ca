"""Records table.gif, scoreboard.png, records.png and phones.png from the real pages.

Run `python docs/record.py`, with the `test` extra installed and Chromium on PATH. It plays in
real time, so the machine should be otherwise idle.
"""

import base64
import io
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from tenzi_pi.game.journey import ORDER
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.history import History
from tenzi_pi.storage.rounds import to_entry
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS
from tenzi_pi.virtual.simulation import simulate_rounds
from tenzi_pi.web.table.box import BrowserBox, browser_config

IMAGES = Path(__file__).parent / "images"
SEED = 22  # a short round that Red, rolling briskly, just wins
FRAME_MS = 100
PAUSES = {"Mum": 0.2, "Dad": 0.35, "Gran": 0.6}  # seconds, from a landing to the next press


@contextmanager
def table(state_dir: Path | None, party: bool = False) -> Iterator[tuple[str, BrowserBox]]:
    with BrowserBox(browser_config(0, party=party), state_dir) as box:
        box.daemon.table.state.new_seed = lambda: SEED
        url = box.serve()
        thread = threading.Thread(target=box.loop.run, args=(box.daemon,))
        thread.start()
        try:
            yield url, box
        finally:
            box.loop.stop()
            thread.join()


def play(page: Page) -> None:
    for key, prompt in (("KeyA", "to join"), ("KeyS", "to start")):
        page.get_by_text(prompt).wait_for()
        page.wait_for_timeout(900)
        page.keyboard.press(key, delay=100)
    page.get_by_text("Go!").wait_for()
    while page.locator("#seat-1 .note").inner_text() != "10/10":
        page.keyboard.press("KeyA", delay=70)
        page.wait_for_timeout(60)
    page.keyboard.press("KeyS", delay=150)
    page.wait_for_timeout(3600)


def record_table(browser: Browser) -> None:
    shots: list[tuple[float, bytes]] = []
    with table(None) as (url, _):
        page = browser.new_page(viewport={"width": 1000, "height": 640})
        page.goto(url)
        page.get_by_text("to join").wait_for()
        camera = page.context.new_cdp_session(page)

        def keep(shot: dict[str, Any]) -> None:
            shots.append((shot["metadata"]["timestamp"] * 1000, base64.b64decode(shot["data"])))
            camera.send("Page.screencastFrameAck", {"sessionId": shot["sessionId"]})

        camera.on("Page.screencastFrame", keep)
        camera.send("Page.startScreencast", {"format": "png"})
        play(page)
        camera.send("Page.stopScreencast")
        page.wait_for_timeout(200)
        page.close()
    times = range(round(shots[0][0]) + 1, round(shots[-1][0]), FRAME_MS)
    latest = (max(shot for shot in shots if shot[0] <= at)[1] for at in times)
    save_gif([Image.open(io.BytesIO(png)).convert("RGB") for png in latest])


def save_gif(frames: list[Image.Image]) -> None:
    """With one palette and no dithering, a frame costs only what moved."""
    samples = frames[:: len(frames) // 6]
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame, (0, height * index))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2000)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "table.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def record_scoreboard(browser: Browser) -> None:
    """Bots play until a round is close."""
    with TemporaryDirectory() as folder:
        history = History(Path(folder))
        for count, over in enumerate(simulate_rounds(Rules(), ["ordinary"] * 4, 1000, seed=1)):
            history.add([to_entry(over.recorded)])
            if count >= 8 and 100 * MS < (over.round.margin or 0) < 200 * MS:
                break
        with table(Path(folder)) as (url, _):
            page = browser.new_page(viewport={"width": 1280, "height": 680})
            page.goto(url + "scoreboard")
            page.locator("#photo").wait_for()
            page.screenshot(path=IMAGES / "scoreboard.png")


def play_as_family(state_dir: Path) -> None:
    """Three regulars, who grow quicker, play Classic and begin the journey in the harness."""
    box = VirtualTable(
        {"seat": [{"name": name} for name in PAUSES]}, pictures=False, state_dir=state_dir
    )
    games = [(None, 3)] * 30 + [(name, 3 - n // 3) for n, name in enumerate(ORDER[:5])] * 3
    for seed, (challenge, count) in enumerate(games):
        players = box.start(range(1, count + 1), seed=seed, challenge=challenge)
        pauses = [pause * (1.5 - seed / len(games)) for pause in PAUSES.values()]
        due = {one: 0.5 + pause for one, pause in zip(players, pauses, strict=False)}
        while due and (player := min(due, key=due.__getitem__)) and due[player] < 25:
            box.wait(max(0, due[player] - box.now))
            player.roll(hold=0.01)  # a full hand may be only one stage of its challenge
            box.wait(0.02)
            if len(player.kept) < len(player.dice):
                due[player] = box.now + 0.5 + pauses[player.seat - 1]
            else:
                player.tenzi(hold=0.01)
                del due[player]
        box.finish()
        box.wait(5)


def record_records(browser: Browser) -> None:
    with TemporaryDirectory() as folder:
        play_as_family(Path(folder))
        with table(Path(folder)) as (url, _):
            page = browser.new_page(viewport={"width": 1440, "height": 810})
            page.goto(url + "records")
            page.locator("#stops").wait_for()
            page.screenshot(path=IMAGES / "records.png")


def record_phones(browser: Browser) -> None:
    with table(None, party=True) as (url, box):
        invitation = box.daemon.table.state.invitation
        assert invitation
        guest, host = (browser.new_page(viewport={"width": 360, "height": 640}) for _ in range(2))
        guest.goto(url + invitation.code)
        guest.fill("#name", "Player 1")
        guest.click("#join button")
        host.goto(url + invitation.host_code)
        host.click("#tabs [href='#people']")
        host.fill("#names", "Player 2\nPlayer 3")
        host.click("#add button")
        host.click("#sheet .gold")
        host.click("#tabs [href='#now']")
        host.click("#fill")
        guest.click("#tenzi")
        guest.locator("body:not(.go) #seat[data-shows=landed]").wait_for()
        guest.wait_for_timeout(300)  # for the green of Go to fade
        host.locator("#stop").wait_for()
        sheet = Image.new("RGBA", (740, 640))
        for left, page in ((380, host), (0, guest)):
            sheet.paste(Image.open(io.BytesIO(page.screenshot())), (left, 0))
        sheet.save(IMAGES / "phones.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        record_table(chromium)
        record_scoreboard(chromium)
        record_records(chromium)
        record_phones(chromium)
