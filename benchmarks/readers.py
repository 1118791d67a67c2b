"""How well paragraphs survive a PDF, and what reading costs: python benchmarks/readers.py pdf|speed (Linux).

`pdf [CORPUS]` needs LibreOffice and Chromium, and takes essays from a corpus other than corpus/starter if one is named.
"""

import csv
import html
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path

from spacy_essay.corpus.record import Record, read_corpus
from spacy_essay.files.columns import Columns
from spacy_essay.files.reading import find_files, read_essays
from spacy_essay.segmentation.paragraphs import find_paragraphs

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))


def fidelity(folder: Path, corpus: Path) -> None:
    """Breaks as the segmenter finds them in each PDF, beside those in PDFium's plain text of it."""
    import pypdfium2
    from office import STYLES, convert, word_document

    records = random.Random(0).sample(list(read_corpus(corpus)), 40)
    essays = [[" ".join(r["text"][a:b].split()) for a, b in find_paragraphs(r["text"])] for r in records]
    for style in [*STYLES, "Chromium"]:
        (styled := folder / style).mkdir()
        if style in STYLES:
            for at, paragraphs in enumerate(essays):
                word_document(paragraphs, style).save(styled / f"{at:02}.docx")
            convert(sorted(styled.iterdir()), "pdf")
        else:
            for at, paragraphs in enumerate(essays[:15]):
                _print_page(paragraphs, styled / f"{at:02}.pdf")
        counts: Counter[str] = Counter()
        for paragraphs, pdf in zip(essays, sorted(styled.glob("*.pdf")), strict=False):
            (essay,) = read_essays(find_files([pdf]), Columns())
            plain = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
            clean = "\n\n".join(paragraphs)
            true, found = _breaks(clean), _breaks(essay.text)
            counts.update(essays=1, same=essay.text == clean, breaks=len(true), lost=len(true - found))
            counts.update(added=len(found - true), plain=len(_breaks(plain)) == len(true))
        print(
            f"{style}: {counts['same']} of {counts['essays']} essays identical; of {counts['breaks']} breaks "
            f"{counts['lost']} lost, {counts['added']} added; plain text has the right count in {counts['plain']}"
        )


def _breaks(text: str) -> set[int]:
    lengths = [len("".join(text[start:end].split())) for start, end in find_paragraphs(text)]
    return set(accumulate(lengths[:-1]))


def _print_page(paragraphs: list[str], pdf: Path) -> None:
    page = pdf.with_suffix(".html")
    page.write_text("<meta charset=utf-8>" + "".join(f"<p>{html.escape(p)}" for p in paragraphs), encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", f"--user-data-dir={pdf.parent}/profile"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    subprocess.run(["chromium", *flags, f"--print-to-pdf={pdf}", page], check=True, capture_output=True)


def speed(folder: Path) -> None:
    import xlsxwriter
    from office import convert, word_document

    records = list(read_corpus(ROOT / "corpus/prompts"))

    def rows(count: int) -> Iterator[Record]:
        for at, record in enumerate(islice(cycle(records), count)):
            text = f"{at} " + (record["text"] + "\n\n") * 9
            yield {"id": str(at), "name": f"Pupil {at}", "prompt": record["prompt"], "text": text[:2400]}

    for count in (10_000, 100_000):
        with (folder / "essays.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, next(rows(1)))
            writer.writeheader()
            writer.writerows(rows(count))
        _time(folder / "essays.csv")
        with (folder / "essays.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows(count))
        _time(folder / "essays.jsonl")
    with xlsxwriter.Workbook(folder / "essays.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, next(rows(1)))
        for at, row in enumerate(rows(50_000), start=1):
            sheet.write_row(at, 0, row.values())
    _time(folder / "essays.xlsx")
    word_document(next(rows(1))["text"].split("\n\n"), "spaced").save(folder / "essay.docx")
    convert([folder / "essay.docx"], "pdf")
    for ending in ("docx", "pdf"):
        with zipfile.ZipFile(folder / f"{ending}.zip", "w") as archive:
            for at in range(300):
                archive.write(folder / f"essay.{ending}", f"{at}.{ending}")
        _time(folder / f"{ending}.zip")


def _time(path: Path) -> None:
    subprocess.run([sys.executable, __file__, "read", path], check=True)


def read(path: Path) -> None:
    count = sum(not essay.error for essay in read_essays(find_files([path]), Columns()))
    seconds, peak = time.process_time(), 0
    for process in [os.getpid(), *Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]:
        peak += int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0])
        if process != os.getpid():
            seconds += sum(map(int, Path(f"/proc/{process}/stat").read_text().split()[13:15])) / 100
    size = path.stat().st_size / 1e6
    print(f"{path.name}: {count:,} essays, {size:.0f} MB, {seconds:.1f} processor-seconds, peak {peak / 1000:.0f} MB")


if __name__ == "__main__":
    job, *paths = sys.argv[1], *map(Path, sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch:
        if job == "pdf":
            fidelity(Path(scratch), paths[0] if paths else ROOT / "corpus/starter")
        elif job == "speed":
            speed(Path(scratch))
        else:
            read(*paths)
