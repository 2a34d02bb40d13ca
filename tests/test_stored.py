"""Files as each released format wrote them. Add to tests/stored; never edit what is there."""

import shutil
from pathlib import Path

from tenzi_pi.files.config import load_config
from tenzi_pi.files.roundfile import parse_round
from tenzi_pi.history.choices import load_settings
from tenzi_pi.history.store import History
from tenzi_pi.testing.simulation import replay_round


def test_version_1_files_open_whole_and_their_rounds_replay(tmp_path):
    state = shutil.copytree(Path(__file__).with_name("stored") / "v1", tmp_path / "v1")
    settings = load_settings(state, load_config(state / "config.toml").settings)
    assert (settings.bots, settings.rules.modes) == (2, ("twisted",))
    assert settings.rules.head_start == {1: 4}
    history = History(state)
    history.add([], check=True)
    assert [past.names[1] for past in history.rounds()] == ["Zoë"] * 2
    for past in history.rounds():
        over = replay_round(parse_round(history.round_file(past.number)))
        assert over.round.result.as_dict() == past.result
