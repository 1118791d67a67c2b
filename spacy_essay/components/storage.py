"""Saving and loading, the same for every component: a few named files, none of which holds code."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.util import get_package_path, is_package

from ..corpus.record import FORMAT, check_format
from ..errors import EssayError

SHIPPED = "spacy_essay"
SHIPPED_PATH = Path(__file__).parents[1] / "model"


class Stored:
    """Mixin for a pipe that keeps its JSON settings in `cfg` and its weights in named files."""

    factory: str
    cfg: dict[str, Any]

    def _files(self) -> dict[str, bytes]:
        return {}

    def _load_files(self, files: dict[str, bytes]) -> None:
        pass

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._dump()))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(srsly.msgpack_loads(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._dump().items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if not Path(path, "cfg").is_file():
            raise EssayError(f"There is no saved {self.factory} at {path}.")
        return self._restore({file.name: file.read_bytes() for file in Path(path).iterdir() if file.is_file()})

    def start_from(self, pipeline: str) -> None:
        """Take the weights of this component in another pipeline: a package's name or a folder."""
        path = SHIPPED_PATH if pipeline == SHIPPED else Path(pipeline)
        if pipeline != SHIPPED and is_package(pipeline):
            path = next(get_package_path(pipeline).glob("*/config.cfg"), path / "config.cfg").parent
        self.from_disk(path / self.factory)

    def _dump(self) -> dict[str, bytes]:
        return {"cfg": srsly.json_dumps(self.cfg | {"format": FORMAT}, indent=2).encode()} | self._files()

    def _restore(self, files: dict[str, bytes]) -> Self:
        cfg = srsly.json_loads(files.pop("cfg"))
        check_format(cfg.pop("format", None), f"The saved {self.factory}")
        self.cfg.update(cfg)
        self._load_files(files)
        return self
