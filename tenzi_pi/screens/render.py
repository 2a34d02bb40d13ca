from tenzi_pi.screens.bitmap import SCREEN
from tenzi_pi.screens.card import draw_card
from tenzi_pi.screens.play import draw_play
from tenzi_pi.table.view import Card, View


def render(view: View) -> int:
    return (draw_card(view) if isinstance(view, Card) else draw_play(view)) & SCREEN
