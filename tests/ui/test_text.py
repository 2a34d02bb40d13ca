"""Names in every script are drawn, and different names look different."""

import pytest

from tenzi_pi.ui.screens.text import BIG, BODY, BOLD, SMALL, has_glyph

every_font = pytest.mark.parametrize("font", [SMALL, BODY, BOLD, BIG], ids=["8", "10", "13", "26"])


@every_font
def test_a_glyph_is_the_bundled_fonts_own_or_a_sprite(font):
    assert all(has_glyph(character, font) for character in "a ?.ßñœЖΩ⚄…")
    assert not any(has_glyph(character, font) for character in "中م🎲Ａ")
