"""Checks that a new venv's libraries work. A service that cannot draw would still report ready."""

import sys

if __name__ == "__main__":
    try:
        from tenzi_pi.inputs import kernel_pins  # noqa: F401
        from tenzi_pi.outputs.panels import oled  # noqa: F401
        from tenzi_pi.ui.screens.render import render
        from tenzi_pi.ui.view import Card

        render(Card(title="Tenzi"))
    except (ImportError, OSError) as error:
        sys.exit(f"tenzi-pi: a library does not work in {sys.prefix}: {error}")
