"""Names for the kinds of array that the course passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A SciPy sparse matrix or array in any format, or a dense array. SciPy ships no types for these.
Matrix: TypeAlias = Any
