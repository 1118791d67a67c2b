"""Records with chosen findings, for testing what is written from them."""

from spacy_essay.feedback.codes import message

PROMPT = "Are zoos good for animals?"
TEXT = "Zoos should stay open.\n\nThey save rare birds. The condor was bred in one.\n\nThey teach children."
REASON = (TEXT.index("They teach"), len(TEXT))
MARKUP = (
    "\"'></title></style></script><script>window.ran = 1</script><img src=x.png onerror='window.ran = 1'>"
    "{{ 7 * 7 }} &amp; <!--"
)


def record(id, *feedback, **changes):
    bounds = [(0, 22), (24, 45), (46, 73), REASON]
    return {
        "format": 1,
        "model": "test-1",
        "id": id,
        "author": None,
        "prompt": PROMPT,
        "text": TEXT,
        "meta": {},
        "relevance": 0.93,
        "off_topic": False,
        "cohort_size": 28,
        "prompt_doubtful": False,
        "topic_words": [["condor", 0.6], ["aviary", 0.4]],
        "structure_score": 0.71,
        "structure_missing": [],
        "sentences": [
            {"start": start, "end": end, "label": label, "confidence": confidence}
            for (start, end), label, confidence in zip(
                bounds, ["MC", "RS", "ED", "RS"], [0.9, 0.9, 0.4, 0.9], strict=True
            )
        ],
        "paragraphs": [
            {"start": 0, "end": 22, "role": "introduction", "score": 0.41},
            {"start": 24, "end": 73, "role": "argumentation", "score": 0.82},
            {"start": REASON[0], "end": REASON[1], "role": "argumentation", "score": 0.23},
        ],
        "feedback": [message(note) if isinstance(note, str) else note for note in feedback],
    } | changes


def failed(id, error="The file is damaged."):
    return {
        "format": 1,
        "model": "test-1",
        "id": id,
        "author": None,
        "prompt": None,
        "text": "",
        "meta": {},
        "error": error,
    }


def with_text_everywhere(text):
    """Two records with `text` in each place where a user's words can be."""
    notes = [message("near-duplicate") | {"other": text}, message("reason-without-evidence", 0, len(text))]
    essay = record(text, *notes, author=text, prompt=text, text=f"{text} End.", meta={text: text}, model=text)
    essay |= {
        "topic_words": [[text, 1]],
        "paragraphs": [],
        "sentences": [{"start": 0, "end": len(text), "label": "RS"}],
    }
    return [essay, failed(text, text)]
