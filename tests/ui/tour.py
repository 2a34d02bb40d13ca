"""A tour of every screen, which words each one in every language as it goes."""

from collections import defaultdict
from contextlib import contextmanager
from itertools import product
from unittest.mock import patch

from msgspec.structs import replace

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.twist import modes
from tenzi_pi.table.feats import Feat
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui import words
from tenzi_pi.ui.languages import english_file, languages
from tenzi_pi.ui.presenter import DISPLAYS, Presenter
from tenzi_pi.ui.records import feat_line
from tenzi_pi.ui.view import Card
from tests.scenes import SCENES
from tests.ui.detours import DETOURS
from tests.ui.obedient import obey
from tests.ui.setup_cards import setup_cards

# Cards that need a phone, or a rare turn of events. Each is drawn here as a card of its own.
RARE_LINES = (
    "lobby.next_try", "party.next", "party.not_yet", "round.in_next", "result.stage",
    "selftest.usb_button", "selftest.not_fitted", "change.teams", "obstacle.unequal",
    "obstacle.other",
)  # fmt: skip


def _gist(view):
    """What of a view decides whether its words fit."""
    if isinstance(view, Card):
        return view.title, view.badge, view.big, view.lines, view.roll, view.tenzi, view.example
    layout = view.goal and (view.goal.is_picture, view.goal.bound), view.tower, view.progress.of
    return view.name, view.advice, view.alert, view.tag, len(view.corner), layout


class Tour:
    """The different screens that were seen in each language, and the messages that they used."""

    def __init__(self):
        self.screens = defaultdict(list)
        self.used = set()
        self._seen = set()

    def take(self):
        with self._watching():
            for scene in SCENES.values():
                table = VirtualTable(pictures=False)
                assert all(table.seat(seat).text for seat in scene(table))
            for detour in DETOURS:
                detour()
            for mode in modes():
                for level in ("easy", "sharp"):
                    obey({"modes": [mode], "level": level, "finish": "first"}, people=1, bots=3)
            for challenge in deck_with().challenges:
                obey({"challenge": challenge.name, "settle_ms": 50})
            for code in languages():
                self.screens[code] += setup_cards(code)
            for code, id_ in product(languages(), RARE_LINES):
                with words.speaking(code):
                    values = {"level": words.say("level.sharp"), "game": "Co-op+Tower"}
                    lines = words.say_lines(id_, stage=2, seat=2, button="TENZI", **values)
                    card = Card(title="", lines=lines, roll=words.say("button.to_join"))
                self.screens[code].append(card)
            remarks = [id_ for id_ in english_file("panels") if id_.startswith("remark.")]
            feats = [
                Feat(9, True, True, 3, True),
                *(Feat(n, True, False, 3, True) for n in (None, 9)),
            ]
            for code, id_, feat in product(languages(), remarks, feats):  # with the least room
                with words.speaking(code):
                    lines = (feat_line(feat), words.say(id_))
                    card = Card(title="", big="TENZI!", lines=lines, trophy=True)
                    self.screens[code] += card, replace(card, tenzi=words.say("button.play_again"))
        return self

    @contextmanager
    def _watching(self):
        looks, english, translated = Presenter.looks, words.english, words.translated

        def watched(presenter, seats, now):
            shown = looks(presenter, seats, now)
            for seat, look in shown.items():
                if (gist := _gist(look.view)) not in self._seen:
                    self._seen.add(gist)
                    self._word(presenter, seat, now)
            return shown

        with (
            patch.object(Presenter, "looks", watched),
            patch.object(words, "english", lambda id_: self.used.add(id_) or english(id_)),
            patch.object(words, "translated", lambda t: self.used.add(t) or translated(t)),
        ):
            yield

    def _word(self, presenter, seat, now):
        phase = presenter.display.phase
        for code in languages():
            with words.speaking(code):
                display = DISPLAYS[type(phase)](phase)
                look = presenter.faults.marked(display.look(seat, now), seat, display.name, now)
                display.snapshot()
            self.screens[code].append(look.view)
