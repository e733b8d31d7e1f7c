"""Array types. The batch is always on the last axes."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
SmallInts = NDArray[np.signedinteger]  # of any width, where there are millions
Bools = NDArray[np.bool_]

_Scalar = TypeVar("_Scalar", bound=np.generic)


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """A view that is safe to hand to another thread."""
    view = array.view()
    view.flags.writeable = False
    return view


def ratio(top: Floats, bottom: Floats | Ints) -> Floats:
    """top / bottom, and NaN where bottom is zero."""
    shape = np.broadcast_shapes(top.shape, bottom.shape)
    result: Floats = np.divide(top, bottom, out=np.full(shape, np.nan), where=bottom != 0)
    return result
