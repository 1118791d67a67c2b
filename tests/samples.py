"""What the readers' tests share."""

import csv
import io
import zipfile

import xlsxwriter

from spacy_essay.files.columns import Columns
from spacy_essay.files.reading import find_files, read_essays

TEXT = 'Muñoz paid £5; then, he said "no" – it’s true.\n\nThe end.'
LONG = " ".join(["Zoos keep rare animals alive, and they teach children to care."] * 5)


def read(folder, name, content, **columns):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_all(folder / name, **columns)


def read_all(*paths, **columns):
    return list(read_essays(find_files(paths), Columns(**columns)))


def table(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if title == "hidden":
                sheet.hide()
    return buffer.getvalue()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
