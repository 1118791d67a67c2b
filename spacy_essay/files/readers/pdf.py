"""The text of a PDF, or the reason why it has none."""

import atexit
import json
import sys
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path
from shutil import copyfileobj
from subprocess import DEVNULL, PIPE, Popen
from threading import Timer
from typing import IO, Any

from ...errors import EssayError
from ...limits import MAX_CHARACTERS
from .guards import MAX_DOCUMENT_BYTES, MAX_PDF_MEMORY, MAX_PDF_PAGES, MAX_PDF_SECONDS, MB, check_size, size_of
from .pdf_layout import Line, Page, reflow

_TROUBLES = {
    "corrupt": "The file is corrupt, or is not a PDF. Export it again.",
    "password": "The PDF has a password. Save it again without one.",
    "pages": f"The PDF has more than the limit of {MAX_PDF_PAGES} pages.",
    "length": f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.",
    "stopped": f"The PDF is corrupt, or needs more than the limit of {MAX_PDF_SECONDS} seconds "
    f"and {MAX_PDF_MEMORY // MB} MB to read.",
}
# A scanner's stamp, or a name typed above a photograph, is shorter than this.
_CAPTION = 150


def read_pdf(file: IO[bytes]) -> str:
    check_size(size_of(file), MAX_DOCUMENT_BYTES)
    answer = _ask_worker(file)
    if "trouble" in answer:
        raise EssayError(_TROUBLES[answer["trouble"]])
    pages = [Page(**page | {"lines": [Line(**line) for line in page["lines"]]}) for page in answer["pages"]]
    scanned = [page.pictured > 0.3 and sum(len(line.text) for line in page.lines) < _CAPTION for page in pages]
    text = reflow(pages)
    if not text or 2 * sum(scanned) >= len(pages):
        raise EssayError(
            "The PDF is scanned or blank: its pages hold no text to read. Ask for the typed file, or run OCR on it."
        )
    if sum(unicodedata.category(c) in ("Cc", "Co", "Cn") or c == "\ufffd" for c in text if c != "\n") > len(text) / 10:
        raise EssayError("The PDF's fonts do not say which letters they draw. Ask for the file that it was made from.")
    return text


def _ask_worker(file: IO[bytes]) -> dict[str, Any]:
    worker = _worker()
    assert worker.stdin and worker.stdout
    timer, answer = Timer(MAX_PDF_SECONDS, worker.kill), b""
    timer.start()
    try:
        with suppress(OSError):
            worker.stdin.write(size_of(file).to_bytes(8))
            copyfileobj(file, worker.stdin)
            worker.stdin.flush()
            answer = worker.stdout.readline()
    finally:
        timer.cancel()
        timer.join()
        if not answer.endswith(b"\n"):
            _stop(worker)
            _worker.cache_clear()
    return json.loads(answer) if answer.endswith(b"\n") else {"trouble": "stopped"}


@cache
def _worker() -> Popen[bytes]:
    # Line ends and page numbers count as characters there, so the exact limit is applied later.
    limits = map(str, (MAX_PDF_PAGES, MAX_CHARACTERS * 3 // 2, MAX_PDF_MEMORY))
    script = Path(__file__).with_name("pdf_worker.py")
    worker = Popen([sys.executable, "-P", script, *limits], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    atexit.register(_stop, worker)
    return worker


def _stop(worker: Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()
