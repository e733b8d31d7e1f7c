"""Fewer points for the same picture, since wide smooth lines are slow to draw."""

import numpy as np

from core.arrays import Floats, Ints

_INVISIBLE_PIXELS = 0.06
_POINTS_A_COPY = 32_768


def thinned(y: Floats, first: int, last: int, most: int) -> Ints:
    """Positions from `first` to `last`: about `most` at most, with every peak and trough kept."""
    kept: Ints = thinned_alike(y[None], first, last, most)[0]
    return np.concatenate((kept[:1], kept[1:][kept[1:] != kept[:-1]]))


def thinned_alike(lines: Floats, first: int, last: int, most: int) -> Ints:
    """As many positions for each of the lines, so some may come twice."""
    first, last = max(first, 0), min(last, lines.shape[1] - 1)
    count = last - first + 1
    if count <= max(most, 4):
        return np.arange(first, last + 1)[None].repeat(len(lines), 0)
    size = -(-2 * count // max(most, 4))
    end = first + count // size * size
    peaks = _peaks(lines[:, first:end].reshape(-1, size)).reshape(2, len(lines), -1)
    rest = lines[:, end - 1 : last + 1]
    rest_peaks = end - 1 + np.array([rest.argmin(axis=1), rest.argmax(axis=1)]).T
    ends = np.full((len(lines), 2), (first, last))
    return np.sort(np.hstack([*(peaks + np.arange(first, end, size)), rest_peaks, ends]))


def _peaks(buckets: Floats) -> Ints:
    """NumPy copies a read-only array for each search. Small copies stay in the cache."""
    rows = max(1, _POINTS_A_COPY // buckets.shape[1])
    copies = (buckets[at : at + rows].copy() for at in range(0, len(buckets), rows))
    return np.concatenate([(some.argmin(axis=1), some.argmax(axis=1)) for some in copies], axis=1)


def straightened(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Drops points that lie on the line between their neighbours, every second one at a time."""
    for _ in range(4):
        if len(x) < 32:
            break
        before, middle, after = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
        along = (x[middle] - x[before]) / (x[after] - x[before])
        off = y[middle] - y[before] - along * (y[after] - y[before])
        kept = np.ones(len(x), dtype=bool)
        kept[middle] = ~(abs(off) < _INVISIBLE_PIXELS)  # a gap's NaN stays
        x, y = x[kept], y[kept]
    return x, y
