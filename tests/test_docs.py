"""The manual's examples run, its links lead somewhere, and it names every key."""

import inspect
import re
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from docs import draw_deck
from tenzi_pi import testing
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import load_config, read_config, write_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.virtual.simulation import replay_round

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("hardware/*.md")]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", read(page), re.DOTALL)[1]


def test_the_harness_examples_pass(tmp_path):
    examples = {}
    exec(block("docs/testing.md", "python"), examples)
    tests = [function for name, function in examples.items() if name.startswith("test_")]
    assert len(tests) == 3
    for test in tests:
        test(*(testing.VirtualTable(), tmp_path)[: len(inspect.signature(test).parameters)])


def test_the_hosts_example_crowns_its_champion():
    names = {"VirtualTable": partial(testing.VirtualTable, pictures=False)}
    exec(re.findall("```python\n(.*?)```", read("docs/testing.md"), re.DOTALL)[1], names)
    assert names["table"].host.champions == ["Bo"]


def test_the_example_files_work():
    assert replay_round(parse_round(block("docs/testing.md", "toml"))).round.places == {1: 1}
    assert len(read_config(tomllib.loads(block("docs/configuration.md", "toml"))).seats) == 2


def test_the_how_to_adds_a_twist_with_one_module(tmp_path):
    package = shutil.copytree(ROOT / "tenzi_pi", tmp_path / "tenzi_pi")
    (package / "game/twists/parity.py").write_text(block("docs/twists.md", "python"))
    (tmp_path / "parity.toml").write_text(block("docs/twists.md", "toml"))

    def run(*arguments):
        command = [sys.executable, "-m", "tenzi_pi", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert re.fullmatch(r'{"modes": \["parity"\].*}\n', run("replay", "parity.toml", "--json"))
    assert "Parity+Mega+Tower: " in run("simulate", "--mode", "parity,mega,tower")
    assert "both set the pattern" in run("simulate", "--mode", "parity,splitzi")


def test_the_deck_is_pictured_as_its_data_stands():
    for family, challenges in deck_with().families.items():
        with Image.open(draw_deck.picture_of(family)) as picture:
            assert picture.tobytes() == draw_deck.draw_family(challenges).tobytes()
    assert read("docs/challenges.md").endswith(draw_deck.listing())
    assert f"and {len(deck_with().challenges)} challenges" in read("docs/rule-card.md")
    assert read_config(tomllib.loads(block("docs/challenges.md", "toml"))).challenges


def test_every_public_name_and_key_is_documented():
    for name in testing.__all__:
        for member in (name, *vars(getattr(testing, name))):
            assert member.startswith("_") or member in read("docs/testing.md")
    keys = {*re.findall(r"(\w+) = ", write_config(load_config(None))), *Rules.__struct_fields__}
    manual = read("docs/configuration.md") + read("docs/browser.md")
    assert [key for key in keys if f"{key}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
