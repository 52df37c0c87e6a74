"""A compiled loop that parses the plain rows of a table straight into one array.

pyarrow.csv took three to four times as long, since it fills a column at a time and each must be copied.
"""

from functools import partial

import numpy as np

from robcov.kernels import inline, kernel
from robcov.studies.preparation.normalisation import Values

Bytes = np.ndarray
SKIP, LABEL = -1, -2
TAB, NEWLINE, RETURN, SPACE, QUOTE, PLUS, MINUS, POINT, ZERO, NINE, BANG, CARET = b'\t\n\r "+-.09!^'
A, E, Z = b"aez"
LOWER_CASE = 32
_GAPS = tuple(int.from_bytes(word) for word in (b"null", b"na", b"nan"))
_POWERS = np.array([float(10**power) for power in range(23)])  # those that a float holds exactly

# No fast mathematics, which would round differently. Nothing is allocated, so nothing is reference-counted.
_kernel = partial(kernel, fastmath=False, _nrt=False)
_step = partial(inline, fastmath=False)


@_step
def _byte(text: Bytes, at: int) -> int:
    return text[np.uintp(at)]  # unsigned, so that no time goes to negative indices


@_step
def _skip(text: Bytes, at: int, byte: int) -> int:
    while _byte(text, at) == byte:
        at += 1
    return at


@_step
def _digits(text: Bytes, at: int, value: int) -> tuple[int, int]:
    """Where a run of digits ends, and `value` with those digits appended."""
    while ZERO <= _byte(text, at) <= NINE:
        value = 10 * value + (_byte(text, at) - ZERO)
        at += 1
    return at, value


@_step
def _gap_end(text: Bytes, start: int) -> int:
    """The end of null, NA or NaN in any case, or else `start`."""
    at, word = start, 0
    while at - start < 5 and A <= _byte(text, at) | LOWER_CASE <= Z:
        at, word = at + 1, word << 8 | _byte(text, at) | LOWER_CASE
    return at if word in _GAPS else start


@_step
def _halves(value: float) -> tuple[float, float]:
    """Two floats of 26 bits that add up to `value`, so that their products are exact (Dekker, 1971)."""
    spread = (2**27 + 1) * value
    high = spread - (spread - value)
    return high, value - high


@_step
def _quotient(digits: int, power: float) -> float:
    """Up to 15 digits fit a float, and one division rounds correctly. More need their remainder too."""
    rough = digits / power
    if digits < 2**53:
        return rough
    (a, b), (c, d), product = _halves(rough), _halves(power), rough * power
    rounded_off = a * c - product + a * d + b * c + b * d
    return rough + (digits - np.int64(product) - rounded_off) / power


@_step
def _decimal(text: Bytes, start: int, mark: int) -> tuple[int, float]:
    """Where a number or a gap ends, and its value. Anything unusual ends where it starts."""
    first = start + (_byte(text, start) == MINUS)
    point, digits = _digits(text, first, 0)
    at, exponent, zeros = point, 0, 0
    if _byte(text, at) == mark:
        zeros = _skip(text, at + 1, ZERO) - at if digits == 0 and point == first + 1 else 0
        at, digits = _digits(text, at + 1, digits)
        exponent = point + 1 - at
    length = point - first - exponent
    if length == 0:
        return _gap_end(text, start), np.nan
    if _byte(text, at) | LOWER_CASE == E:
        sign = _byte(text, at + 1)
        after = at + 1 + (sign == MINUS) + (sign == PLUS)
        at, power = _digits(text, after, 0)
        if not 0 < at - after < 4:
            return start, np.nan
        exponent += -power if sign == MINUS else power
    if length - zeros > 18 or abs(exponent) >= len(_POWERS):
        return start, np.nan
    size = _quotient(digits, _POWERS[-exponent]) if exponent < 0 else digits * _POWERS[exponent]
    return at, -size if first > start else size


@_step
def _text_end(text: Bytes, at: int, stop: int) -> int:
    while _byte(text, at) > RETURN and _byte(text, at) != stop:
        at += 1
    return at


@_step
def _add_label(text: Bytes, start: int, end: int, labels: Bytes, written: int) -> int:
    for at in range(start, end):
        labels[written + at - start] = _byte(text, at)
    labels[written + end - start] = TAB
    return written + end - start + 1


@_kernel
def parse_rows(
    text: Bytes, slots: np.ndarray, delimiter: int, mark: int, needed: int, values: Values, labels: Bytes
) -> tuple[int, int, int]:
    """Parse plain rows, up to the first other one. Return the bytes, rows and label bytes done.

    `text` ends with a newline, at which every scan stops. A row may end once it has `needed` cells.
    """
    done = rows = written = 0
    while done < len(text) and rows < len(values) and text[done] > BANG and text[done] != CARET:
        at, label_end = done, written
        for column, slot in enumerate(slots):
            start, quoted = at, False
            if _byte(text, at) <= QUOTE:
                start = _skip(text, at, SPACE)
                quoted = _byte(text, start) == QUOTE
                start += quoted
            if slot >= 0:
                at, values[rows, slot] = _decimal(text, start, mark)
            else:
                at = _text_end(text, start, QUOTE if quoted else delimiter)
                if slot == LABEL:
                    if label_end + at - start >= len(labels):
                        return done, rows, written
                    label_end = _add_label(text, start, at, labels, label_end)
            if quoted:
                if _byte(text, at) != QUOTE:
                    return done, rows, written
                at += 1
            if _byte(text, at) == delimiter:
                at += 1
            elif _byte(text, at + (_byte(text, at) == RETURN)) != NEWLINE or column + 1 < needed:
                return done, rows, written
        at = _skip(text, at, delimiter)
        at += _byte(text, at) == RETURN
        if _byte(text, at) != NEWLINE:
            return done, rows, written
        done, rows, written = at + 1, rows + 1, label_end
    return done, rows, written
