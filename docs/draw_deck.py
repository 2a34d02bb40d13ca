"""Draws each family of challenges from its data, and lists them in challenges.md."""

from pathlib import Path

from PIL import Image

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.challenge import HAND, Challenge, Stage, steps_of
from tenzi_pi.game.goal import NO_AIM, Goal
from tenzi_pi.ui.screens.bitmap import at, block, to_image, width
from tenzi_pi.ui.screens.dice import die_sprite
from tenzi_pi.ui.screens.text import BODY, BOLD, SMALL, wrap, write

DOCS = Path(__file__).resolve().parent
PAGE, MARK = DOCS / "challenges.md", "<!-- the deck -->\n"
WORDS_WIDE, STAGE_WIDE, ROW_HIGH, ACROSS = 140, 82, 46, 4


def caption(stage: Stage) -> str:
    totals = {"=": stage.total, "≥": stage.at_least, "≤": stage.at_most}
    words = [f"{sign}{total}" for sign, total in totals.items() if total]
    words += ["any faces"] if stage.groups or stage.runs else []
    return ", ".join(words + (["leave"] if stage.leave else []))


def hand(stage: Stage, goal: Goal, sides: int) -> int:
    """One way to meet a stage. A die that does not matter is a dot."""
    example = goal.aim((), NO_AIM, sides).example()
    frame = at(write(caption(stage), SMALL), 0, 32)
    for die in range(HAND):
        face = example.get(die)
        sprite = die_sprite(face, 14, True, sides > 6) if face else at(block(2, 2), 6, 6)
        frame |= at(sprite, 15 * (die % 5), 15 * (die // 5))
    return frame


def draw(challenge: Challenge) -> Image.Image:
    stages = list(zip(challenge.goal, steps_of(challenge), strict=True))
    repeats = len(stages) if len(set(challenge.goal)) == 1 else 1
    hands = [hand(stage, step.goal, challenge.sides) for stage, step in stages[::repeats]]
    hands += [at(write(f"{repeats} times", BODY), 2, 10)] if repeats > 1 else []
    words = write(challenge.name, BOLD)
    for row, line in enumerate(wrap(challenge.lesson, SMALL, 128)):
        words |= at(write(line, SMALL), 0, 15 + 9 * row)
    rows = -(-len(hands) // ACROSS)
    image = Image.new("1", (WORDS_WIDE + ACROSS * STAGE_WIDE, ROW_HIGH * rows))
    image.paste(to_image(words), (4, 3))
    for index, frame in enumerate(hands):
        row, column = divmod(index, ACROSS)
        tile = to_image(frame).crop((0, 0, width(frame), ROW_HIGH))
        image.paste(tile, (WORDS_WIDE + column * STAGE_WIDE, 4 + row * ROW_HIGH))
    return image


def draw_family(challenges: list[Challenge]) -> Image.Image:
    rows = [draw(challenge) for challenge in challenges]
    sheet, top = Image.new("RGB", (rows[0].width, sum(row.height for row in rows)), "#14161c"), 0
    for row in rows:
        sheet.paste("#e8f6ff", (0, top), row)
        top += row.height
    return sheet.resize((2 * sheet.width, 2 * sheet.height), Image.Resampling.NEAREST)


def picture_of(family: str) -> Path:
    return DOCS / "images" / "deck" / f"{family.lower()}.png"


def listing() -> str:
    return "\n".join(
        f"### {family}\n\n![{', '.join(one.name for one in challenges)}]"
        f"({picture_of(family).relative_to(DOCS).as_posix()})\n"
        for family, challenges in deck_with().families.items()
    )


if __name__ == "__main__":
    for family, challenges in deck_with().families.items():
        draw_family(challenges).save(picture_of(family), optimize=True)
    PAGE.write_text(PAGE.read_text().partition(MARK)[0] + MARK + listing())
