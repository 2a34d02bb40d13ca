"""Works out a build's wiring, and writes the system files that the installer needs."""
