"""A round that is played alone is no win."""

import pytest

from tenzi_pi.testing import VirtualTable
from tests.driving import box_of, download, play, scoreboard


@pytest.mark.parametrize("names", [(), ("Ann", "Bo")])
def test_it_counts_in_no_standings(tmp_path, names):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    for seat, name in enumerate(names, 1):
        table.host.add(name)
        table.host.seat(name, seat)
    play(table, 1)
    assert table.host.standings == []
    play(table, 1)
    play(table, 2, 1)
    table.restart()
    assert table.host.standings == (["Bo", "Ann"] if names else ["Blue", "Red"])
    assert (
        download(table)[1:]
        == ([["1st", "Bo", "1", "0"], ["2nd", "Ann", "0", "1"]] * 2)[: len(names)]
    )


def test_it_is_no_round_of_a_match():
    table = VirtualTable({"rules": {"rounds_played": 2}}, pictures=False)
    play(table, 2, 1)
    play(table, 1)
    play(table, 1)
    assert (scoreboard(table).match.played, table.host.champions) == (1, [])
    play(table, 2, 1)
    assert table.host.champions == ["Blue"]


def test_it_moves_no_head_start():
    table = VirtualTable({"rules": {"catch_up": True, "head_start": {1: 5}}}, pictures=False)
    play(table, 1)
    assert box_of(table).state.rules.head_start == {1: 5}
