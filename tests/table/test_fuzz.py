"""However a config or a round file is mangled, it plays or gets one short, harmless sentence."""

import random
import re
from pathlib import Path

import pytest

from tenzi_pi.config import toml
from tenzi_pi.config.schema import read_config, standard_config, write_config
from tenzi_pi.errors import InputError
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import load_round, parse_round
from tenzi_pi.virtual.simulation import replay_round

ROUNDS = sorted((Path(__file__).parents[1] / "rounds").glob("*.toml"))
VALUES = [
    *("0", "1", "-1", "9", "0.05", "600", "1e400", "nan", "true", "false", "1979-05-27"),
    *('""', '"\\u001b"', '"team"', "[]", "[[]]", "[0]", '["coop"]', "[[1], []]", "{}", "{ 1 = 9 }"),
    *("0x" + "f" * 900, "9" * 900, '"' + "x" * 5000 + '"', "[" * 15 + "]" * 15),
]  # fmt: skip


def mangled(text, chance):
    for _ in range(chance.choice([1, 1, 2, 3])):
        value = chance.choice(list(re.finditer(r"(?<== )(\[[^]\n]*]|[^,}\n]+)", text)))
        start, end = value.span()
        if chance.random() < 0.8:
            text = text[:start] + chance.choice(VALUES) + text[end:]
        else:
            cut = chance.randrange(len(text))
            text = text[:cut] + chance.choice("\"'[]{}.=#\\\n\x1b\0é") + text[cut + 1 :]
    return text


def play(text):
    return replay_round(parse_round(text)).round.result


def configure(text):
    return write_config(read_config(toml.parse(text)))


@pytest.mark.parametrize("use", [play, configure])
def test_a_mangled_file_works_or_is_refused(use):
    if use is play:
        texts = [write_round(replay_round(load_round(path)).recorded.record) for path in ROUNDS]
        texts += [path.read_text() for path in ROUNDS]
    else:
        texts = [write_config(standard_config(2))]
    chance, worked = random.Random(11), 0
    for _ in range(1500):
        try:
            worked += bool(use(mangled(chance.choice(texts), chance)))
        except InputError as error:
            assert str(error).isprintable()
            assert len(str(error)) < 500
    assert 30 < worked < 1000
