"""What a box remembers: past rounds, and the choices made in the menu."""
