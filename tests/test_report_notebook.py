import pytest
from browser import browser, page  # noqa: F401
from conftest import ESSAY, PROMPT
from records import MARKUP

from spacy_essay import EssayError, analyze, render
from spacy_essay.report.palette import PALETTE


def test_a_doc_is_shown_without_touching_the_notebook_around_it(nlp, page):  # noqa: F811
    (doc,) = analyze(f"{ESSAY} {MARKUP}", f"{PROMPT} {MARKUP}", nlp=nlp)
    around = "<div id=around><p class='text box soft MC'><mark>The notebook's own.</mark></p><ul><li>A</li></ul></div>"
    styles = "all => all.map(one => [...one.computedStyleMap()].join())"
    page.set_content(around)
    before = page.locator("html, body, #around *").evaluate_all(styles)
    page.set_content(around + render(doc)._repr_html_())
    assert page.locator("html, body, #around *").evaluate_all(styles) == before
    assert (page.evaluate("window.ran"), page.locator("script, img").count()) == (None, 0)
    assert page.locator(".legend dt").all_text_contents() == [PALETTE[x].name for x in PALETTE if x in doc._.discourse]
    page.locator(".text b").evaluate_all("all => all.forEach(one => one.remove())")
    assert "".join(page.locator(".spacy-essay .text").all_text_contents()) == doc.text


def test_a_doc_without_a_prompt_or_without_words(nlp):
    assert "No prompt" in str(render(nlp(ESSAY)))
    assert "<dt>Words</dt><dd>0</dd>" in str(render(nlp("")))


def test_only_an_analysed_doc_is_shown(nlp):
    for wrong in (ESSAY, nlp.make_doc(ESSAY), [nlp(ESSAY)]):
        with pytest.raises(EssayError, match="analysed Doc"):
            render(wrong)
