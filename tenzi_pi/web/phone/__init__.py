"""The page that makes a guest's phone a seat, and its connection."""
