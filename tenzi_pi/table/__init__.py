"""The console around the game: lobby, menu, countdown and round. It is pure, and has no words."""
