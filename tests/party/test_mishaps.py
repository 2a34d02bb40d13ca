"""What goes wrong at a real party, and what the box makes of it."""

import json

import pytest

from benchmarks.hall import Hall, Page, play_along
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.party.commands import Add
from tenzi_pi.party.contests import StartTournament
from tenzi_pi.party.mending import Strike
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS, SECOND
from tenzi_pi.web.host.results import describe_rounds
from tenzi_pi.web.host.warnings import warning
from tests.driving import begin, box_of, download, history, play, play_out, scoreboard
from tests.helpers import THREES

NAMES = ["Ann", "Bob", "Cy", "Di", "Eve", "Flo", "Gus", "Hal"]
CROWDED_MIX = ["stealzi", "mega", "timed", "twisted"]


@pytest.fixture
def new_table(tmp_path):
    def start(people=0, at_once=0, heats_each=1, **rules):
        config = {"seat": [{}] * 4, "rules": rules}
        table = VirtualTable(config, pictures=False, state_dir=tmp_path)
        table.host.add(*NAMES[:people])
        if at_once:
            table.host.tournament(at_once, heats_each)
        return table

    return start


def by_name(table, reverse=False):
    """Play the called heat, with places in alphabetical order."""
    play(table, *sorted(table.host.called.values(), reverse=reverse))


def reach_the_final(table):
    while scoreboard(table).party.title != "Final":
        by_name(table)
    return table.host.called


def count_down(table):
    for seat in table.host.called:
        table.seat(seat).roll()
    table.seat(min(table.host.called)).tenzi()


def names_in(past):
    return {who.name for who in past.players.values()}


def test_simulate_plays_a_tournament_whose_twisted_could_add_only_teams(tenzi_pi, tmp_path):
    (people := tmp_path / "people.txt").write_text("\n".join(NAMES))
    modes = [f"--mode={mode}" for mode in CROWDED_MIX]
    status, lines, _ = tenzi_pi("simulate", "--people", people, "--seats=4", *modes, "--json")
    results = [json.loads(line) for line in lines.splitlines()]
    assert (status, results[-1]["stage"]) == (0, "final")
    assert {tuple(result["modes"]) for result in results} == {tuple(CROWDED_MIX[:3])}


def test_a_box_plays_that_mix_too(new_table):
    table = new_table(4, 4, modes=CROWDED_MIX)
    count_down(table)
    table.wait(16)
    assert [event["title"] for event in table.events] == ["Stealzi+Mega+Timed"]


def test_a_rename_in_a_match_keeps_the_wins_with_the_person(new_table, tenzi_pi, tmp_path):
    table = new_table(2, rounds_played=3)
    table.host.seat("Ann", 1)
    table.host.seat("Bob", 2)
    play(table, 1, 2)
    table.host.rename("Ann", "Anna")
    play(table, 1, 2)
    play(table, 2, 1)
    assert (table.host.champions, scoreboard(table).headline) == (["Anna"], "Champion: Anna")
    assert [names_in(past) for past in history(table)] == [{"Anna", "Bob"}] * 3
    assert '1 = "Anna"' in tenzi_pi("history", "--export", 1, "--state-dir", tmp_path)[1]


def test_ending_a_tournament_changes_no_result(new_table):
    table = new_table(2, 2, 3)
    reach_the_final(table)
    play(table, "Bob", "Ann")
    before = (table.host.standings, table.host.champions, download(table), scoreboard(table).party)
    assert before[:2] == (["Bob", "Ann"], ["Bob"])
    table.host.end_tournament()
    for _ in ("now", "after a restart"):
        host = table.host
        assert (host.standings, host.champions, download(table), scoreboard(table).party) == before
        table.restart()


def test_the_download_keeps_a_tournaments_columns_when_more_is_played(new_table):
    table = new_table(2, 2)
    for _ in range(2):
        by_name(table)
    table.host.end_tournament()
    table.host.seat("Bob", 1)
    play(table, 1, 2)
    assert download(table)[:3] == [
        ["rank", "name", "1st", "2nd", "heat 1", "play-offs", "final"],
        ["1st", "Ann", "2", "0", "1", "", "1"],
        ["2nd", "Bob", "1", "2", "2", "", "2"],
    ]


def test_striking_a_heat_after_the_final_warns_marks_both_and_renumbers_none(
    new_table, tenzi_pi, tmp_path
):
    table = new_table(4, 2, 2)
    third = [(table.host.called, by_name(table)) for _ in range(3)][-1][0]
    reach_the_final(table)
    by_name(table)
    state = box_of(table).state
    played, lost = state.party.last_round, warning(state, Strike(3))
    assert lost[0].startswith("Round 3 (Heat 3 of 4) will no longer count: 1st ")
    assert lost[-1] == f"Round {played} (Final) will no longer count: 1st Ann, 2nd Bob."
    table.host.strike(3)
    assert (table.host.called, table.host.champions) == (third, [])
    assert table.seat(1).text.startswith("Heat 3 of 4")
    lines = tenzi_pi("history", "--json", "--state-dir", tmp_path)[1].splitlines()
    struck = [one["round"] for one in map(json.loads, lines) if one.get("struck")]
    assert struck == [3, *range(5, played + 1)]
    by_name(table)
    assert [one["title"] for one in describe_rounds(state.party, 20) if not one["struck"]] == [
        f"Round {number} (Heat {heat} of 4)"
        for number, heat in ((played + 1, 3), (4, 4), (2, 2), (1, 1))
    ]


@pytest.mark.parametrize("how", ["stopped", "unplugged", "left"])
def test_a_heat_that_is_cut_short_is_kept_and_played_again(new_table, how):
    table = new_table(8, 4)
    called = table.host.called
    begin(table, called[2])
    table.run_until(1.5)
    table.menu(hold=3.1) if how == "left" else table.restart(power_cut=how == "unplugged")
    assert table.host.called == called
    assert [(past.cut_short, past.struck) for past in history(table)] == [(True, True)]
    assert {row.wins for row in scoreboard(table).party.rows} == {0}


@pytest.mark.parametrize(("how", "played"), [("stopped", 1), ("unplugged", 1), ("left", 2)])
def test_a_matchs_round_is_played_again_unless_its_players_ended_it(new_table, how, played):
    table = new_table(rounds_played=3)
    play(table, 1, 2)
    table.start(dice={1: THREES, 2: THREES})[0].tenzi(at=1)
    table.run_until(1.5)
    table.menu(hold=3.1) if how == "left" else table.restart(power_cut=how == "unplugged")
    assert scoreboard(table).match.played == played
    assert [past.struck for past in history(table)] == [False, played == 1]


def test_each_heat_counts_once_after_a_power_cut_and_a_latecomer(new_table):
    table = new_table(8, 4)
    begin(table, table.host.called[1])
    table.run_until(1.5)
    table.restart(power_cut=True)
    table.host.add("Late")
    reach_the_final(table)
    heats = [past for past in history(table) if past.stage == "heat" and not past.struck]
    assert sorted(name for past in heats for name in names_in(past)) == [*NAMES, "Late"]


@pytest.mark.parametrize("when", ["called", "playing"])
def test_the_best_person_who_is_left_wins_a_final_that_another_won(new_table, when):
    table = new_table(4, 2)
    (seat, left), (_, stays) = reach_the_final(table).items()
    if when == "called":  # so that a bot takes the seat, and wins while the other looks on
        table.host.remove(left)
        count_down(table)
    else:
        begin(table, left, stays)
        table.host.remove(left)
    assert table.finish().places[seat] == 1
    assert (table.host.champions, table.host.called) == ([stays], {})
    assert [player["name"] for player in table.events[-1]["players"]] == [stays]


def test_a_dead_heat_in_the_final_has_two_champions(new_table):
    table = new_table(2, 2)
    for player in table.start(dice=dict.fromkeys(reach_the_final(table), THREES)):
        player.tenzi(at=1)
    table.finish()
    assert table.host.champions == ["Ann", "Bob"]


def test_a_newcomer_during_the_final_changes_nothing(new_table):
    table = new_table(6, 2)
    before = (reach_the_final(table), table.host.standings, download(table))
    assert "play-off" in [past.stage for past in history(table)]
    table.host.add("Onlooker")
    assert (table.host.called, table.host.standings, download(table)) == before
    by_name(table)
    assert table.host.champions == ["Ann"]


def test_a_called_heat_stands_less_anybody_who_has_left(new_table):
    table = new_table(8, 4, 2)
    called = table.host.called
    table.seat(3).roll()
    table.host.add("Late")
    table.host.remove(next(name for name in NAMES if name not in called.values()))
    assert table.host.called == called
    table.host.remove(called.pop(2))
    assert (table.host.called, scoreboard(table).people) == (called, (3,))


@pytest.mark.parametrize("title", ["Heat 1 of 2", "Play-off", "Final"])
def test_somebody_who_is_removed_by_mistake_gets_their_seat_back(new_table, title):
    table = new_table(6, 3)
    while scoreboard(table).party.title != title:
        by_name(table)
    called = table.host.called
    table.host.remove(called[1])
    table.restart()
    table.host.bring_back(called[1])
    assert (scoreboard(table).party.title, table.host.called) == (title, called)


def test_a_finalist_who_is_back_too_late_is_in_the_final_if_it_is_played_again(new_table):
    table = new_table(6, 3)
    finalists = set(reach_the_final(table).values())
    table.host.remove("Ann")
    begin(table)
    table.host.bring_back("Ann")
    assert set(scoreboard(table).party.up) == finalists - {"Ann"}
    table.finish()
    table.host.strike(len(history(table)))
    assert set(table.host.called.values()) == finalists


def test_somebody_who_is_removed_in_the_countdown_leaves_no_hole(new_table):
    table = new_table(8, 4, sides=2)
    count_down(table)
    table.wait(1)
    table.host.remove(table.host.called[2])
    stayed = table.host.called
    play_out(table, [table.seat(seat) for seat in (1, 2, 3, 4)])
    assert sorted(table.results[0].places.values()) == [1, 2, 3]
    assert names_in(history(table)[0]) == set(stayed.values())


def test_a_round_does_not_become_a_heat_when_somebody_arrives_in_it(new_table):
    table = new_table(2, 2)
    for name in NAMES[:2]:
        table.host.remove(name)
    begin(table, 1, 2)
    table.host.add("Cy", "Di")
    assert table.host.called == {}
    table.finish()
    assert (history(table)[0].stage, set(table.host.called.values())) == (None, {"Cy", "Di"})


def test_a_countdown_that_everybody_has_left_is_called_off(new_table):
    table = new_table(4, 2)
    count_down(table)
    for name in table.host.called.values():
        table.host.remove(name)
    table.wait(10)
    assert (table.events, table.seat(1).text.split("\n")[0]) == ([], "Heat 2 of 2")


@pytest.mark.parametrize("heats", [1, 9])
def test_a_tournaments_seats_are_free_when_it_ends(new_table, heats):
    table = new_table(4, 2)
    for _ in range(heats):
        if table.host.called:
            by_name(table)
    table.host.end_tournament()
    play(table, 1, 2)
    assert names_in(history(table)[-1]) == {"Red", "Blue"}


@pytest.mark.parametrize(
    ("wired", "detail"), [(3, "Waiting for "), (2, "No seat for ")], ids=["room", "no room"]
)
def test_phones_that_are_switched_off_while_called_go_to_wired_seats(wired, detail):
    hall = Hall(standard_config(wired))
    for seat in (9, 10):
        Page(hall, seat)
    hall.box.command(Add(("Ann",)))
    hall.box.command(StartTournament(3, 1))
    hall.phones.close()
    assert list(hall.state.party.called) == list(range(1, wired + 1))
    assert hall.box.daemon.presenter.snapshot({}).detail.startswith(detail)


def test_the_result_stays_up_when_a_phone_closes_its_page():
    hall = Hall(standard_config(1))
    pages = [Page(hall, seat) for seat in (9, 10)]
    hall.wait(SECOND)
    hall.start(Rules(), [9, 10], {9: THREES, 10: THREES})
    for page in pages:
        page.tap_at("tenzi", hall.box.now + page.seat * 100 * MS)
    hall.finish()
    before = hall.box.daemon.presenter.snapshot({})
    hall.phones.disconnect(pages[0].phone, hall.box.now)
    after = hall.box.daemon.presenter.snapshot({})
    assert (after.phase, after.lanes, after.people) == ("result", before.lanes, (10,))


def test_a_guest_who_joins_during_a_round_plays_the_next():
    hall = Hall(standard_config(1))
    go = hall.start(Rules(), [1], {1: THREES})
    play_along(page := Page(hall, 9), lambda _: 200 * MS)
    hall.wait(SECOND)
    assert page.frame.view.lines == ("A round is on.", "You are in the next.")
    hall.tap(1, "tenzi", go + 2 * SECOND)
    assert hall.finish().names == {1: "Red"}
    hall.tap(1, "tenzi", go + 5 * SECOND)
    assert hall.finish().names == {1: "Red", 9: "Guest 9"}
