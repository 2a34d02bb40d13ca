"""Running a party: who is here, who sits where, and the tournament. Each may raise `InputError`."""

from collections.abc import Collection, Iterable, Mapping

from tenzi_pi.errors import InputError
from tenzi_pi.party.standings import Match
from tenzi_pi.party.tournament import Tournament, usual_heats
from tenzi_pi.table.party import Party
from tenzi_pi.table.settings import MAX_PEOPLE, MAX_SEATS, WIRED_SEATS
from tenzi_pi.table.state import TableState, has_teams


def names_in_use(state: TableState) -> list[str]:
    """Standings go by name, and a seat with nobody named has its colour's."""
    return [
        *(seat.name for seat in state.seats.values()),
        *state.party.names(state.party.people),
    ]


def add_people(state: TableState, names: Collection[str]) -> list[int]:
    if len(state.party.people) + len(names) > MAX_PEOPLE:
        raise InputError(f"A party holds {MAX_PEOPLE} people at most. Start a new party.")
    for name in names:
        _require_free(state, name)
    return [state.party.add(name) for name in names]


def rename(state: TableState, number: int, name: str) -> None:
    party = state.party
    if party.find(name) != number:
        _require_free(state, name)
    person = party.people[number]
    if person.name in party.places:
        party.places[name] = party.places.pop(person.name)
    person.name = name


def drop(state: TableState, number: int) -> None:
    """Their results stay. Their phone, if they had one, is let in no more."""
    person = state.party.people[number]
    person.present, person.ticket = False, 0
    _unseat(state, [seat for seat, who in state.who.items() if who == number])


def free_people(state: TableState, seat: int) -> list[int]:
    """Whose names a wired seat may choose from, in alphabetical order."""
    party = state.party
    busy = {who for other, who in party.seating.items() if other in state.joined - {seat}}
    free = (n for n in party.present if n not in busy and not party.people[n].ticket)
    return [] if party.heat else sorted(free, key=lambda n: party.people[n].name.casefold())


def sit(state: TableState, seat: int, number: int | None) -> None:
    """At a wired seat, and so no longer at any other."""
    seating = state.party.seating
    seating = {other: who for other, who in seating.items() if other != seat and who != number}
    state.party.seating = seating | ({seat: number} if number else {})
    state.store()


def admit(state: TableState, name: str, busy: Collection[int]) -> int:
    """A new phone's seat. It may take a name from the host's list, if nobody is using that."""
    party = state.party
    number = party.find(name)
    if number is None or not party.people[number].present or party.people[number].ticket:
        _require_free(state, name)
    if any(party.seating.get(seat) == number for seat in state.joined if number):
        _require_free(state, name)
    _free_seat(state, 0, busy)  # so that a full table leaves no name behind
    number = number or add_people(state, [name])[0]
    party.tickets += 1
    party.people[number].ticket = party.tickets
    party.seating = {seat: who for seat, who in party.seating.items() if who != number}
    return take_back(state, number, busy)


def take_back(state: TableState, number: int, busy: Collection[int]) -> int:
    """A known phone's seat. `busy` are the seats of the round that is on."""
    person = state.party.people[number]
    if state.guests.get(person.phone_seat) != number:
        person.phone_seat = _free_seat(state, person.phone_seat, busy)
        state.joined.discard(person.phone_seat)
        state.guests[person.phone_seat] = number
    state.away.discard(person.phone_seat)
    return person.phone_seat


def new_party(state: TableState) -> None:
    _unseat(state, state.who)
    state.party, state.match = Party(number=state.party.number + 1), Match(0)


def start_tournament(state: TableState, at_once: int, heats_each: int | None = None) -> None:
    party, wired = state.party, len(state.seats)
    people, phones = len(party.present), len(state.guests.keys() - state.away)
    if people < 2:
        raise InputError("A tournament needs two people or more.")
    if teams := has_teams(state.settings.rules):
        raise InputError(f"A tournament cannot be played as {teams}. Choose another mode first.")
    if at_once > wired and people - phones > wired:
        raise InputError(
            f"{people - phones} people have no phone, and there are {wired} seats for them. "
            f"Play {wired} at a time."
        )
    end_tournament(state)
    party.tournament = Tournament(
        at_once=at_once,
        heats_each=heats_each or usual_heats(people, at_once),
        seed=state.new_seed(),
        drawn=party.heats_drawn,
    )
    state.joined, state.match = set(), Match(0)


def end_tournament(state: TableState) -> None:
    if tournament := state.party.tournament:
        state.party.heats_drawn, state.party.tournament = tournament.drawn, None


def play_again(state: TableState, heat_number: int) -> None:
    party, tournament = state.party, state.party.tournament
    played = {h.number: h for h in tournament.heats if h.places} if tournament else {}
    if not tournament or heat_number not in played:
        raise InputError("That heat has not been played.")
    places = {number: dict(heat.places or {}) for number, heat in played.items()}
    tournament.play_again(played[heat_number])
    for number in places.keys() - {heat.number for heat in tournament.heats if heat.places}:
        party.count({party.people[n].name: place for n, place in places[number].items()}, -1)


def take_result(state: TableState, who: Mapping[int, int | str], places: Mapping[int, int]) -> None:
    """`who` is each seat's person, or its own name. Bots are left out."""
    party = state.party
    if party.has_begun:
        names = (one if isinstance(one, str) else party.people[one].name for one in who.values())
        party.count(dict(zip(names, map(places.get, who), strict=True)))
    if heat := party.heat:
        heat.places = {n: places[s] for s, n in who.items() if s in places and isinstance(n, int)}
        state.joined = set()


def call_next(state: TableState) -> None:
    """Between rounds, after any change: seat the next heat, if there is one."""
    party, before = state.party, state.who
    if party.tournament:
        party.tournament.arrange(party.present)
    if heat := party.heat:
        phones = {who: seat for seat, who in state.guests.items() if seat not in state.away}
        wired = (who for who in heat.people if who not in phones)
        party.seating = dict(zip(state.seats, wired, strict=False))
        state.called = {*party.seating, *(phones[who] for who in heat.people if who in phones)}
        state.joined &= {seat for seat in state.called if before.get(seat) == state.who[seat]}
    else:
        state.called = set()
    state.joined -= state.away
    state.store()


def _require_free(state: TableState, name: str) -> None:
    if name.casefold() in {taken.casefold() for taken in names_in_use(state)}:
        raise InputError(f"The name {name} is taken. Add a letter of the surname to it.")


def _free_seat(state: TableState, wanted: int, busy: Collection[int]) -> int:
    """Those that bots use come last, and then those of phones that have gone."""
    seats = [*range(WIRED_SEATS + 1, MAX_SEATS + 1), *range(WIRED_SEATS, 0, -1)]
    kept = {person.phone_seat for person in state.party.people.values() if person.ticket}
    here = state.guests.keys() - state.away
    free: list[int] = [seat for seat in seats if seat not in {*state.seats, *busy, *here}]
    if not free:
        raise InputError(f"All {MAX_SEATS} seats are taken.")
    return min(free, key=lambda seat: (seat != wanted, seat in kept))


def _unseat(state: TableState, seats: Iterable[int]) -> None:
    for seat in list(seats):
        state.party.seating.pop(seat, None)
        state.guests.pop(seat, None)
        state.away.discard(seat)
        state.joined.discard(seat)
