"""The page from which a box's owner looks after it. It has a server of its own."""
