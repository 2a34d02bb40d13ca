"""What outlasts the power: history, the party, and round files."""
