"""Numbers as the answers' sentences spell them."""

from bandoler_gui.support.errors import BandolerError

# Changes in the score, in nats, that are clear (odds of 20 to 1) and great.
_CLEAR, _GREAT = 3, 20


def percent(share: float) -> str:
    """A share as a percentage, which is never 0% or 100% unless the share is."""
    if 0 < share < 0.0001:
        return "under 0.01%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{100 * share:.{2 if share < 0.01 else 1}f}".rstrip("0").removesuffix(".") + "%"


def points(difference: float) -> str:
    """A difference of probabilities in percentage points, with its sign."""
    return f"{100 * difference:+.{2 if abs(difference) < 0.01 else 1}f}".replace("-", "−")


def amount(number: float) -> str:
    """A measured number to three digits, or with all of its whole part."""
    text = f"{number:,.0f}" if 100 <= abs(number) < 1e15 else f"{number:.3g}"
    return "−" + text[1:] if number < 0 else text


def nats(amount: float) -> str:
    """The size of a change in the score, with its unit."""
    if 0 < abs(amount) < 0.05:
        return "under 0.1 nats"
    return f"{abs(amount):,.{0 if abs(amount) >= 100 else 1}f} nats"


def score_change(gain: float, up: str = "raise", down: str = "lower") -> str:
    """A change in the score without its unit, such as "lower the score slightly"."""
    size = "slightly" if abs(gain) < _CLEAR else "clearly" if abs(gain) < _GREAT else "greatly"
    return f"{up if gain > 0 else down} the score {size}"


def check_level(level: float) -> None:
    """Refuse a confidence level that is not between 0 and 1."""
    if not 0 < level < 1:
        raise BandolerError(f"An interval's level lies between 0 and 1, as 0.95 does, not {level}.")
