"""Names for the array types that every layer passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint64]
# State numbers, one row a variable and one column a case.
Codes = NDArray[np.uint8]
# The centre of a variable in a drawing, roughly in pixels: x runs right and y runs down.
Point = tuple[float, float]
# Arrays by name, as a project file holds them.
Arrays = dict[str, np.ndarray]
