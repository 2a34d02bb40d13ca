"""Makes the docs' screens from the golden images, and with Chromium the rule cards' PDFs."""

import re
import shutil
import tempfile
from itertools import count
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import sync_playwright

from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.setup.listening import Push
from tenzi_pi.setup.questions import Questions
from tenzi_pi.setup.survey import Survey
from tenzi_pi.table.settings import COLOURS
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.languages import ENGLISH, languages
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.words import speaking, translated
from tenzi_pi.units import SECOND
from tools.catalogues import rule_card

DOCS = Path(__file__).resolve().parent
GOLDEN = DOCS.parent / "tests" / "golden"

# Narrow enough for both A4 and US Letter.
CARD_STYLE = """
@page { size: 210mm 279mm; margin: 14mm 18mm }
body { font: 10.5pt/1.3 "DejaVu Sans", sans-serif }
h1 { font-size: 38pt; margin: 0; text-align: center; letter-spacing: 4pt }
h1 + p, p:has(img) { text-align: center }
h2 { margin: 10pt 0 3pt; border-bottom: 2pt solid }
p, ol, ul { margin: 6pt 0 }
img { width: 95mm; image-rendering: pixelated }
thead { display: none }
td { padding: 0.5pt 10pt 0.5pt 0; font-size: 9.5pt }
"""


def framed(strip: Image.Image, scale: int = 2) -> Image.Image:
    """A strip of panels, as a golden image is, with each in a frame of a seat's colour."""
    panels = (strip.width + 4) // 132
    sheet = Image.new("RGBA", (142 * panels - 6, 72))
    for index, colour in zip(range(panels), COLOURS.values(), strict=False):
        left = 142 * index
        sheet.paste(colour, (left, 0, left + 136, 72))
        sheet.paste("black", (left + 1, 1, left + 135, 71))
        sheet.paste("#e8f6ff", (left + 4, 4), strip.crop((132 * index, 0, 132 * index + 128, 64)))
    return sheet.resize((sheet.width * scale, sheet.height * scale), Image.Resampling.NEAREST)


def first_start() -> Image.Image:
    """Four moments of a box that finds two panels, of which the second cannot be read."""
    questions, cards = Questions(has_config=False, now=0), []
    questions.survey = Survey(
        0x70, {PanelConfig(channel=0): "sh1106", PanelConfig(channel=1): None}
    )
    times = count(2 * SECOND, 2 * SECOND)
    for pins, screen in (((), 1), ((17, 27), 1), ((22, 23), 2), ((23,), 1)):
        for pin, at in zip(pins, times, strict=False):
            questions.hear(Push(pin, at, at))
        cards.append(questions.cards()[screen])
    strip = Image.new("1", (132 * len(cards) - 4, 64))
    for index, card in enumerate(cards):
        strip.paste(to_image(render(card)), (132 * index, 0))
    return framed(strip)


def television() -> Image.Image:
    table = VirtualTable(DOCS.parent / "hardware" / "usb-and-tv.toml")
    players = table.start(4, seed=2)
    for rolling in (players, players[1:3], players[3:]):
        table.wait(0.6)
        for player in rolling:
            player.roll()
    return table.tv.reduce(2)


def print_rule_card(code: str) -> None:
    """Print the rule card in one language, with its picture of the panels in that language too."""
    with speaking(code):
        card = "\n\n".join(map(translated, rule_card()))
    table = VirtualTable({"table": {"language": code}})
    table.start(seed=4)[1].roll(at=0.8)
    table.run_until(0.9)
    body = re.sub('src="[^"]*"', 'src="panels.png"', MarkdownIt().enable("table").render(card))
    head = f'<html lang="{code}"><meta charset="utf-8"><style>{CARD_STYLE}</style>'
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        table.picture([1, 2]).save(Path(folder) / "panels.png")
        html = Path(folder) / "card.html"
        html.write_text(f"{head}<title>Tenzi</title>{body}", encoding="utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(html.as_uri())
        name = "rule-card.pdf" if code == ENGLISH else f"rule-card.{code}.pdf"
        page.pdf(path=DOCS / name, prefer_css_page_size=True)


if __name__ == "__main__":
    pages = "".join(page.read_text() for page in (*DOCS.glob("*.md"), DOCS.parent / "README.md"))
    for name in set(re.findall(r"images/screens/(\w+\.png)", pages)):
        framed(Image.open(GOLDEN / name)).save(DOCS / "images" / "screens" / name, optimize=True)
    first_start().save(DOCS / "images" / "first-start.png", optimize=True)
    television().save(DOCS / "images" / "television.png", optimize=True)
    for language in languages():
        print_rule_card(language)
