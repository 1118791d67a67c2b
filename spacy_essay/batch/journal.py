"""What is known of each essay so far, in a database that outlives a killed run."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from srsly.msgpack import Packer, Unpacker

from .. import __version__
from ..corpus.record import Record
from ..errors import EssayError
from ..files.essay import Essay

# Kept, because srsly searches the entry points each time that it makes one.
_PACKER = Packer(use_bin_type=True)


class Entry(NamedTuple):
    """One essay's analysis, packed by the worker that made it."""

    predictions: str
    for_screening: bytes

    @classmethod
    def of(cls, predictions: Record, summary: Any = None, signature: bytes | None = None) -> "Entry":
        return cls(json.dumps(predictions), _PACKER.pack((summary, signature)))


class Journal:
    """Entries go by the essay, its prompt and the pipeline, so an edit to any of them is analysed afresh."""

    def __init__(self, database: sqlite3.Connection, pipeline: bytes) -> None:
        self.database, self.pipeline = database, pipeline
        self._unpacker = Unpacker(raw=False, use_list=False)
        # A commit then survives a killed process without waiting for the disk, and a power cut at worst loses it.
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("CREATE TABLE IF NOT EXISTS essays (key BLOB UNIQUE, for_screening BLOB, predictions TEXT)")

    def key(self, essay: Essay) -> bytes:
        content = json.dumps([essay.text, essay.prompt, essay.error]).encode()
        return hashlib.sha256(self.pipeline + content).digest()[:16]

    def __contains__(self, key: bytes) -> bool:
        return self._value("1", key) is not None

    def add(self, entries: Iterable[tuple[bytes, Entry]]) -> None:
        with self.database:
            rows = [(key, entry.for_screening, entry.predictions) for key, entry in entries]
            self.database.executemany("INSERT OR REPLACE INTO essays VALUES (?, ?, ?)", rows)

    def predictions(self, key: bytes) -> Record:
        return dict(json.loads(self._value("predictions", key)))

    def for_screening(self, key: bytes) -> tuple[Any, bytes | None]:
        """The essay's relevance summary and wording signature."""
        self._unpacker.feed(self._value("for_screening", key))
        return tuple(self._unpacker.unpack())

    def _value(self, column: str, key: bytes) -> Any:
        row = self.database.execute(f"SELECT {column} FROM essays WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None


@contextmanager
def open_journal(nlp: Language, beside: Path | None) -> Iterator[Journal]:
    """A hidden file beside an output, which is removed if the block ends well; with no output, a temporary one."""
    path = beside.with_name(f".{beside.name}.resume") if beside else None
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    try:
        with closing(sqlite3.connect(path or "")) as database:
            yield Journal(database, _fingerprint(nlp) if path else b"")
    except sqlite3.Error as error:
        raise EssayError(
            f"Cannot keep the run's progress in {path or 'a temporary file'}: {error}. "
            "Make sure that the disk has room and that no other run writes there, or delete the file."
        ) from error
    if path:
        path.unlink(missing_ok=True)


def _fingerprint(nlp: Language) -> bytes:
    digest = hashlib.sha256(f"{__version__} {nlp.config.to_str()}".encode())
    for _, pipe in nlp.pipeline:
        # The command line sets this one without going through the config.
        digest.update(json.dumps(getattr(pipe, "expected", None)).encode())
        if hasattr(pipe, "to_bytes"):
            digest.update(pipe.to_bytes(exclude=["vocab"]))
    return digest.digest()
