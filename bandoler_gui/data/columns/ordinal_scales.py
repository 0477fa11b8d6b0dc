"""Common English scales, whose states read wrongly in the alphabet's order."""

import re
from collections.abc import Collection

_SCALES = tuple(
    scale.split(", ")
    for scale in (
        "none, zero, very low, low, med, medium, mid, middle, average, moderate, normal, high, "
        "very high",
        "absent, none, mild, moderate, severe",
        "tiny, small, med, medium, big, large, huge",
        "young, middle, middle aged, old, elderly",
        "never, rarely, seldom, sometimes, often, usually, always",
        "very poor, poor, fair, good, very good, excellent",
        "strongly disagree, disagree, neutral, agree, strongly agree",
    )
)


def scale_ranks(states: Collection[str]) -> dict[str, int]:
    """Each state's place on a scale that holds them all. Empty if none does."""
    words = {state: re.sub(r"[\s_-]+", " ", state.casefold()) for state in states}
    for scale in _SCALES:
        if all(word in scale for word in words.values()):
            return {state: scale.index(word) for state, word in words.items()}
    return {}
