import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from spacy_essay.corpus.record import read_corpus
from spacy_essay.libraries import MissingLibraryError

# Test files run side by side, one a core, so the commands that they start get one thread each.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
PROMPT = "Should the school day start later in the morning? Support your position with reasons."
ESSAY = """A Later Bell

Every morning, millions of teenagers drag themselves out of bed before sunrise. Many of them reach their desks \
half asleep. I believe that the school day should start later.

The first reason is that students need more sleep. A study in Seattle found that grades rose by four percent when \
the first bell moved to nine. This shows that rested students learn more in their morning classes.

Some people say that a later start would leave no time for sports after school. However, teams could simply \
practise later too.

In conclusion, schools should start later in the morning. Students would sleep more and learn more."""
STRANGER = """Baking bread at home is easier than it looks. You need only flour, water, salt and yeast.

First you mix the dough and knead it until it is smooth. My grandmother lets hers rise beside the oven for two \
hours. Then she shapes the loaf and bakes it until the crust is golden.

Fresh bread costs little and tastes wonderful, so every kitchen should have a bag of flour."""


def _skip_without_gensim():
    try:
        return (yield)
    except MissingLibraryError as error:
        if sys.version_info >= (3, 14) and "gensim" in str(error):
            pytest.skip(str(error))
        raise


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_without_gensim())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_without_gensim())


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("spacy_essay")


@pytest.fixture(scope="session")
def starter():
    return list(read_corpus(ROOT / "corpus/starter"))


@pytest.fixture(scope="session")
def zoos(starter):
    return [record for record in starter if record["id"].startswith("zoos")]


def prompted(nlp, text, prompt=PROMPT):
    doc = nlp.make_doc(text)
    doc._.prompt = prompt
    return doc


def run(*arguments, cwd=None, module="spacy_essay"):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
