"""Past rounds: round files, and the history that keeps them."""
