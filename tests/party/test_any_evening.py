"""Any order of commands, phones, rounds, stops and power cuts, checked against a plain model.

For a longer run with new examples: TENZI_EVENINGS=2000 pytest -n0 tests/party/test_any_evening.py
"""

import os
import shutil
import signal
import sys
import tempfile
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tenzi_pi.game.twist import modes
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.message import Message
from tenzi_pi.party.commands import AddList, FillSeats, FreeName, SetClosed, SetHeadStart, SetLevel
from tenzi_pi.party.contests import NewMatch, PlayWithout, PutHeatOff
from tenzi_pi.party.forgetting import ForgetParty
from tenzi_pi.party.mending import GivePlace
from tenzi_pi.party.seating import ConnectPhone
from tenzi_pi.runtime.phones import Phones
from tenzi_pi.table.bots import TEMPERS, Bot
from tenzi_pi.table.commands import Choose, StartMatch, StopRound
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import Invitation
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.words import ordinal
from tenzi_pi.web.host.state import HostState
from tests.driving import box_of, download, history
from tests.party.model import Contest, Model, places_of

WIRED = {1: "Red", 2: "Blue", 3: "Green"}
NAMES = st.sampled_from(["Ann", "Bo", "Cy", "Di", "Eve", "Flo", "Gus", "Red"])
ANY = st.integers(0, 999)
MODES = [f"mode:{mode}" for mode in modes()[1:]]
SETTINGS = st.sampled_from([*MODES, "surprise", "rounds_played", "bots", "catch_up", "all_levels"])
HANG_S = 120  # only so that a step without end fails, and does not hang the tests
MOST_ROUNDS = 200  # to finish any tournament here
LONGER = int(os.environ.get("TENZI_EVENINGS", 0))

pytestmark = pytest.mark.skipif(not hasattr(signal, "alarm"), reason="needs an alarm signal")


def pick(options, index):
    return list(options)[index % len(options)]


def with_people(step):
    return precondition(lambda self: self.model.named)(step)


def hung(*_):
    raise AssertionError("a step ran without end")


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.handler = signal.signal(signal.SIGALRM, hung)
        signal.alarm(HANG_S)
        self.folder = tempfile.mkdtemp(dir="/dev/shm" if os.path.isdir("/dev/shm") else None)  # noqa: PTH112
        self.model, self.tickets, self.up_before = Model(), {}, []
        self.places = None  # of the round that is on
        self.ending, self.title, self.absent = "played", "", frozenset()

    @initialize(seed=ANY, names=st.lists(NAMES, unique=True), at_once=st.integers(0, 3))
    def switch_on(self, seed, names, at_once):
        config = {"seat": [{}] * 3, "table": {"phones": True}, "rules": {"settle_ms": 50}}
        self.table = VirtualTable(config, seed=seed, pictures=False, state_dir=self.folder)
        self.host = self.table.host
        self.wire_up()
        for name in names:
            self.add([name], regular=False)
        self.start_tournament(at_once, 1)

    def wire_up(self):
        self.box = box = box_of(self.table)
        box.state.invitation = Invitation("box:1", "BCDFG", "BCDFGHJK")
        self.phones, self.connected, self.page = Phones(box.daemon), {}, HostState(box.daemon)
        box.daemon.watchers.append(self.play_for_everybody)
        box.daemon.listeners.append(self.hear)

    def play_for_everybody(self, table, now):
        if (
            isinstance(phase := table.phase, Playing)
            and phase.pressed_at.keys() - phase.bots.keys()
        ):
            phase.bots |= {seat: Bot(seat, TEMPERS["quick"], now) for seat in phase.pressed_at}
            return now
        return None

    def hear(self, _):
        """Give the model what the public events say of a round."""
        while self.table.events:
            event = self.table.events.pop(0)
            if event["event"] == "go":
                players = event["players"]
                self.players = {p["seat"]: self.model.find(p["name"], p["bot"]) for p in players}
                assert all(one.present for one in self.players.values())
                assert len(set(self.players.values())) == len(players)
                self.places = dict.fromkeys(self.players.values())
            elif event["event"] == "place":
                self.places |= {self.players[p["seat"]]: event["place"] for p in event["players"]}
                self.stored_for = self.model.begun_party
            elif event["event"] == "round_over":
                if event["verdict"] != "Nobody finished":
                    heat = self.title, self.absent
                    self.model.add_round(self.places, *heat, self.ending, self.model.begun_party)
                self.places = None

    @property
    def scoreboard(self):
        return self.box.daemon.presenter.snapshot({})

    @property
    def playing(self):
        playing = self.box.state.party.playing.values()
        return [one for one in self.model.people if one.number in playing]

    @property
    def shown_to_host(self):
        return self.page.describe(rounds=5)

    def accepted(self, command, *arguments, keeps_heat=True, **options):
        """Whether a command was carried out. One that is refused must have changed nothing."""
        state = self.box.state
        before, heat = (state.party, state.settings), self.scoreboard.party
        up = [self.model.find(name) for name in heat.up] if heat and keeps_heat else []
        try:
            command(*arguments, **options)
        except ValueError as error:
            assert (state.party, state.settings) == before
            assert " " in str(error), "it is an id, and not in words"
            return False
        self.box.wake()
        self.table.wait(0)
        self.up_before = up
        return True

    def done(self, command, *arguments, **options):
        """The same, for a command that can be undone and that the model takes no note of."""
        if is_accepted := self.accepted(command, *arguments, **options):
            self.model.steps.append(([], []))
        return is_accepted

    # The host

    @rule(names=st.lists(NAMES, min_size=1, max_size=3), regular=st.booleans())
    def add(self, names, regular):
        taken = [*WIRED.values(), *(one.name for one in self.model.people), *names]
        is_free = len(set(taken)) == len(taken)
        assert self.accepted(self.host.add, *names, regular=regular) == is_free
        if is_free:
            with self.model.undoable():
                for name in names:
                    self.model.add(name, regular)

    @rule(names=st.lists(NAMES, min_size=1, max_size=3, unique=True))
    def add_list(self, names):
        is_free = "Red" not in names
        assert self.accepted(self.box.command, AddList(tuple(names)), keeps_heat=False) == is_free
        if is_free:
            with self.model.undoable():
                for name in names:
                    if not self.model.find(name).is_person:
                        self.model.add(name)
                    self.model.find(name).present = True

    @with_people
    @rule(who=ANY, name=NAMES)
    def rename(self, who, name):
        person = pick(self.model.named, who)
        if self.accepted(self.host.rename, person.name, name):
            with self.model.undoable():
                person.name = name

    @with_people
    @rule(who=ANY)
    def remove_or_bring_back(self, who):
        person = pick(self.model.named, who)
        assert self.accepted(
            self.host.remove if person.present else self.host.bring_back, person.name
        )
        with self.model.undoable():
            person.present = not person.present
        if person.present and self.up_before and person.name in self.scoreboard.party.up:
            self.up_before.append(person)

    @with_people
    @rule(who=ANY, whole_party=st.sampled_from([0, 0, 0, 1, 2]))
    def forget(self, who, whole_party):
        model, name = self.model, pick(self.model.named, who).name
        players = {*model.party_players, *(self.places or ())}
        if not whole_party:
            assert self.accepted(self.host.forget, name)
            model.forget([one for one in model.everybody if one.name == name])
        elif whole_party == 1 and all(one.is_person or one.bot for one in players):
            assert self.accepted(self.box.command, ForgetParty(model.party))
            model.forget([one for one in model.people if not one.regular])
        else:  # the model cannot rename a seat in one round and not in another
            assert not self.accepted(self.box.command, ForgetParty(model.party + 1))

    @rule(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(times):
            playing = self.playing
            if self.accepted(self.host.undo, keeps_heat=False):
                self.model.undo(playing)

    @with_people
    @rule(who=ANY, seat=st.integers(0, 4))
    def seat(self, who, seat):
        name = pick(self.model.named, who).name
        if not seat:
            self.done(self.box.command, FillSeats())
        elif self.done(self.host.seat, name, seat):
            assert self.box.state.name(seat) == name

    @with_people
    @rule(who=ANY, level=st.sampled_from([None, "pick", "sharp"]), dice=st.integers(0, 9))
    def handicap(self, who, level, dice):
        person = pick(self.model.named, who).number
        assert self.done(self.box.command, SetLevel(person, level))
        assert self.done(self.box.command, SetHeadStart(person, dice))

    @with_people
    @rule(who=ANY, closed=st.booleans())
    def free_a_name_and_close_or_open(self, who, closed):
        assert self.done(self.box.command, FreeName(pick(self.model.named, who).number))
        assert self.done(self.box.command, SetClosed(closed))

    @rule(at_once=st.integers(2, 4), heats_each=st.integers(1, 2))
    def start_tournament(self, at_once, heats_each):
        if self.accepted(self.host.tournament, at_once, heats_each, keeps_heat=False):
            with self.model.undoable():
                self.model.end_tournament()
                self.model.tournament, self.model.match = Contest(heats_each), None

    @rule(which=st.sampled_from(["tournament", "tournament", "match", "length", "party"]))
    def end(self, which):
        before, model = (self.host.standings, self.host.champions, download(self.table)), self.model
        if which == "tournament" and self.accepted(self.host.end_tournament, keeps_heat=False):
            if model.counted(tournament=model.tournament):
                assert (self.host.standings, self.host.champions, download(self.table)) == before
            with model.undoable():
                model.end_tournament()
        elif which in ("match", "length"):
            if self.accepted(self.box.command, NewMatch() if which == "match" else StartMatch(3)):
                with model.undoable():
                    model.match = None
        elif which == "party" and self.accepted(self.host.new_party, keeps_heat=False):
            with model.undoable():
                model.new_party()

    @precondition(lambda self: self.host.called)
    @rule(heats=st.integers(1, 8))
    def play_heats(self, heats):
        for _ in range(heats):
            if self.host.called:
                self.play(1, "end")

    @precondition(lambda self: self.host.called)
    @rule(who=ANY, puts_off=st.booleans())
    def steer_the_heat(self, who, puts_off):
        heat, score = self.shown_to_host["heat"], self.scoreboard.party
        number, person = heat["heat"], pick(heat["people"], who)
        command = PutHeatOff(number) if puts_off else PlayWithout(number, person)
        if self.done(self.box.command, command, keeps_heat=False):
            if puts_off:
                assert self.scoreboard.party.up == score.next
            else:
                self.model.left_out.add(self.model.everybody[person - 1])
                now = self.shown_to_host["heat"]
                assert not now or now["heat"] != number or person not in now["people"]

    @precondition(lambda self: self.model.rounds)
    @rule(back=st.integers(0, 4))
    def strike(self, back):
        number = max(0, len(self.model.rounds) - back)
        if self.accepted(self.host.strike, number, keeps_heat=False):
            with self.model.undoable():
                self.model.strike(number)

    @precondition(lambda self: self.model.named and self.shown_to_host["rounds"])
    @rule(back=ANY, place=ANY, who=ANY)
    def give_a_place(self, back, place, who):
        past, person = pick(self.shown_to_host["rounds"], back), pick(self.model.named, who)
        place = pick(past["places"] or [{"seat": 1}], place)  # one from before the party has none
        command = GivePlace(past["round"], place["seat"], person.number)
        if self.accepted(self.box.command, command, keeps_heat=False):
            with self.model.undoable():
                self.model.give_place(past["round"], self.model.find(place["name"]), person)

    @rule(setting=SETTINGS, index=ANY)
    def choose(self, setting, index):
        entries = [*self.shown_to_host["menu"]]
        for entry in entries:
            entries += entry.get("entries", ())
        choices = [entry for entry in entries if entry.get("setting") == setting]
        self.done(self.box.command, Choose(setting, pick(choices[:4], index)["choice"]))

    @rule()
    def stop_the_round(self):
        is_on = self.scoreboard.phase in ("countdown", "round")
        has_result = self.places and self.box.table.phase.round.result
        self.ending = "played" if has_result else "left"
        assert self.accepted(self.box.command, StopRound(), keeps_heat=False) == is_on
        self.ending, self.places = "played", None
        assert self.scoreboard.phase not in ("countdown", "round")

    # Phones

    @rule(name=NAMES)
    def connect(self, name):
        person, phone = self.model.find(name), BrowserSeat()
        hello = ConnectPhone(self.tickets.get(person, 0), name)

        def show(screen):
            if isinstance(screen, Message):  # it has been hung up on
                self.connected = {who: p for who, p in self.connected.items() if p is not phone}

        def connect():
            ticket = self.phones.connect(phone, hello, show, self.box.now)
            if not person.is_person:
                assert not self.box.state.party.is_closed
                self.model.add(name)
            self.tickets[self.model.find(name)] = ticket
            self.connected[self.model.find(name)] = phone

        if not self.accepted(connect):
            self.tickets.pop(person, None)

    @precondition(lambda self: self.connected)
    @rule(who=ANY)
    def disconnect(self, who):
        phone = self.connected.pop(pick(self.connected, who))
        assert self.accepted(self.phones.disconnect, phone, self.box.now)

    @rule()
    def switch_phones_off_and_on(self):
        assert self.accepted(self.phones.close)
        self.phones, self.connected = Phones(self.box.daemon), {}

    # The table

    def tap(self, seat, button):
        if seat in WIRED:
            getattr(self.table.seat(seat), button)()
        else:
            phone = next(one for one in self.connected.values() if one.seat == seat)
            for down in (True, False):
                phone.press(self.box.now, button, down, self.box.now)
                self.box.wake()
                self.table.wait(0.03)

    @rule(seat=st.integers(1, 3))
    def join(self, seat):
        self.tap(seat, "roll")

    @rule(
        seats=st.integers(1, 3), until=st.sampled_from(["countdown", "go", "winner", "end", "end"])
    )
    def play(self, seats, until):
        if self.scoreboard.phase in ("lobby", "result"):
            self.table.wait(4.1)
            called = self.host.called
            for seat in [*(called or range(1, seats + 1))] * 2:  # one tap may only wake the box
                self.tap(seat, "roll")
            self.title = self.scoreboard.party.title if called else ""
            absent = self.box.state.party.heat.absent if called else ()
            self.absent = frozenset(self.model.everybody[number - 1] for number in absent)
            self.tap(min(called or [1]), "tenzi")
            if self.scoreboard.phase == "countdown":
                self.model.count_down(1 if called else self.box.state.settings.rules.rounds_played)
        has_come = {
            "countdown": lambda: True,
            "go": lambda: self.places,
            "winner": lambda: self.places and any(self.places.values()),
            "end": lambda: False,
        }[until]
        self.box.run(self.box.now + 10**12, lambda: has_come() or not self.box.table.phase.in_round)

    @rule(power_cut=st.booleans())
    def restart(self, power_cut):
        self.ending = "restart"
        self.table.restart(power_cut=power_cut)
        if self.places and any(self.places.values()):
            heat = self.title, self.absent
            self.model.add_round(self.stored_places(), *heat, "restart", self.stored_for)
        self.ending, self.places, self.model.steps = "played", None, []
        self.wire_up()

    # What must hold after every step

    def stored_places(self):
        """The places of the round that is on. History may hold a call that is not yet announced."""
        stored = {self.players[one.seat]: one.place for one in history(self.table)[-1].seats}
        return {who: place or stored[who] for who, place in self.places.items()}

    @invariant()
    def everything_agrees(self):
        signal.alarm(HANG_S)
        self.history_has_every_round()
        self.the_scoreboard_the_hosts_page_and_the_download_agree()
        self.the_match_and_the_champions_are_the_models()
        self.nobody_has_two_seats_and_the_panels_name_those_who_are_called()
        self.each_heat_counts_once_and_a_called_heat_stands()

    def history_has_every_round(self):
        rounds = [(one.places, one.struck) for one in self.model.rounds]
        stored = history(self.table)
        if self.places and any(self.places.values()):  # stored at its first place
            in_match = self.model.match and len(self.places) > 1
            rounds.append((self.stored_places(), bool(self.title or in_match)))
        assert [
            ({past.players[seat.seat].name: seat.place for seat in past.seats}, past.struck)
            for past in stored
        ] == [({who.name: n for who, n in places.items()}, struck) for places, struck in rounds]

    def the_scoreboard_the_hosts_page_and_the_download_agree(self):
        model, score, page = self.model, self.scoreboard.party, self.shown_to_host
        people = [(one["name"], one["present"]) for one in page["people"]]
        assert people == [(one.name, one.present) for one in model.named]
        shown = [[row.rank, row.name] for row in score.rows] if score else []
        own = [[rank, model.find(name).name] for rank, name in shown]
        assert [[row["rank"], row["name"]] for row in page["ranking"]] == own
        assert [row[:2] for row in download(self.table)[1:] if row[0] != "left"] == own
        if not model.ranks_by_tournament:
            ranked = model.party_ranks()
        else:
            entrants = [model.find(name) for _, name in shown]
            ranked, played = (
                model.tournament_ranks(entrants, model.tournament),
                model.counted(tournament=model.tournament),
            )
            if score.title.startswith("Heat"):
                assert set(entrants) == {one for one in model.people if one.present}
            elif score.up:  # so it is too late for a newcomer
                assert all(places_of(played, one) or one in model.left_out for one in entrants)
            assert [row.wins for row in score.rows] == [
                places_of([r for r in played if r.stage == "Heat"], one).count(1)
                for one in entrants
            ]
        assert sorted(shown) == sorted([ordinal(rank), one.shown] for one, rank in ranked.items())

    def the_match_and_the_champions_are_the_models(self):
        if score := self.scoreboard.match:
            rounds = self.model.counted(match=self.model.match)
            players = {one for played in rounds for one in played.places}
            wins = {one.shown: places_of(rounds, one).count(1) for one in players}
            assert (score.played, {row.name: row.wins for row in score.rows}) == (len(rounds), wins)
            assert self.host.standings == [self.model.find(row.name).name for row in score.rows]
        assert sorted(self.host.champions) == sorted(one.name for one in self.model.champions())

    def nobody_has_two_seats_and_the_panels_name_those_who_are_called(self):
        party, score, called = self.box.state.party, self.scoreboard.party, self.host.called
        seated = [self.model.find(party.name(person)) for person in party.seated.values()]
        assert len(set(seated)) == len(seated) and all(one.present for one in seated)
        assert {phone.seat for phone in self.connected.values()} == party.phones.keys()
        if self.scoreboard.phase == "lobby" and score and score.up:
            assert len(called) == min(len(score.up), len(WIRED) + len(called.keys() - WIRED.keys()))
            for seat, name in called.items():
                card = self.box.daemon.presenter.display.look(seat, self.box.now).view
                assert name in score.up
                assert card.title == name or (card.title, card.big) == (score.title, name)

    def each_heat_counts_once_and_a_called_heat_stands(self):
        if tournament := self.model.tournament:
            heats = self.model.counted(tournament=tournament, stage="Heat")
            played = Counter(one for heat in heats for one in heat.places if one.is_person)
            assert max(played.values(), default=0) <= tournament.length
            assert len({heat.title.split()[1] for heat in heats}) == len(heats)
        up, self.up_before = self.up_before, []
        if stayed := {one.name for one in up if one.present}:
            now = {name for name in self.scoreboard.party.up if self.model.find(name).present}
            assert now - {one.name for one in up} == set() and stayed <= now

    def teardown(self):
        """Every tournament can end."""
        try:
            if not sys.exception() and self.model.tournament and self.model.tournament.is_on:
                self.play_the_tournament_out()
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, self.handler)
            shutil.rmtree(self.folder)

    def play_the_tournament_out(self):
        self.play(1, "end")
        with suppress(ValueError):  # the box may be set to a game that a heat cannot play
            self.box.command(Choose("game", "classic"))
        for _ in range(MOST_ROUNDS):
            if not (up := self.scoreboard.party.up):
                break
            for name in set(up) - set(self.host.called.values()):  # who have no seat and no phone
                self.remove_or_bring_back(self.model.named.index(self.model.find(name)))
                self.everything_agrees()
            self.play(1, "end")
        assert not self.scoreboard.party.up
        self.everything_agrees()
        assert (
            self.model.counted(tournament=self.model.tournament, stage="Final")
            or not self.scoreboard.party.rows
        )


TestAnyEvening = Evening.TestCase
TestAnyEvening.settings = settings(
    max_examples=LONGER or 40, stateful_step_count=40, derandomize=not LONGER
)
