"""A family's week of evenings, with its records checked against a tally of the public events."""

import random
from contextlib import suppress

import pytest

from tenzi_pi.party.mending import GivePlace
from tenzi_pi.party.regulars import MakeRegular
from tenzi_pi.storage.history import History
from tenzi_pi.table.bots import TEMPERS, Bot
from tenzi_pi.table.playing import Playing
from tenzi_pi.testing import VirtualTable
from tests.driving import box_of, choose, history, spell
from tests.helpers import only_in_ci

CONFIG = {"seat": [{"name": "Mum"}, {}, {}], "rules": {"settle_ms": 50}}
SPEEDS = {1: "ordinary", 2: "quick", 3: "slow"}


class Week:
    """The family plays from the lobby, and the host now and then meddles."""

    def __init__(self, folder, seed):
        self.table = VirtualTable(CONFIG, seed=seed, pictures=False, state_dir=folder)
        self.chance, self.games = random.Random(seed), {}
        self.regulars = {"Mum", "Dad"}
        choose(self.table.seat(2), "New regular")
        spell(self.table.seat(2), "Dad")

    def evening(self):
        self.table.restart(power_cut=self.chance.random() < 0.5)
        box_of(self.table).daemon.watchers.append(self.press_for_everybody)
        game = self.chance.choice([None, "Journey", "Journey", "Back to Classic"])
        with suppress(AssertionError):  # it may be Classic already
            if game:
                choose(self.table.seat(1), game)
        self.table.wait(16)
        for _ in range(3):
            self.round(self.chance.sample([1, 2, 3], self.chance.randint(1, 3)))
            with suppress(ValueError):
                self.chance.choice([self.strike, self.strike, self.swap, self.party, self.rest])()
            assert self.stored() == self.bests()

    def press_for_everybody(self, table, now):
        phase = table.phase
        if isinstance(phase, Playing) and not phase.bots:
            phase.bots = {seat: Bot(seat, TEMPERS[SPEEDS[seat]], now) for seat in phase.pressed_at}
            return now
        return None

    def round(self, seats):
        table, before, told = self.table, self.bests(), len(self.table.events)
        for seat in seats:
            table.seat(seat).roll()
        table.seat(seats[0]).tenzi()
        table.finish()
        table.wait(2.1)
        events, expected = table.events[told:], set()
        self.games[events[-1]["round"]] = events[-1]["game"]
        for place in (one for one in events if one["event"] == "place"):
            for name in {player["name"] for player in place["players"]} & self.regulars:
                if (place["time_ns"],) < before.get((name, place["game"]), (10**18,))[:1]:
                    expected.add(name)
        assert {one["player"]["name"] for one in events if one["event"] == "best"} == expected

    def strike(self):
        self.table.host.strike(self.chance.choice([*self.bests().values(), (0, 1)])[1])
        if self.chance.random() < 0.3:
            self.table.host.undo()

    def swap(self):
        person = box_of(self.table).state.party.find(self.chance.choice(sorted(self.regulars)))
        box_of(self.table).command(GivePlace(max(self.games), self.chance.randint(1, 3), person))

    def party(self):
        self.table.host.new_party()
        self.table.host.add(guest := f"Guest {len(self.games)}")
        self.table.host.seat(guest, 3)
        self.round([3])
        if self.chance.random() < 0.5:
            box_of(self.table).command(MakeRegular(box_of(self.table).state.party.find(guest)))
            self.regulars.add(guest)

    def rest(self):
        self.table.wait(20)

    def bests(self):
        """Each regular's best time and its round, from a plain look at every round."""
        times = [
            ((past.players[one.seat].name, self.games[past.number]), (one.time_ns, past.number))
            for past in history(self.table)
            for one in past.seats
            if one.place and not past.struck and past.players[one.seat].name in self.regulars
        ]
        return dict(sorted(times, reverse=True))

    def stored(self):
        rows = History(box_of(self.table).state_dir).bests()
        marks = [(one.name, one.attempt.mark, one.attempt.round) for one in rows]
        times = [((name, m.variant.title), (m.time_ns, n)) for name, m, n in marks if m.time_ns]
        return dict(sorted(times, reverse=True))


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=only_in_ci) for n in range(1, 10))])
def test_the_records_are_right_all_week(tmp_path, seed):
    week = Week(tmp_path, seed)
    for _ in range(7):
        week.evening()
    assert len(week.bests()) > 2
    assert {"best", "star_1", "star_2", "star_3"} & {*week.table.tunes} > {"best"}
