"""The essays of a run, kept on disk so that they can be gone through more than once."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from ..files.essay import Essay


class Pile:
    def __init__(self, essays: Iterable[Essay], file: IO[str]) -> None:
        self.file = file
        self.lengths: list[int] = []
        self.meta_names: dict[str, None] = {}
        for essay in essays:
            print(json.dumps(vars(essay)), file=file)
            self.lengths.append(len(essay.text))
            self.meta_names.update(dict.fromkeys(essay.meta))
        # A forked worker must not inherit text that is still to be written.
        file.flush()

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Essay]:
        """One pass at a time."""
        self.file.seek(0)
        return (Essay(**json.loads(line)) for line in self.file)


@contextmanager
def piled(essays: Iterable[Essay]) -> Iterator[Pile]:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        yield Pile(essays, file)
