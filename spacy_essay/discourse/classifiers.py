"""The paper's three classifiers. scikit-learn's are kept as arrays and run from them, since it saves only by pickle."""

from itertools import combinations
from typing import Any

import numpy as np
from spacy.util import registry

from ..arrays import Floats, Ints, dump_arrays, load_arrays
from ..errors import EssayError
from ..libraries import library

Grid = dict[str, list[Any]]
# How fast the odds of one class against another grow with their margin.
_MARGIN_SLOPE = 2


class _Arrays:
    arrays: dict[str, Any]

    def to_bytes(self) -> bytes:
        return dump_arrays(**self.arrays)

    def from_bytes(self, data: bytes) -> None:
        self.arrays = load_arrays(data)


@registry.misc("spacy_essay.RandomForest.v1")
class RandomForest(_Arrays):
    def __init__(self, grid: Grid | None = None, seed: int = 0) -> None:
        self.grid = {"max_features": ["sqrt", 0.25], "min_samples_leaf": [2, 5]} if grid is None else grid
        self.seed = seed

    def fit(self, rows: Floats, classes: Ints, settings: dict[str, Any]) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(**{"random_state": self.seed} | settings).fit(rows, classes)
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = np.vstack(
            [np.column_stack([t.children_left, t.children_right]) + root for t, root in zip(trees, roots, strict=True)]
        )
        leaves = np.concatenate([tree.children_left < 0 for tree in trees])
        # A leaf leads to itself, so that every row can take the same number of steps.
        children[leaves] = np.flatnonzero(leaves)[:, None]
        self.arrays = {
            "roots": roots,
            "depth": max(tree.max_depth for tree in trees),
            "children": children.astype(np.int32),
            "features": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            "thresholds": np.concatenate([tree.threshold for tree in trees]),
            "leaf_of": (np.cumsum(leaves) - 1).astype(np.int32),
            "shares": np.vstack([tree.value[:, 0] for tree in trees])[leaves].astype(np.float32),
        }

    def predict(self, rows: Floats) -> Floats:
        forest, values = self.arrays, rows.ravel()
        nodes, starts = np.tile(forest["roots"], (len(rows), 1)), np.arange(len(rows))[:, None] * rows.shape[1]
        for _ in range(forest["depth"]):
            is_right = values.take(starts + forest["features"].take(nodes)) > forest["thresholds"].take(nodes)
            nodes = forest["children"].take(2 * nodes + is_right)
        return forest["shares"][forest["leaf_of"][nodes]].mean(axis=1)


@registry.misc("spacy_essay.SVM.v1")
class SupportVectorMachine(_Arrays):
    """With an RBF kernel. Its time grows with the square of the sentences, so it learns from a sample of them."""

    def __init__(self, grid: Grid | None = None, max_sentences: int = 10_000, seed: int = 0) -> None:
        self.grid = {"C": [3, 30], "gamma": [0.001, 0.01]} if grid is None else grid
        self.max_sentences, self.seed = max_sentences, seed

    def fit(self, rows: Floats, classes: Ints, settings: dict[str, Any]) -> None:
        from sklearn.svm import SVC

        settings = {"gamma": 1 / rows.shape[1]} | settings
        if settings.get("kernel", "rbf") != "rbf" or isinstance(settings["gamma"], str):
            raise EssayError("The SVM has an RBF kernel, and its gamma is a number.")
        sample = np.random.default_rng(self.seed).permutation(len(rows))[: self.max_sentences]
        one_of_each = np.unique(classes, return_index=True)[1]
        sample = np.union1d(sample, one_of_each)
        machine = SVC(**settings).fit(rows[sample], classes[sample])
        # libsvm packs the weights of its one-against-one machines; here each pair gets a column.
        pairs = np.array(list(combinations(range(len(one_of_each)), 2)))
        class_of = np.repeat(np.arange(len(one_of_each)), machine.n_support_)
        weights = [
            (class_of == a) * machine.dual_coef_[b - 1] + (class_of == b) * machine.dual_coef_[a] for a, b in pairs
        ]
        sign = -1 if len(pairs) == 1 else 1  # scikit-learn turns a lone machine round.
        vectors = machine.support_vectors_.astype(np.float32)
        self.arrays = {
            "gamma": np.float32(settings["gamma"]),
            "vectors": vectors,
            "squares": np.square(vectors).sum(axis=1),
            "pairs": pairs,
            "weights": sign * np.column_stack(weights).astype(np.float32),
            "biases": sign * machine.intercept_,
        }

    def margins(self, rows: Floats) -> Floats:
        """[row, pair of classes], positive for the first of the pair."""
        machine = self.arrays
        distances = np.square(rows).sum(axis=1, keepdims=True) + machine["squares"] - 2 * rows @ machine["vectors"].T
        return np.exp(-machine["gamma"] * distances) @ machine["weights"] + machine["biases"]

    def predict(self, rows: Floats) -> Floats:
        """A class's probability is one over one plus the odds of each other class against it."""
        first, second = self.arrays["pairs"].T
        odds, classes = np.exp(_MARGIN_SLOPE * self.margins(rows).clip(-20, 20)), np.eye(second[-1] + 1)
        shares = 1 / (1 + (1 / odds) @ classes[first] + odds @ classes[second])
        return shares / shares.sum(axis=1, keepdims=True)


@registry.misc("spacy_essay.XGBoost.v1")
class XGBoost:
    def __init__(self, grid: Grid | None = None, seed: int = 0) -> None:
        self.grid = {"max_depth": [3, 5], "learning_rate": [0.1, 0.2]} if grid is None else grid
        self.seed = seed
        self.booster: Any = None

    def fit(self, rows: Floats, classes: Ints, settings: dict[str, Any]) -> None:
        xgboost = library("xgboost")
        settings = {"seed": self.seed, "nthread": 1, "max_bin": 64} | settings
        settings |= {"objective": "multi:softprob", "num_class": int(classes.max()) + 1}
        rounds = settings.pop("n_estimators", 80)
        self.booster = xgboost.train(settings, xgboost.DMatrix(rows, classes, nthread=settings["nthread"]), rounds)

    def predict(self, rows: Floats) -> Floats:
        return self.booster.inplace_predict(rows)

    def to_bytes(self) -> bytes:
        return bytes(self.booster.save_raw("ubj"))

    def from_bytes(self, data: bytes) -> None:
        self.booster = library("xgboost").Booster({"nthread": 1}, model_file=bytearray(data))
