"""The host's ways of putting a mistake right, and what they are told first."""

import pytest

from tenzi_pi.party.commands import AddList, FillSeats
from tenzi_pi.party.contests import NewParty, PlayWithout, PutHeatOff, StartTournament
from tenzi_pi.party.mending import GivePlace, Strike
from tenzi_pi.storage.history import History
from tenzi_pi.table.commands import MAX_UNDO, Choose, EndMatch, StartMatch, StopRound, Undo
from tenzi_pi.web.host.results import describe_ranking
from tenzi_pi.web.host.warnings import last_step, warning
from tests.driving import begin, box_of, download, history, play, scoreboard
from tests.storage.helpers import box

NAMES = ["Ann", "Bob", "Cy", "Di"]
ANN, BOB, CY, DI = 1, 2, 3, 4


@pytest.fixture
def table(tmp_path):
    """Ann and Bob are at the two seats."""
    table = box(tmp_path, {"seat": [{}, {}]})
    table.host.add(*NAMES)
    does(table, FillSeats())
    return table


def does(table, command):
    box_of(table).command(command)


def party(table):
    return box_of(table).state.party


def winners(table):
    first = ((past, one) for past in history(table) for one in past.seats if one.place == 1)
    return [past.players[one.seat].name for past, one in first if not past.struck]


def test_a_place_goes_to_whoever_sat_there_and_undo_gives_it_back(table):
    does(table, StartMatch(3))
    for order in ((1, 2), (2, 1), (1, 2)):
        play(table, *order)
    assert table.host.champions == ["Ann"]
    does(table, GivePlace(3, 1, BOB))
    assert (winners(table), table.host.champions) == (["Ann", "Bob", "Bob"], ["Bob"])
    table.host.undo()
    assert (winners(table), table.host.champions) == (["Ann", "Bob", "Ann"], ["Ann"])
    does(table, GivePlace(2, 2, CY))
    table.restart(power_cut=True)
    assert (winners(table), table.host.standings) == (["Ann", "Cy", "Ann"], ["Ann", "Cy", "Bob"])
    assert '"Cy"' in History(box_of(table).state_dir).round_file(2)


def test_a_child_who_sat_in_anothers_heat_changes_heats_with_them(table):
    table.host.tournament(2, 1)
    drawn = party(table).heat.people
    stand_in = min({ANN, BOB, CY, DI} - set(drawn))
    play(table)
    does(table, GivePlace(1, 1, stand_in))
    assert drawn[0] in party(table).heat.people and stand_in not in party(table).heat.people
    assert table.host.standings[0] == NAMES[stand_in - 1]


def test_a_guest_who_walks_away_stalls_no_tournament(table):
    table.host.tournament(2, 1)
    first = party(table).heat
    does(table, PutHeatOff(first.number))
    assert not set(first.people) & set(party(table).heat.people)
    play(table)
    assert party(table).heat.people == first.people
    table.host.add("Eve")
    assert party(table).heat.people == first.people
    table.host.undo()
    with pytest.raises(ValueError, match="No other heat is left"):
        does(table, PutHeatOff(first.number))
    does(table, PlayWithout(first.number, first.people[0]))
    assert [*table.host.called.values()] == [NAMES[first.people[1] - 1]]
    table.host.undo()
    assert len(table.host.called) == 2
    does(table, PlayWithout(first.number, first.people[0]))
    table.restart()
    while table.host.called:
        play(table)
    assert (len(table.host.champions), table.host.standings[-1]) == (1, NAMES[first.people[0] - 1])


@pytest.mark.parametrize(("at", "kept"), [(0.5, []), (1.5, ["Ann"])])
def test_a_stopped_round_is_kept_only_if_it_was_won(table, at, kept):
    begin(table, 1, 2)
    table.run_until(at)
    does(table, StopRound())
    assert (winners(table), scoreboard(table).phase) == (kept, "lobby")


def test_one_undo_takes_back_a_list_along_with_those_whom_it_brought_back(table):
    table.host.remove("Bob")
    does(table, AddList(("bob", "Ann", "Eve")))
    assert party(table).names(party(table).present) == (*NAMES, "Eve")
    table.host.undo()
    assert party(table).names(party(table).present) == ("Ann", "Cy", "Di")
    table.host.add("Eve")
    table.host.undo()
    table.host.undo()
    assert (box_of(table).state.name(2), last_step(box_of(table).state)) == (
        "Bob",
        "seat everybody",
    )


def test_undo_brings_back_a_match_and_a_party_but_not_once_play_has_gone_on(table):
    does(table, StartMatch(3))
    play(table, 2, 1)
    score = scoreboard(table).match
    for mistake in (StartTournament(2, 1), NewParty(), EndMatch(), Strike(1)):
        does(table, mistake)
        assert scoreboard(table).match != score
        table.host.undo()
        assert (scoreboard(table).match, winners(table)) == (score, ["Bob"])
    with pytest.raises(ValueError, match="too late"):
        table.host.undo()
    table.restart(power_cut=True)
    assert scoreboard(table).match == score


def test_undo_goes_back_so_far_and_no_further(table):
    for step in range(MAX_UNDO + 1):
        table.host.rename(f"A{step}" if step else "Ann", f"A{step + 1}")
    for _ in range(MAX_UNDO):
        table.host.undo()
    with pytest.raises(ValueError, match="nothing to undo"):
        table.host.undo()
    assert box_of(table).state.name(1) == "A1"


def test_whatever_ends_a_match_says_so_first(table):
    state, enders = box_of(table).state, [StartTournament(2, 1), StartMatch(3), EndMatch()]
    does(table, StartMatch(3))
    assert [warning(state, command) for command in enders] == [[]] * 3
    play(table, 1, 2)
    for command in (*enders, NewParty(), Choose("rounds_played", "5")):
        assert "ends the match after 1 of its 3 rounds" in warning(state, command)[-1]
    for command in (Choose("mode:mega", "on"), GivePlace(1, 1, DI), Undo()):
        assert warning(state, command) == []
    does(table, Choose("rounds_played", "5"))
    play(table, 1, 2)
    assert "ends the match after 1 of its 5 rounds" in warning(state, Undo())[0]


def test_a_past_party_is_ranked_by_its_rounds_if_its_tournament_had_none(table, tmp_path):
    play(table, 2, 1)
    table.host.tournament(2, 1)
    table.host.new_party()
    ranking = describe_ranking(History(tmp_path).past_party(1))
    assert [(row["name"], row["wins"]) for row in ranking] == [("Bob", 1), ("Ann", 0)]


def test_the_download_keeps_a_match_and_an_earlier_tournament(table):
    play(table, 2, 1)
    table.host.remove("Bob")
    table.host.remove("Di")
    table.host.tournament(2, 1)
    for _ in range(2):
        play(table, "Cy", "Ann")
    table.host.tournament(2, 1)
    play(table, "Ann", "Cy")
    headings, *rows = download(table)
    found = {row[1]: dict(zip(headings, row, strict=True)) for row in rows}
    asked = ("rank", "heat 1", "tournament 1: final", "all rounds: 1st")
    assert {name: [row[one] for one in asked] for name, row in found.items()} == {
        "Ann": ["1st", "1", "2", "1"],
        "Cy": ["2nd", "2", "1", "2"],
        "Bob": ["left", "", "", "1"],
    }


def test_a_strike_is_undone_after_more_play_on_a_box_with_no_party(tmp_path):
    table = box(tmp_path, {"seat": [{}, {}]})
    play(table, 1, 2)
    table.host.strike(1)
    play(table, 2, 1)
    table.host.undo()
    assert winners(table) == ["Red", "Blue"]


def test_a_bot_takes_a_seat_at_which_nobody_is_named(tmp_path):
    table = box(tmp_path, {"seat": [{}, {}, {}]})
    table.host.add("Ann", "Bob")
    does(table, FillSeats())
    does(table, Choose("bots", "1"))
    table.seat(1).roll()
    table.seat(1).tenzi()
    table.wait(10)
    (go,) = (event for event in table.events if event["event"] == "go")
    assert {one["seat"]: one["bot"] for one in go["players"]} == {1: False, 3: True}
