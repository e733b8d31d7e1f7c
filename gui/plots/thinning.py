"""Fewer points for the same picture.

pyqtgraph thins only a single line, and not a crowd, a band or a path through the cube.
"""

import numpy as np

from core.arrays import Floats, Ints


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
    buckets = lines[:, first:end].reshape(len(lines), -1, size)
    peaks = np.array([buckets.argmin(axis=2), buckets.argmax(axis=2)])
    rest = lines[:, end - 1 : last + 1]
    rest_peaks = end - 1 + np.array([rest.argmin(axis=1), rest.argmax(axis=1)]).T
    ends = np.full((len(lines), 2), (first, last))
    return np.sort(np.hstack([*(peaks + np.arange(first, end, size)), rest_peaks, ends]))
