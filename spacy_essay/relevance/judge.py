"""A small learned decision: a few features in, log odds out."""

import warnings
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

_HIDDEN, _MEMBERS = 8, 8
# Strong, because real cohorts differ from simulated ones and a freer network then flags honest essays.
_PENALTY = 7e-4


class Judge(NamedTuple):
    """The mean of a few one-layer networks, stored as one wider network."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        return np.tanh(features @ self.hidden + self.hidden_bias) @ self.output + self.output_bias

    @classmethod
    def fit(cls, features: Floats, on_topic: Floats, off_topic_prior: float) -> "Judge":
        """Log odds of being on topic, where a share `off_topic_prior` of cases are not."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            members = [
                MLPClassifier(
                    (_HIDDEN,), "tanh", solver="lbfgs", alpha=_PENALTY * len(features), max_iter=150, random_state=seed
                ).fit((features - mean) / scale, on_topic)
                for seed in range(_MEMBERS)
            ]
        hidden = np.hstack([member.coefs_[0] for member in members]) / scale[:, None]
        shift = np.log((1 - off_topic_prior) / off_topic_prior * (1 - on_topic.mean()) / on_topic.mean())
        return cls(
            hidden,
            np.hstack([member.intercepts_[0] for member in members]) - mean @ hidden,
            np.vstack([member.coefs_[1] for member in members])[:, 0] / _MEMBERS,
            np.mean([member.intercepts_[1] for member in members]) + shift,
        )
