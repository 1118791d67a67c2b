"""Each formula against a case worked out on paper, and against scikit-learn where it has one."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, cohen_kappa_score

from spacy_essay import EssayError
from spacy_essay.evaluation import metrics
from spacy_essay.evaluation.bootstrap import bootstrap
from spacy_essay.evaluation.columns import group_by
from spacy_essay.evaluation.folds import assign_folds
from spacy_essay.evaluation.planting import plant_essays
from spacy_essay.evaluation.tables import Table


def test_detection():
    # Of 4 strangers 3 are flagged, and of 6 honest essays 2.
    gold, found = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
    assert metrics.detection_figures(gold, found) == pytest.approx(
        {"precision": 3 / 5, "recall": 3 / 4, "f1": 2 / 3, "false_positive_rate": 1 / 3, "false_negative_rate": 1 / 4}
    )
    assert list(metrics.detection_figures([0, 0], [1, 0]).values()) == [None, None, None, 0.5, None]
    assert list(metrics.detection_figures([1, 0], [0, 0]).values()) == [None, 0, 0, 0, 1]


def test_scores():
    # The errors are 0.5, 0, -1 and 0. Gold has variance 1.25; the sums of products about the means are 3.75, 5, 3.6875.
    # Rounded, the predictions are 2, 2, 2, 4: kappa's observed squared distance is 2/4, and that by chance 32/16.
    figures = metrics.score_figures(np.array([1, 2, 3, 4.0]), np.array([1.5, 2, 2, 4]), 0.5, 1)
    expected = {"mse": 0.3125, "r2": 0.75, "within": 0.75, "r": 3.75 / (5 * 3.6875) ** 0.5, "qwk": 0.75}
    assert figures == pytest.approx(expected)
    assert metrics.score_figures(np.array([0.8]), np.array([0.7]), 0.1, 0.1)["within"] == 1
    flat = metrics.score_figures(np.ones(3), np.ones(3), 0.5, 1)
    assert (flat["r2"], flat["r"], flat["qwk"]) == (None, None, None)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2).filter(lambda p: len({*sum(p, ())}) > 1))
def test_kappa_is_cohens(pairs):
    first, second = np.array(pairs).T
    expected = cohen_kappa_score(first, second, labels=range(7), weights="quadratic")
    assert metrics.quadratic_kappa(first / 2, second / 2, 0.5) == pytest.approx(expected)


def test_the_curve_takes_tied_scores_together():
    precision, recall = metrics.precision_recall_curve(np.array([1, 0, 1, 1], bool), np.array([0.9, 0.5, 0.5, 0.1]))
    assert (precision.tolist(), recall.tolist()) == ([1, 2 / 3, 3 / 4], [1 / 3, 2 / 3, 1])
    assert metrics.average_precision(precision, recall) == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5))))
def test_average_precision_is_scikit_learns(cases):
    gold, scores = np.array([(True, 3), *cases]).T
    curve = metrics.precision_recall_curve(gold.astype(bool), scores)
    assert metrics.average_precision(*curve) == pytest.approx(average_precision_score(gold, scores))


def test_length_alone_is_fitted_on_logarithms():
    # Logarithms 0, 1, 2 against scores 0, 2, 1: the line is 0.5 + 0.5x.
    fitted = metrics.length_baseline(np.array([0, 2, 1.0]), np.exp([[0], [1], [2]]))
    assert fitted == pytest.approx([0.5, 1, 1.5])


def test_the_bootstrap_resamples_whole_essays():
    # 100 essays, half wholly right: the standard error is 0.05 however many sentences each has.
    right = np.repeat(np.arange(100) % 2, 20)

    def run(seed=0):
        return bootstrap(lambda rows: {"share": right[rows].mean()}, np.repeat(np.arange(100), 20), seed=seed)["share"]

    assert run() == pytest.approx({"value": 0.5, "low": 0.5 - 1.96 * 0.05, "high": 0.5 + 1.96 * 0.05}, abs=0.015)
    assert run() == run()


@pytest.mark.parametrize("values", [np.ones(30), np.arange(4.0)])
def test_no_interval_claims_more_than_the_cases_show(values):
    found = bootstrap(lambda rows: {"mean": values[rows].mean()}, np.arange(len(values)), 50)["mean"]
    assert found == {"value": values.mean(), "low": None, "high": None}


def test_planting_draws_evenly_from_the_other_prompts():
    prompts = ["a"] * 36 + ["b"] * 90 + ["c"] * 9 + [""] * 5
    a, b, c = plant_essays(prompts, 0.1)
    assert (a.own, Counter(prompts[at] for at in a.planted)) == (list(range(36)), {"b": 2, "c": 2})
    assert (len(set(b.planted)), len(c.planted)) == (10, 1)
    assert plant_essays(prompts, 0.1) == [a, b, c] != plant_essays(prompts, 0.1, seed=1)
    assert [(len(own), len(planted)) for _, own, planted in plant_essays(prompts, 0.25, size=9)] == [(9, 3)] * 3
    assert [cohort.planted for cohort in plant_essays(["a", "a"], 0)] == [[]]
    with pytest.raises(EssayError, match="two prompts"):
        plant_essays(["a", "a", ""])


def test_folds_keep_prompts_and_copies_together(starter):
    records = [*starter, starter[0] | {"text": starter[0]["text"] + "\n"}]
    by_prompt = assign_folds(records, 3, "prompt", 0)
    assert len({(record["prompt"], fold) for record, fold in zip(records, by_prompt, strict=True)}) == 6
    assert sorted(Counter(by_prompt).values()) == [20, 20, 21]
    by_essay = assign_folds(records, None, "essay", 0)
    assert (by_essay[0], sorted(Counter(by_essay).values())) == (by_essay[-1], [12, 12, 12, 12, 13])
    with pytest.raises(EssayError, match="7 folds by prompt"):
        assign_folds(records, 7, "prompt", 0)


def test_columns_are_ordered_and_many_numbers_are_cut_at_quartiles():
    def grouped(values):
        return group_by([{"prompt": None, "meta": {"x": value}} for value in values], "x")

    assert list(grouped(["10", 9, None, "10"]).items()) == [("9", [1]), ("10", [0, 3]), ("(none)", [2])]
    assert list(grouped(["b", "A", True, [1]])) == ["[1]", "A", "b", "true"]
    assert {name: len(rows) for name, rows in grouped(range(1, 21)).items()} == dict.fromkeys(
        ["1 to 5", "6 to 10", "11 to 15", "16 to 20"], 5
    )


def test_a_table_keeps_users_text_as_text(capsys):
    table = Table("T", ["id", "F1"], [["[red]a|b\x1b[2J", {"value": 0.5, "low": -0.0001, "high": 0.75}], ["c", None]])
    assert table.markdown().splitlines()[2:] == [r"| [red]a\|b [2J | 0.500 (0.000 to 0.750) |", "| c | – |"]
    table.show()
    assert "[red]a|b [2J  0.500 (0.000 to 0.750)" in capsys.readouterr().out


def test_a_narrow_terminal_loses_no_figure(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    Table("T", list("abcdefgh"), [[{"value": n / 10, "low": 0, "high": 1} for n in range(8)]]).show()
    shown = capsys.readouterr().out
    assert [n for n in range(8) if f"0.{n}00" not in shown] == []
    assert "wider terminal" in shown
