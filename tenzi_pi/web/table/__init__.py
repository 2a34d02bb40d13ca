"""The page of `tenzi-pi play`, and the emulated box behind it."""
