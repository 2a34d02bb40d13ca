"""The countries that a Wi-Fi radio can be set to."""

from functools import cache

from babel import Locale
from babel.core import get_global


@cache
def countries(language: str) -> dict[str, str]:
    """Return each country's name by its code. Babel's other regions have no time zone."""
    names = Locale.parse(language).territories
    codes = (code for code in get_global("territory_zones") if code.isalpha() and code != "ZZ")
    return {code: names.get(code, code) for code in codes}
