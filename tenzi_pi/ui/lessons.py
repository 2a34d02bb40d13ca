"""What a game is called, and the words that teach it."""

from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.game.twist import Twist, title_of
from tenzi_pi.ui.words import game_title, say_lines, worded


def game_name(rules: Rules) -> str:
    return game_title(title_of(rules))


def twist_lesson(twist: Twist, rules: Rules) -> tuple[str, ...]:
    return tuple(worded(twist.teach(rules)).split("\n"))


def level_lesson(level: Level) -> tuple[str, ...]:
    """Return the lines that teach Pick or Sharp. Easy needs none but the game's own."""
    return say_lines(f"lesson.{level}")
