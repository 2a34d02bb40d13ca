"""A Raspberry Pi party console for Tenzi. The public API is `tenzi_pi.testing` alone."""
