"""What the box does in place of the game: finding its parts, and mending a broken config."""
