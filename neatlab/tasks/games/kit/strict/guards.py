"""These guards raise where numba would go on with a value that Python does not give."""

import math

import numpy as np

from neatlab.core.compiled import lean_kernel

TOO_LARGE = "this whole number does not fit in 64 bits. Use a float, or keep it small with %."


@lean_kernel
def can_be_whole(value: float) -> None:
    if math.isnan(value):
        raise ValueError("cannot convert float NaN to integer")
    if math.isinf(value):
        raise OverflowError("cannot convert float infinity to integer")
    if abs(value) >= 2.0**63:
        raise OverflowError(TOO_LARGE)


@lean_kernel
def all_can_be_whole(values: np.ndarray) -> None:
    for value in values.flat:
        can_be_whole(value)


@lean_kernel
def has_no_fraction(value: float) -> None:
    if value != np.floor(value):
        raise ValueError(
            "an int field cannot hold a fraction. Declare it as a float, or round with int(...)."
        )


@lean_kernel
def is_truth(value: float) -> None:
    if value != 0 and value != 1:
        raise ValueError("a bool field holds only True or False. Declare it as an int or a float.")


@lean_kernel
def fits(value: float, lowest: float, highest: float) -> None:
    if not lowest - 1 < value < highest + 1:
        raise OverflowError("this number does not fit in its NumPy type. Use int, which is wider.")


@lean_kernel
def is_in_domain(result: float, first: float, second: float) -> None:
    """Raise, as Python's math module does, if valid arguments gave a NaN or infinite result."""
    if math.isfinite(result):
        return
    is_new_nan = math.isnan(result) and not (math.isnan(first) or math.isnan(second))
    if is_new_nan or (math.isfinite(first) and math.isfinite(second)):
        raise ValueError("math domain error")


@lean_kernel
def is_in_range(result: float, first: float, second: float) -> None:
    if math.isinf(result) and math.isfinite(first) and math.isfinite(second) and first != 0:
        raise OverflowError("math range error")
    is_in_domain(result, first, second)


@lean_kernel
def is_real_power(base: float, exponent: float) -> None:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("0.0 cannot be raised to a negative power")
    if -math.inf < base < 0 and exponent > np.floor(exponent):
        raise ValueError("a negative number to a fractional power is not a real number")


@lean_kernel
def is_whole_power(base: float, exponent: float) -> None:
    if exponent < 0:
        raise ValueError("a negative power of a whole number is a fraction. Write 2.0 for 2.")
    if abs(base) ** exponent >= 2.0**63:
        raise OverflowError(TOO_LARGE)


@lean_kernel
def can_shift(value: float, places: float) -> None:
    if places < 0:
        raise ValueError("negative shift count")
    if places >= 64:
        raise OverflowError("compiled rules cannot shift by 64 places or more")


@lean_kernel
def can_shift_left(value: float, places: float) -> None:
    can_shift(value, places)
    if abs(value) * float(np.uint64(1) << np.uint64(places)) >= 2.0**63:
        raise OverflowError(TOO_LARGE)


@lean_kernel
def are_not_both_true(first: float, second: float) -> None:
    if first and second:
        raise TypeError("NumPy's True + True is True, not 2. Write int(...) around each.")


@lean_kernel
def is_index(index: int, length: int) -> None:
    if not -length <= index < length:
        raise IndexError("index is out of bounds")


@lean_kernel
def is_flat_index(index: int, size: int) -> None:
    if not 0 <= index < size:
        raise IndexError("an index of .flat must be from 0 to the array's size - 1")


@lean_kernel
def can_broadcast(own: int, length: int) -> None:
    if own != length and own != 1:
        raise ValueError("operands could not be broadcast together")


@lean_kernel
def are_indices(indices: np.ndarray, length: int) -> None:
    for index in indices.flat:
        is_index(index, length)


@lean_kernel
def is_mask_length(own: int, length: int) -> None:
    if own != length:
        raise IndexError("boolean index did not match indexed array")


@lean_kernel
def rounded_as_in_python(rounded: float, value: float, digits: float) -> float:
    """Correct numba's round() at false ties: it rounds 2.675 to 2.68, where Python gives 2.67."""
    scale = 10.0**digits
    scaled = value * scale
    if not 0 <= digits <= 11 or scaled - np.floor(scaled) != 0.5:
        return rounded
    # Dekker's split: each half of the value has a product with the scale that is exact.
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    excess = (high * scale - scaled) + (value - high) * scale
    return (scaled + math.copysign(0.5, excess)) / scale if excess else rounded
