"""What lasts from one phase of the table to the next."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from tenzi_pi.game.deck import Deck
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Button
from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.game.twist import team_twist, title_of
from tenzi_pi.game.variant import variant_of
from tenzi_pi.message import Wording, message
from tenzi_pi.party.commands import Command, SetHeadStart, SetLevel, apply
from tenzi_pi.party.people import WIRED_SEATS, NamedSeat
from tenzi_pi.party.records import Records
from tenzi_pi.party.regulars import NameSeats
from tenzi_pi.party.results import Label, Who
from tenzi_pi.party.seating import FitSeats
from tenzi_pi.party.state import Party
from tenzi_pi.party.undo import TakeBack
from tenzi_pi.table.events import Chosen, Event, Participant
from tenzi_pi.table.settings import Settings, is_classic, standard_colour
from tenzi_pi.text import name_key
from tenzi_pi.units import MS

TOUCH_RESOLUTION = 10 * MS
MAX_RECENT = 2
TABLES = [range(1, 1 + size) for size in range(1, 1 + WIRED_SEATS)]  # one of each size


class Seat(NamedTuple):
    """What the table knows of a seat's wiring."""

    name: str  # while nobody is named at it
    colour: str
    pins: Mapping[Button, int | None]  # None for a button on USB
    has_led: bool = False
    has_panel: bool = True
    resolution: int = 0  # how finely its input tells the time
    named: NamedSeat | None = None


class Invitation(NamedTuple):
    """The address and the codes by which phones get in."""

    address: str
    code: str
    host_code: str
    wifi: tuple[str, str] | None = None  # the name and password of the box's own network

    def url(self, code: str) -> str:
        return f"http://{self.address}/{code}"


class OwnerAccess(NamedTuple):
    """The address and the code of the owner's page. Only the box's own screens may show them."""

    address: str
    code: str
    wifi: tuple[str, str] | None = None  # the name and password of the box's own network

    @property
    def url(self) -> str:
        return f"http://{self.address}/{self.code}"


def wifi_qr(wifi: tuple[str, str]) -> str:
    """Return the text of the QR code that joins a phone to the box's own network."""
    return "WIFI:T:WPA;S:{};P:{};;".format(*wifi)


class HostStep(NamedTuple):
    """What it takes to undo one of the host's commands."""

    take_back: TakeBack
    settings: dict[str, Any]  # those that it changed, as they were


@dataclass
class TableState:
    """The box's seats, its settings and its party. The party changes only through `apply`."""

    seats: Mapping[int, Seat]  # the wired ones
    settings: Settings
    new_seed: Callable[[], int]
    menu_pin: int | None = None
    deck: Deck = field(default_factory=Deck)
    languages: Mapping[str, str] = field(default_factory=dict)  # their own names, by code
    can_power_off: bool = True
    bots_make_way: bool = False  # each person after the first then replaces a bot
    scoreboard: str = ""  # its address, if it is served
    invitation: Invitation | None = None
    has_owner_page: bool = False
    owner_access: OwnerAccess | Wording = ""  # or why there is none
    taught: object = None  # the game whose cards were last shown
    taught_levels: set[tuple[Who, Level]] = field(default_factory=set)
    recent_games: list[Rules] = field(default_factory=list)  # newest first, without this one
    host_steps: list[HostStep] = field(default_factory=list)
    records: Records = field(default_factory=Records)
    outbox: list[Event] = field(default_factory=list)
    _party: Party = field(default_factory=Party)

    def __post_init__(self) -> None:
        self.resume(self._party)

    @property
    def party(self) -> Party:
        return self._party

    def apply(self, command: Command) -> None:
        """Carry out a command on the party. Raises Refusal."""
        self._party = apply(self._party, command)

    def resume(self, party: Party) -> None:
        """Go on from a party that history has kept, on the seats that the box has now."""
        self._party = apply(party, FitSeats({n: seat.name for n, seat in self.seats.items()}))
        named = tuple(seat.named for seat in self.seats.values() if seat.named)
        self.apply(NameSeats(named, self.settings.rules))

    def name(self, seat: int) -> str:
        return self.party.name(self.party.who(seat))

    def colour(self, seat: int) -> str:
        return self.seats[seat].colour if seat in self.seats else standard_colour(seat)

    def resolution(self, seat: int) -> int:
        return self.seats[seat].resolution if seat in self.party.own_seats else TOUCH_RESOLUTION

    @property
    def rules(self) -> Rules:
        """The settings' rules, with each person's own level and head start at their seat."""
        party = self.party
        return self.rules_for(party.seated) if party.seated or party.heat else self.settings.rules

    def rules_for(self, players: Mapping[int, Who], rules: Rules | None = None) -> Rules:
        """The rules for these players. A seat's level and head start never go to a bot."""
        rules, party = rules or self.settings.rules, self.party
        levels, starts = dict(rules.levels), dict(rules.head_start)
        for seat, who in players.items():
            if isinstance(who, int) or who.bot:
                levels.pop(seat, None)
                starts.pop(seat, None)
            if isinstance(who, int) and (person := party.people[who]):
                levels |= {seat: person.level} if person.level else {}
                starts |= {seat: person.head_start} if person.head_start else {}
        length = 1 if party.heat else rules.rounds_played
        return replace(rules, levels=levels, head_start=starts, rounds_played=length)

    def choose(self, changes: Mapping[str, Any]) -> None:
        """Change settings, by their keys. A level for the table is everybody's who is here."""
        party = self.party
        for number, person in party.people.items() if "level" in changes else ():
            if person.level and (not person.regular or number in party.seated.values()):
                self.apply(SetLevel(number, None))
        games = {title_of(game): game for game in (self.settings.rules, *self.recent_games)}
        self.settings = self.settings.updated(changes)
        games.pop(title_of(self.settings.rules), None)
        self.recent_games = [game for game in games.values() if not is_classic(game)][:MAX_RECENT]
        self.outbox.append(Chosen(self.settings.flat(), frozenset(changes)))

    def give_head_starts(self, players: Mapping[int, Who], dice: Mapping[int, int]) -> None:
        """Set these seats' head starts. A person keeps their own, and else the seat does."""
        starts = dict(self.settings.rules.head_start)
        for seat, who in players.items():
            if isinstance(who, int):
                self.apply(SetHeadStart(who, dice.get(seat, 0)))
            else:
                starts[seat] = dice.get(seat, 0)
        self.choose({"head_start": {str(seat): n for seat, n in sorted(starts.items()) if n}})

    def bots(self, people: Collection[int], rules: Rules) -> list[int]:
        """The free seats that bots would take, guests' ones last. One more may fill a team."""
        taken = {*people, *self.party.phones, *self.party.called}
        free = [seat for seat in range(1, WIRED_SEATS + 1) if seat not in taken]
        guests = {s for s, one in self.party.seated.items() if one not in self.party.regulars}
        free.sort(key=guests.__contains__)
        asked = self.bots_asked_for(people)
        for bots in (free[:asked], free[: asked + 1]):
            if not self.deck.obstacle(rules, sorted([*people, *bots])):
                return bots
        return free[:asked]

    def bots_asked_for(self, people: Collection[int]) -> int:
        if (tournament := self.party.tournament) and (heat := self.party.heat):
            return tournament.bots_in(heat)
        replaced = max(0, len(people) - 1) if self.bots_make_way else 0
        return max(0, self.settings.bots - replaced)

    def line_up(self, people: Collection[int], rules: Rules | None = None) -> dict[int, Who]:
        """Who would play if these seats joined, with any bots, in their order round the table."""
        seats = sorted([*people, *self.bots(people, rules or self.settings.rules)])
        return {s: self.party.who(s) if s in people else self._bot(s) for s in seats}

    def stars_at(self, seats: Collection[int]) -> list[Counter[str]]:
        """The stars of each regular at these seats."""
        people = map(self.party.seated.get, seats)
        return [self.records.stars(n) for n in people if n and n in self.party.regulars]

    def best_time(self, plan: Plan, seat: int) -> int | None:
        """The time to beat for a seat of the round that is on, if it is a regular's who has one.

        A phone is told none, since whoever has the party's code can claim a regular's name.
        """
        players, who = self.party.playing, self.party.playing.get(seat)
        regulars, own_seats = self.party.regulars, self.party.own_seats
        if not isinstance(who, int) or who not in regulars or seat not in own_seats:
            return None
        bots = [s for s, one in players.items() if isinstance(one, Label) and one.bot]
        variant = variant_of(plan, seat, bots)
        return self.records.bests(variant, [who]).get(who) if variant else None

    def participant(self, seat: int, who: Who) -> Participant:
        is_bot = isinstance(who, Label) and who.bot
        return Participant(seat, self.party.name(who), self.colour(seat), is_bot)

    def obstacle(self, rules: Rules, people: Collection[int]) -> Wording | None:
        """Why these seats cannot play these rules, in players' words, or None if they can."""
        twist, seats = team_twist(rules), sorted([*people, *self.bots(people, rules)])
        if twist and self.party.heat:
            return message("obstacle.teams", game=twist.title)
        if not self.deck.obstacle(rules, seats):
            return None
        if Mix(rules, seats).teams != Mix(replace(rules, teams=None), seats).teams:
            return message("obstacle.set_teams", seats=[*map(str, rules.teamed)])
        sizes = [len(table) for table in TABLES if not self.deck.obstacle(rules, table)]
        if len(sizes) == 1:
            return message("obstacle.players", game=title_of(rules), n=sizes[0])
        if twist and sizes:
            return message("obstacle.unequal")
        return message("obstacle.other", game=title_of(rules))

    def _bot(self, seat: int) -> Label:
        taken = {name_key(one.name) for one in self.seats.values()}
        name = f"Bot {seat}"
        while name_key(name) in taken or self.party.find(name):
            name += "*"
        return Label(name, bot=True)
