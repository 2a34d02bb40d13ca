"""Words and pictures for what the table holds: cards, advice, snapshots and their pixels."""
