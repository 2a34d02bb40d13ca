"""A whole tenzi-pi box on mock pins, emulated panels and a virtual clock.

The names here are the package's public API.
"""

from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.testing.host import Host
from tenzi_pi.testing.player import Player
from tenzi_pi.testing.table import VirtualTable
from tenzi_pi.virtual.panels import EmulatedPanel

__all__ = ["EmulatedPanel", "Host", "Player", "Result", "SeatResult", "VirtualTable"]
