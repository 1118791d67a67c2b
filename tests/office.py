"""Files made by real writers, for the readers' tests and benchmark."""

import shutil
import subprocess

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt

LIBREOFFICE = shutil.which("soffice")

# The ways in which writers set paragraphs apart. "bare" shows a break only by the short line before it.
STYLES = {
    "spaced": {"space_after": Pt(8), "line_spacing": 1.08},
    "indented": {"first_line_indent": Inches(0.5), "line_spacing": 2.0},
    "justified": {"space_after": Pt(6), "line_spacing": 1.5, "alignment": WD_ALIGN_PARAGRAPH.JUSTIFY},
    "blank-lines": {"line_spacing": 2.0},
    "bare": {"line_spacing": 1.5},
}


def word_document(paragraphs, style="spaced"):
    """A document with a running head and page numbers."""
    document = docx.Document()
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(12)
    for name, value in ({"space_after": 0} | STYLES[style]).items():
        setattr(normal.paragraph_format, name, value)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
        if style == "blank-lines":
            document.add_paragraph()
    section = document.sections[0]
    for part, words in ((section.header, "Lopez "), (section.footer, "Page ")):
        part.paragraphs[0].text = words
        part.paragraphs[0]._p.append(word_xml('<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    return document


def word_xml(markup):
    return parse_xml(f"<all {nsdecls('w', 'm')}>{markup}</all>")[0]


def convert(files, kind):
    """Have LibreOffice save each file again, beside the first."""
    folder = files[0].parent
    profile = f"-env:UserInstallation={(folder.parent / '.libreoffice').as_uri()}"
    command = [LIBREOFFICE, profile, "--headless", "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
