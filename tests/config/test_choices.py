"""The menu's choices, across restarts and edits of the config."""

import errno
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.config.choices import load_settings, save_choices
from tenzi_pi.config.schema import read_config, standard_config
from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.table.settings import Settings
from tests.driving import choose
from tests.storage.helpers import box

STANDARD = standard_config(4)


def chosen(state_dir, config, *choices):
    table = box(state_dir, config)
    for titles in choices:
        choose(table.seat(2), *titles)
    return table


def write(state_dir, version=1, **choices):
    flat = Settings().flat()
    saved = {key: {"chosen": v, "instead_of": flat.get(key)} for key, v in choices.items()}
    (state_dir / "settings.json").write_text(json.dumps({"version": version, "choices": saved}))


def test_choices_survive_a_restart_until_the_config_changes_that_key(tmp_path):
    chosen(tmp_path, {}, ("Mega",), ("Rounds", "3"), ("My head start", "2 of 20"))
    rules = load_settings(tmp_path, STANDARD).rules
    assert (rules.modes, rules.rounds_played, rules.head_start) == (("mega",), 3, {2: 2})
    edited = read_config({"rules": {"rounds_played": 5, "settle_ms": 300}})
    rules = load_settings(tmp_path, edited).rules
    assert (rules.modes, rules.rounds_played, rules.settle_ms) == (("mega",), 5, 300)


def test_a_choice_that_the_config_has_overruled_does_not_come_back(tmp_path):
    chosen(tmp_path, {}, ("Bots", "3"))
    for bots in (1, 0):
        assert load_settings(tmp_path, read_config({"table": {"bots": bots}})).bots == bots


@pytest.mark.parametrize("mode", ["Classic", "Target", "Reverse"])
def test_a_saved_target_that_is_no_longer_a_face_bars_no_game(tmp_path, mode):
    table = chosen(tmp_path, {}, ("Target",), ("Target number", "6"))
    if mode != "Target":
        choose(table.seat(2), "Target" if mode == "Classic" else mode)
    table.restart({"rules": {"sides": 4}})
    table.seat(1).roll()
    table.seat(1).tenzi()
    assert table.finish().modes == [mode.lower()]
    assert "target_number" not in (tmp_path / "settings.json").read_text()


@pytest.mark.parametrize(
    ("mode", "config"),
    [
        ("mega", {"rules": {"pattern": [6, 4]}}),
        ("coop", {"rules": {"coop_pattern": [1, 2, 3, 4, 5, 6]}}),
        ("team", {"seat": [{}]}),
    ],
)
def test_a_saved_mode_that_can_no_longer_be_played_is_dropped(tmp_path, caplog, mode, config):
    write(tmp_path, modes=[mode], sound=False)
    settings = load_settings(tmp_path, read_config(config))
    assert (settings.rules.modes, settings.sound) == (("classic",), False)
    assert "dropped the menu's modes" in caplog.text


@pytest.mark.parametrize("bad", [{"bots": 99}, {"modes": ["juggle"]}, {"volume": 3}])
def test_one_unknown_value_costs_only_its_own_choice(tmp_path, bad):
    write(tmp_path, rounds_played=3, **bad)
    before = (tmp_path / "settings.json").read_bytes()
    assert load_settings(tmp_path, STANDARD) == Settings().updated({"rounds_played": 3})
    assert (tmp_path / "settings.json.damaged-1").read_bytes() == before


def test_a_newer_versions_settings_are_neither_used_nor_overwritten(tmp_path, caplog):
    write(tmp_path, version=2, bots=3)
    before = (tmp_path / "settings.json").read_bytes()
    assert load_settings(tmp_path, STANDARD) == Settings()
    chosen(tmp_path, {}, ("Rounds", "3"))
    assert (tmp_path / "settings.json").read_bytes() == before
    assert "newer tenzi-pi" in caplog.text


@pytest.mark.parametrize(
    "damage",
    [b"", b"\0\xff{", b'{"version":1,"choices":{"bots":' + b"[" * 50_000, b" " * 70_000],
    ids=["empty", "noise", "nested", "huge"],
)
def test_damaged_settings_are_set_aside_and_kept(tmp_path, damage):
    (tmp_path / "settings.json").write_bytes(damage)
    assert load_settings(tmp_path, STANDARD) == Settings()
    assert (tmp_path / "settings.json.damaged-1").read_bytes() == damage


@pytest.mark.parametrize("depth", range(600, 1100, 50))
def test_a_choice_that_is_nested_deeply_is_dropped(tmp_path, depth):
    choice = '{"instead_of":0,"chosen":' + "[" * depth + "]" * depth + "}"
    (tmp_path / "settings.json").write_text('{"version":1,"choices":{"bots":' + choice + "}}")
    assert load_settings(tmp_path, STANDARD) == Settings()


def test_a_full_disk_leaves_the_old_settings_whole(tmp_path, mocker):
    save_choices(tmp_path, Settings(), Settings(bots=2).flat())
    mocker.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(OSError, match="No space"):
        save_choices(tmp_path, Settings(), Settings(bots=5).flat())
    assert load_settings(tmp_path, STANDARD).bots == 2


WORDS = st.sampled_from(["1", "9", "mega", "team", "target", "reverse", "coop", "pattern", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 21) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


@given(choices=st.dictionaries(st.sampled_from(list(Settings().flat())), VALUES, max_size=6))
def test_whatever_is_saved_some_table_can_start_a_round(tmp_path_factory, choices):
    write(state_dir := tmp_path_factory.mktemp("state"), **choices)
    rules = load_settings(state_dir, STANDARD).rules
    assert not all(why_unplayable(rules, range(1, 1 + seats)) for seats in range(1, 9))


@pytest.mark.parametrize("item", ["My level", "All levels"])
@pytest.mark.parametrize("edit", [{"assist": False}, {"level": "pick"}])
def test_an_edit_of_any_key_for_levels_overrules_the_menu(tmp_path, item, edit):
    chosen(tmp_path, {}, (item, "Sharp"))
    assert load_settings(tmp_path, STANDARD).rules.level_of(2) == "sharp"
    assert load_settings(tmp_path, read_config({"rules": edit})).rules.level_of(2) == "pick"
