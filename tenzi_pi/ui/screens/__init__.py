"""Views become frames: 128 by 64 pixels held in one integer."""
