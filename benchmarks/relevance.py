"""Off-topic detection on essays swapped between prompts, beside tf-idf likeness to the prompt."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from figures import f1, interval, row, share
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.language import Language
from spacy.tokens import Doc
from structure import LENGTHS

import spacy_essay
from spacy_essay.corpus.persuade import PersuadeEssay
from spacy_essay.evaluation.metrics import calibration_error
from spacy_essay.extensions import PARAGRAPHS

Groups = dict[str, list[Doc]]
CLASS_SIZE = 27
# ELLIPSE files under each of these about one essay in five that answers another question.
MIXED_TITLES = ("Career commitment", "Trying something beyond what you have mastered")


def report(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc], learners: list[dict[str, str]]) -> None:
    pupils: Groups = defaultdict(list)
    for essay, doc in zip(essays, docs, strict=True):
        pupils[essay.prompt].append(doc)
    titles: Groups = defaultdict(list)
    for learner in learners:
        titles[learner["prompt"]].append(nlp(learner["full_text"]))
    unmixed = {title: group for title, group in titles.items() if title not in MIXED_TITLES}
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(
        [d.text for g in (pupils | titles).values() for d in g]
    )

    for name, groups, size, strangers, in_cohort in (
        ("Course, 10% strangers", pupils, 90, 1 / 9, True),
        ("Class, 40% strangers", pupils, CLASS_SIZE, 2 / 3, True),
        ("Learners' class, a bare title, 10% strangers", titles, CLASS_SIZE, 1 / 9, True),
        ("The same without the two mixed titles", unmixed, CLASS_SIZE, 1 / 9, True),
        ("One essay alone, 10% strangers", pupils, 90, 1 / 9, False),
        ("One learner's essay alone, a bare title, 10% strangers", titles, CLASS_SIZE, 1 / 9, False),
        ("The same without the two mixed titles", unmixed, CLASS_SIZE, 1 / 9, False),
    ):
        rows = []
        for prompt, own, others in _cohorts(groups, size, strangers):
            likeness = (tfidf.transform([doc.text for doc in own + others]) @ tfidf.transform([prompt]).T).toarray()[
                :, 0
            ]
            verdicts = _judged(nlp, prompt, own + others, in_cohort)
            rows += [[(at >= len(own), *verdict, likeness[at])] for at, verdict in enumerate(verdicts)]
        table = np.concatenate(rows)
        row(
            name,
            interval(lambda t: f1(t[:, 0] > 0, t[:, 1] > 0), rows),
            float(table[table[:, 0] > 0, 1].mean()),
            float(table[table[:, 0] == 0, 1].mean()),
            calibration_error(1 - table[:, 2], table[:, 0]),
            # The baseline gets the best threshold there is, which only the answers reveal.
            max(f1(table[:, 0] > 0, table[:, 3] <= cut) for cut in table[:, 3]),
        )

    for name, groups in (("PERSUADE", pupils), ("ELLIPSE", titles)):
        _false_alarms(nlp, name, groups)
        classes = [
            (wrong, own) for prompt, own, _ in _cohorts(groups, CLASS_SIZE, 0) for wrong in groups if wrong != prompt
        ]
        flagged = [np.mean(_judged(nlp, wrong, own, True), axis=0)[0] for wrong, own in classes[::3]]
        row(f"{name}: a class under the wrong prompt, recall", share(flagged))
    _false_alarms(nlp, "ELLIPSE without the two mixed titles", unmixed)
    _short_answers(nlp, pupils)
    _drift(nlp, pupils)


def _cohorts(groups: Groups, size: int, strangers: float) -> Iterator[tuple[str, list[Doc], list[Doc]]]:
    rng = random.Random(0)
    for prompt, docs in groups.items():
        pool = [doc for other, group in groups.items() if other != prompt for doc in group]
        for start in range(0, max(1, len(docs) - size // 2), size):
            own = docs[start : start + size]
            yield prompt, own, rng.sample(pool, round(strangers * len(own)))


def _judged(nlp: Language, prompt: str, docs: list[Doc], in_cohort: bool) -> list[tuple[bool, float]]:
    for doc in docs:
        doc._.prompt = prompt
    for cohort in [docs] if in_cohort else [[doc] for doc in docs]:
        spacy_essay.screen(nlp, cohort)
    return [(doc._.off_topic, doc._.relevance) for doc in docs]


def _false_alarms(nlp: Language, name: str, groups: Groups) -> None:
    found: list[tuple[Any, ...]] = []
    for prompt, own, _ in _cohorts(groups, CLASS_SIZE, 0):
        _judged(nlp, prompt, own, True)
        found += [(len(doc.text.split()), doc._.off_topic, bool(doc._.drifting_paragraphs)) for doc in own]
    for length, words in {"all": range(10**6), **LENGTHS}.items():
        flags = [flag for count, flag, _ in found if count in words]
        row(f"{name}: false alarms in classes with no stranger, {length}", len(flags), share(flags))
    row(f"{name}: essays with a paragraph marked as drifting", share([drifts for *_, drifts in found]))


def _short_answers(nlp: Language, pupils: Groups) -> None:
    for words in (15, 50):
        flags = []
        for prompt, own, _ in _cohorts(pupils, CLASS_SIZE, 0):
            cut = [nlp(" ".join(doc.text.split()[:words])) for doc in own[::4]]
            flags += [flag for flag, _ in _judged(nlp, prompt, cut + own[1::4] + own[2::4], True)[: len(cut)]]
        row(f"PERSUADE: false alarms on an essay's first {words} words", len(flags), share(flags))


def _drift(nlp: Language, pupils: Groups) -> None:
    hits = []
    for prompt, own, others in _cohorts(pupils, 20, 1):
        for doc, donor in list(zip(own, others, strict=True))[::2]:
            foreign = max((span.text for span in donor.spans[PARAGRAPHS]), key=len)
            if len(doc.spans[PARAGRAPHS]) >= 3:
                drifter = spacy_essay.analyze(f"{doc.text}\n\n{foreign}", prompt, nlp=nlp)[0]
                hits.append(len(drifter.spans[PARAGRAPHS]) - 1 in drifter._.drifting_paragraphs)
    row("PERSUADE: a last paragraph from another prompt is marked", share(hits))
