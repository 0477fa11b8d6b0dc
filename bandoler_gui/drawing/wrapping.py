"""Breaks a long label into two lines."""

from collections.abc import Callable


def two_lines(text: str, width: Callable[[str], float]) -> tuple[str, ...]:
    """The words on two lines that are as even as may be. A single word stays on one."""
    words = text.split()
    # Past this many words, the second line is cut short anyway.
    breaks = range(1, min(len(words), 20))
    pairs = [(" ".join(words[:place]), " ".join(words[place:])) for place in breaks]
    return min(pairs, key=lambda pair: max(map(width, pair))) if pairs else (text,)
