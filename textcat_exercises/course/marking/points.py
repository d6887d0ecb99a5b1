"""Points as markers type them."""

import re

from ...errors import TextcatError

# "1,500" is not let through, since it means 1.5 to some and 1500 to others.
NUMBER = re.compile(r"[-+]?([0-9]{1,6}[.,]?|[0-9]{0,6}(\.[0-9]{1,4}|,[0-9]{1,2}))")


def read_points(text: str) -> float:
    """
    >>> read_points(" 1,5 "), read_points(".25")
    (1.5, 0.25)
    """
    plain = text.strip().replace("−", "-")
    if not NUMBER.fullmatch(plain):
        raise TextcatError(f"“{text[:20]}” is not a number of points. Write it like 1.5 or 1,5.")
    return float(plain.replace(",", ".")) or 0.0
