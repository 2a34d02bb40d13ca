"""The page of the regulars' records, and its route."""
