"""Who may use the web server: its names, a party's codes, and limits on their use."""
