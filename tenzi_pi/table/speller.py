"""Spells a name with two buttons: first a group of letters is chosen, and then one of them."""

from tenzi_pi.text import MAX_NAME

ERASE, DONE, BACK = "erase", "done", "←"
MORE = "ÁÀÂÄÇÉÈËÍÏÑÓÖÚÜß-' "
GROUPS = ("ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXYZ", MORE, ERASE, DONE)


class Speller:
    """A name so far, and the `options` of which one is marked."""

    def __init__(self) -> None:
        self.name = ""
        self.options: tuple[str, ...] = GROUPS
        self.at = 0
        self.is_taken = False  # so the name was refused

    def next_option(self) -> None:
        self.at, self.is_taken = (self.at + 1) % len(self.options), False

    def select(self) -> bool:
        """Take the marked option. Returns whether the spelling is over, perhaps with no name."""
        option = self.options[self.at]
        if option == DONE:
            return True
        if option in (ERASE, BACK):
            return not self.back()
        if self.options is GROUPS:
            self._show((*option, BACK))
        else:
            begins_word = self.name[-1:] in " -'" and option != "ß"
            letter = option if begins_word else option.lower()
            self.name = (self.name + letter).lstrip()[:MAX_NAME]
            self._show(GROUPS)
        return False

    def back(self) -> bool:
        """Leave a group, or else erase a letter. Returns whether there was either to do."""
        is_in_group, had_letters = self.options is not GROUPS, bool(self.name)
        self.name = self.name if is_in_group else self.name[:-1]
        self._show(GROUPS)
        return is_in_group or had_letters

    def _show(self, options: tuple[str, ...]) -> None:
        self.options, self.at, self.is_taken = options, 0, False
