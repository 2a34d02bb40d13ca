"""The `tenzi_table` fixture. pytest loads this for every project, so it imports lazily."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from tenzi_pi.testing import VirtualTable


@pytest.fixture
def tenzi_table() -> "VirtualTable":
    """A freshly started eight-seat box on mock pins and a virtual clock."""
    from tenzi_pi.testing import VirtualTable

    return VirtualTable()
