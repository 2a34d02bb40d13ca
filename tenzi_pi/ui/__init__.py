"""What the table looks like: its cards, its advice and their pixels. It is pure but for fonts."""
