"""People, seats and results, and the commands that alone change them. It is pure."""
