"""Every card of a box that is being set up."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tenzi_pi.config.schema import load_config
from tenzi_pi.errors import BoxError
from tests.setup.bench import Bench


def setup_cards(language):
    cards = []
    for visit in (find_parts, keep_config, no_good_config, go_back):
        with TemporaryDirectory() as folder:
            bench = Bench(Path(folder), [0, 1, 2])
            bench.put(bench.config, f'[table]\nlanguage = "{language}"')
            for _ in visit(bench):
                cards += bench.box.screens.scene.cards.values()
    return cards


def find_parts(bench):
    bench.panels[1].swap("sh1106", readable=False)
    bench.plug_in_tv()
    key, _ = bench.plug_in_usb()
    yield bench.find()
    for button in (17, key, 17, 27, 27, 22, 23):
        yield bench.press(button)
    for _ in range(2):
        yield bench.press(17, hold=2)
    bench.refusal = BoxError("the card is full")
    for button in (27, 27, 17):
        yield bench.press(button)
    bench.refusal, jobs = None, []
    bench.machine.hand_off = jobs.append
    yield bench.press(27)
    for job in jobs:
        job()
    yield bench.wait(0.1)


def no_good_config(bench):
    with patch(
        "tenzi_pi.setup.broken.language_of",
        return_value=load_config(bench.config).settings.language,
    ):
        yield bench.break_config("config.toml: it is wrong")
    yield bench.wait(5)


def go_back(bench):
    bench.remember(bench.config.read_text())
    yield bench.break_config("config.toml: " + "it is wrong, " * 10)
    yield bench.wait(10)
    yield bench.press(27)


def keep_config(bench):
    bench.find().press(17, 27)
    yield bench.press(17, 17, hold=2)
    yield bench.press(27, 17)
