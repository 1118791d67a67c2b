import zlib

import docx
import pypdfium2
import pytest
from conftest import ESSAY
from hypothesis import given
from hypothesis import strategies as st
from office import LIBREOFFICE, STYLES, convert, word_document, word_xml
from samples import TEXT, read, read_all, saved, zipped

from spacy_essay import EssayError
from spacy_essay.files.documents import read_prompt
from spacy_essay.files.essay import Essay
from spacy_essay.files.readers import pdf as pdf_reader
from spacy_essay.files.readers.html import html_text

needs_libreoffice = pytest.mark.skipif(not LIBREOFFICE, reason="needs LibreOffice")


def pdf(*pages, packed=False):
    """A PDF with the given content streams, in which /F is a font and /I a picture."""
    font, picture = b"/Subtype/Type1/BaseFont/Courier", b"/Subtype/Image/Width 1/Height 1/BitsPerComponent 8"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * at) for at in range(len(pages)))
    parts = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    parts.append(b"<<%s/ColorSpace/DeviceGray/Length 1>>stream\nx\nendstream" % picture)
    for page in pages:
        resources = b"/Resources<</Font<</F<</Type/Font%s>>>>/XObject<</I 3 0 R>>>>" % font
        parts.append(b"<</Type/Page/MediaBox[0 0 612 792]%s/Contents %d 0 R>>" % (resources, len(parts) + 2))
        parts.append(b"<<%s/Length %d>>stream\n%s\nendstream" % (b"/Filter/FlateDecode" * packed, len(page), page))
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(parts, start=1))
    return b"%PDF-1.4\n" + body + b"trailer <</Root 1 0 R>>\n%%EOF"


def printed(*lines):
    return b"BT /F 12 Tf 14 TL 72 650 Td " + b" ".join(b"(%s) '" % line.encode() for line in lines) + b" ET"


SCAN = b"q 612 0 0 792 0 0 cm /I Do Q "


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_as_windows_saves_it(tmp_path, encoding, newline):
    assert read(tmp_path, "ana.TXT", TEXT.replace("\n", newline).encode(encoding)) == [Essay("ana", TEXT)]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "---\ntitle: A\n---\n# Zoos\nThey are *very* [cruel](http://x).\nThey are **big**.\n\n\tSo 2 < 3 <b>.\n\n"
            "- One ~~two~~\n- Three\n\n![](data:image/png;base64,AAAA)",
            "Zoos\n\nThey are very cruel. They are big.\n\nSo 2 < 3 <b>.\n\nOne two\n\nThree",
        ),
        (ESSAY, ESSAY),
        (ESSAY.replace("\n\n", "\n"),) * 2,
    ],
    ids=["marks", "blank lines", "single breaks"],
)
def test_markdown_loses_its_marks_and_keeps_its_paragraphs(tmp_path, source, text):
    assert read(tmp_path, "a.md", source)[0].text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<title>T</title><style>p{}</style><h1>A</h1><p>One\ntw<i>o</i>.<p>B<script>x</script>", "A\n\nOne two.\n\nB"),
        ("<div>One.</div><div>Two.<br>\nThree.</div><!-- no --><p hidden>No.</p>", "One.\n\nTwo.\nThree."),
        ("<p>It <del>were</del><ins>was</ins> &lt;b&gt;&nbsp;&pound;5.</p>", "It was <b> £5."),
        ("<ul><li>A</li><li>B</li></ul><table><tr><td>C</td><td>D</td></tr></table>", "A\n\nB\n\nC\n\nD"),
        ("<html><body>One.\n\nTwo.</body></html>", "One.\n\nTwo."),
        ('<p>A</p><div style="white-space: pre-wrap">B\nC</div>', "A\n\nB\nC"),
        ('<meta charset="windows-1252"><p>Muñoz', "Muñoz"),
        ("<div>" * 400 + "Deep." + "</div>" * 400 + "Out.", "Deep.\n\nOut."),
        (f'<p>A<img src="data:image/png;base64,{"A" * 11_000_000}">B</p>', "AB"),
        ("", ""),
    ],
    ids=range(10),
)
def test_html_reads_as_a_browser_shows_it(tmp_path, markup, text):
    assert read(tmp_path, "a.html", markup)[0].text == text


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<br>", "</html>", "<b", ">", "<!--", "<svg>", "&#0;", "a", " ", "\n"]))
)
def test_any_html_gives_tidy_text(pieces):
    text = html_text("".join(pieces))
    assert text == text.strip()
    assert "\n\n\n" not in text


def test_word_reads_with_its_changes_accepted(tmp_path):
    def run(text, properties=""):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    document = word_document(["Title", ""])
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Box.')}</w:p></w:txbxContent></w:pict></w:r>"
    for markup in (
        f"<w:p>{run('Zoos are ')}<w:del><w:r><w:delText>bad</w:delText></w:r></w:del><w:ins>{run('good')}</w:ins>"
        f"{run('?', '<w:vanish/>')}{run('.')}<w:moveFrom>{run('Moved.')}</w:moveFrom></w:p>",
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:moveTo>{run('Moved ')}</w:moveTo></w:p>",
        f"<w:p><w:hyperlink>{run('he')}</w:hyperlink>{box}{run('re.')}<w:r><w:br/></w:r>{run('Next.')}</w:p>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:p>{run('Click')}</w:p></w:sdtContent></w:sdt>",
        f"<w:sdt><w:sdtContent><w:p>{run('Typed.')}</w:p></w:sdtContent></w:sdt>",
    ):
        document.element.body.sectPr.addprevious(word_xml(markup))
    document.add_table(1, 1).cell(0, 0).text = "Cell."
    (essay,) = read(tmp_path, "a.docx", saved(document))
    assert essay.text == "Title\n\nZoos are good.\n\nMoved here.\nNext.\n\nBox.\n\nTyped.\n\nCell."


@needs_libreoffice
def test_paragraphs_survive_real_pdfs(tmp_path, starter):
    paragraphs = ["Why Zoos Matter", *(part for record in starter[-4:-1] for part in record["text"].split("\n\n"))]
    paragraphs = [" ".join(paragraph.split()) for paragraph in paragraphs]
    for style in STYLES:
        word_document(paragraphs, style).save(tmp_path / f"{style}.docx")
    convert(sorted(tmp_path.glob("*.docx")), "pdf")
    assert all(len(pypdfium2.PdfDocument(file)) > 1 for file in tmp_path.glob("*.pdf"))
    for essay in read_all(tmp_path):
        assert essay.text.split("\n\n") == paragraphs, essay.id


@needs_libreoffice
def test_word_and_html_as_libreoffice_saves_them(tmp_path):
    word_document(f"{ESSAY}\n\n{TEXT}".split("\n\n")).save(tmp_path / "a.docx")
    convert([tmp_path / "a.docx"], "html")
    assert [essay.text for essay in read_all(tmp_path)] == [f"{ESSAY}\n\n{TEXT}"] * 2


def test_a_pdf_is_unwrapped_across_pages_and_hyphens(tmp_path):
    first = printed(
        "Some animals are kept in well-", "known zoos, and these zoos do", "good.", "Few people who go there for a"
    )
    second = printed("day ever ask how the ani-", "mals came to be so tho-", "roughly bored by animals.")
    assert [read(tmp_path, "a.pdf", pdf(page))[0].text for page in (first, second)] == [
        "Some animals are kept in well-known zoos, and these zoos do good.\n\nFew people who go there for a",
        "day ever ask how the animals came to be so thoroughly bored by animals.",
    ]
    number = b" BT /F 12 Tf 300 40 Td (- 1 -) Tj ET"
    assert "there for a day." in read(tmp_path, "a.pdf", pdf(first + number, printed("day.")))[0].text


def test_a_typed_pdf_may_have_a_picture_for_a_cover(tmp_path):
    typed = printed(*["and so on and so on and so on and so"] * 9)
    assert read(tmp_path, "a.pdf", pdf(SCAN, typed, SCAN + typed))[0].error is None


def test_a_pdf_that_takes_too_long_is_stopped_and_the_next_is_read(tmp_path, monkeypatch):
    (tmp_path / "b.pdf").write_bytes(pdf(printed("Fine.")))
    (tmp_path / "a.pdf").write_bytes(pdf(zlib.compress(b"q Q " * 20_000_000, 1), packed=True))
    with monkeypatch.context() as patch:
        patch.setattr(pdf_reader, "MAX_PDF_SECONDS", 0.1)
        assert "more than the limit of 10 seconds" in read_all(tmp_path / "a.pdf")[0].error
    assert read_all(tmp_path / "b.pdf") == [Essay("b", "Fine.")]


def picture_in_word():
    document = docx.Document()
    document.add_paragraph().add_run()._r.append(word_xml("<w:drawing/>"))
    return saved(document)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.pdf", lambda: pdf(SCAN, SCAN), "scanned"),
        ("a.pdf", lambda: pdf(SCAN + printed("Scanned with an app")), "scanned"),
        ("a.pdf", lambda: pdf(b""), "blank"),
        ("a.pdf", lambda: pdf(printed("A."))[:60], "corrupt"),
        ("a.pdf", lambda: pdf(*[b""] * 201), "200 pages"),
        ("a.pdf", lambda: pdf(*[printed(*[f"{at} word" * 10 for at in range(40)])] * 70), "100,000"),
        ("a.pdf", lambda: b"", "empty"),
        ("a.docx", lambda: saved(word_document(["A."]))[:-200], "corrupt"),
        ("a.docx", lambda: zipped({"a.txt": "A."}), "not a Word document"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.docx", lambda: zipped({"word/document.xml": " " * 20_000_000}), "zip bomb"),
        ("a.docx", lambda: saved(word_document(["word " * 30_000])), "149,999 characters; the limit is 100,000"),
        ("a.docx", picture_in_word, "pictures but no text"),
        ("a.txt", lambda: b"PK\x03\x04\0\0\x01", "not text"),
        ("a.txt", lambda: b"a" * 30_100_000, "30.1 MB; the limit is 30 MB"),
        ("a.md", lambda: "*a " * 100_000, "100,000"),
        ("a.html", lambda: "<b>" * 500_001, "tags"),
        ("a.html", lambda: "<p>" + "word " * 200_000, "longer than the limit"),
        ("a.doc", lambda: "x", "Save it as .docx"),
        ("a.jpg", lambda: "x", "picture"),
    ],
)
def test_trouble_is_named(tmp_path, name, make, message):
    (essay,) = read(tmp_path, name, make())
    assert essay.id == name
    assert message in essay.error


def test_a_prompt_comes_from_any_document(tmp_path):
    files = {"a.txt": "Why?\r\n".encode("utf-16"), "a.md": b"# Why?", "a.html": b"<p>Why?"}
    for name, content in (files | {"a.docx": saved(word_document(["Why?"])), "a.pdf": pdf(printed("Why?"))}).items():
        (tmp_path / name).write_bytes(content)
        assert read_prompt(tmp_path / name) == "Why?"
    for name, content, message in (
        ("b.txt", " ", "empty"),
        ("b.csv", "a", "from .txt"),
        ("b.md", "a" * 20_001, "limit"),
    ):
        (tmp_path / name).write_text(content)
        with pytest.raises(EssayError, match=f"{name}: .*{message}"):
            read_prompt(tmp_path / name)
