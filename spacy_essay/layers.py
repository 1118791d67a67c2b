"""The shape that the default heads share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from thinc.api import Dropout, Linear, Model, Relu, chain, concatenate, noop, with_array, zero_init

from .arrays import Floats

HeadModel = Model[list[Doc], list[Any]]


def build_head(read: Callable[[Doc], Floats], outputs: int, width: int) -> HeadModel:
    """A linear model beside one hidden layer, on the rows that `read` gives for each Doc."""
    layers: Any = chain(Dropout(), concatenate(Relu(width), noop()), Linear(outputs, init_W=zero_init))
    return chain(Model("read_essay", partial(_read_each, read)), with_array(layers))


def _read_each(
    read: Callable[[Doc], Floats], model: HeadModel, docs: list[Doc], is_train: bool
) -> tuple[list[Floats], Callable[..., Any]]:
    return [read(doc) for doc in docs], lambda gradients: []
