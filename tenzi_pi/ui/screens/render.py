from tenzi_pi.ui.screens.bitmap import SCREEN
from tenzi_pi.ui.screens.card import draw_card
from tenzi_pi.ui.screens.play import draw_play
from tenzi_pi.ui.view import Card, View


def render(view: View) -> int:
    return (draw_card(view) if isinstance(view, Card) else draw_play(view)) & SCREEN
