import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_essay.encoder.packing import ROW_PIECES, pack


@given(st.lists(st.lists(st.integers(1, 999), min_size=1, max_size=ROW_PIECES), min_size=1, max_size=30))
def test_packing_keeps_each_sentence_whole_and_apart(sentences):
    packed = pack([np.array(sentence) for sentence in sentences])
    assert packed.members.sum(axis=1).max() == 1
    for sentence, slot in zip(sentences, packed.order, strict=True):
        row, slot = divmod(slot, packed.members.shape[1])
        columns = packed.members[row, slot] > 0
        assert packed.pieces[row, columns].tolist() == sentence
        assert packed.positions[row, columns].tolist() == list(range(1, len(sentence) + 1))


def test_an_overlong_sentence_keeps_both_ends():
    (row,) = pack([np.arange(1, 501)]).pieces
    assert (len(row), row[0], row[-1]) == (ROW_PIECES, 1, 500)


def test_name_masks_and_curly_quotes_read_as_their_plain_forms(nlp):
    lexicon = nlp.get_pipe("essay_encoder").encoder.lexicon
    first, second = lexicon.split(["@CAPS1 didn’t say “no”", 'Generic_Name didn\'t say "no"'])
    assert first.tolist() == second.tolist()
    assert lexicon.weights[first[0]] == 0
