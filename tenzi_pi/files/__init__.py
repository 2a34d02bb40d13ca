"""The TOML that people write: configs and round files."""
