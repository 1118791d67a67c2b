"""Lay sentences out in rows of nearly equal length, so that the network reads almost no padding."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

ROW_PIECES = 64
_TAIL_PIECES = 12


class Packed(NamedTuple):
    pieces: Ints  # [row, column]
    positions: Ints  # [row, column]: from 1 in each sentence
    members: Floats  # [row, slot, column]: 1 where the column belongs to the slot's sentence
    order: Ints  # [sentence]: its index among all rows' slots


def pack(sentences: Sequence[Ints]) -> Packed:
    """Give each sentence, longest first, to the emptiest row. An overlong one loses its middle."""
    sentences = [
        s if len(s) <= ROW_PIECES else np.concatenate([s[: ROW_PIECES - _TAIL_PIECES], s[-_TAIL_PIECES:]])
        for s in sentences
    ]
    lengths = np.array([len(sentence) for sentence in sentences])
    row_count = max(1, int(lengths.sum()) // ROW_PIECES)
    loads = [(0, row, 0) for row in range(row_count)]
    places = np.empty((len(sentences), 3), dtype=np.int64)
    for index in np.argsort(-lengths, kind="stable").tolist():
        column, row, slot = places[index] = loads[0]
        heapq.heapreplace(loads, (column + len(sentences[index]), row, slot + 1))
    width, slots = max(loads)[0], int(places[:, 2].max()) + 1

    offsets = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    first_column, rows, piece_slots = np.repeat(places, lengths, axis=0).T
    columns = first_column + offsets
    pieces, positions = np.zeros((2, row_count, width), dtype=np.int64)
    members = np.zeros((row_count, slots, width), dtype=np.float32)
    pieces[rows, columns] = np.concatenate(sentences)
    positions[rows, columns] = offsets + 1
    members[rows, piece_slots, columns] = 1
    return Packed(pieces, positions, members, places[:, 1] * slots + places[:, 2])
