"""Vectors and the search over them, against published figures and plain sorting."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

import embedding_analysis as ea

TOY = ea.Vectors(["king", "queen", "man", "woman"], [[1, 0, 2], [0, 1, 2], [1, 0, 0], [0, 1, 0]])


def listed(frame):
    return dict(zip(frame["key"], frame["similarity"], strict=True))


def assert_answers(frame, expected, tolerance=1e-6):
    assert list(frame["key"]) == list(expected)
    assert listed(frame) == pytest.approx(expected, abs=tolerance)


def test_glove_is_whole(glove):
    assert glove.matrix.shape == (400_000, 50)
    assert glove["king"][:3] == pytest.approx([0.50451, 0.68607, -0.59517])
    assert all(word in glove for word in ['"', "#", "nan", "null", "n/a", "007"])


def test_glove_neighbours(glove):
    king = {"prince": 0.823618, "queen": 0.783904, "ii": 0.774623}
    assert_answers(ea.most_similar(glove, "king", 3), king)
    assert_answers(ea.most_similar(glove, "bank", 2), {"banks": 0.869863, "securities": 0.799681})
    assert_answers(ea.most_similar(glove, "crisis", 1), {"turmoil": 0.8831}, 1e-4)
    trimmed = ea.load_glove(top=5000, keep=["deflation", "king"])
    assert len(trimmed) == 5001
    assert_answers(ea.most_similar(trimmed, "crisis", 1), {"economic": 0.828236})


@pytest.mark.parametrize(
    ("question", "expected", "tolerance"),
    [
        ("man king woman", {"queen": 0.860958, "daughter": 0.768451, "prince": 0.764070}, 1e-6),
        ("man brother woman", {"daughter": 0.937444}, 1e-6),
        ("france paris germany", {"berlin": 0.9181}, 1e-4),
        ("france paris japan", {"tokyo": 0.9190}, 1e-4),
        ("slow slower fast", {"faster": 0.8346}, 1e-4),
        ("good better bad", {"worse": 0.8973}, 1e-4),
    ],
)
def test_glove_analogies(glove, question, expected, tolerance):
    assert_answers(ea.analogy(glove, *question.split(), topn=len(expected)), expected, tolerance)


def test_the_royal_parallelogram(glove):
    words = "man", "king", "woman"
    assert_answers(ea.analogy(glove, *words, 1, exclude_inputs=False), {"king": 0.886}, 1e-3)
    assert ea.analogy_rank(glove, *words, "prince") == pytest.approx(
        (3, 0.764070, 399_997), abs=1e-6
    )
    assert ea.parallelogram(glove, *words, "queen") == pytest.approx((0.8397, 0.5970), abs=1e-4)


def test_the_stand_in():
    v = ea.load_stand_in()
    assert v.matrix.shape == (21_719, 200)
    assert ea.analogy(v, "man", "king", "woman")["key"][0] == "queen"
    assert np.abs(v.matrix.mean(axis=0)).max() < 1e-3


@given(seed=st.integers(0, 999), size=st.sampled_from([2, 7, 60, 3000]), topn=st.integers(1, 70))
def test_search_and_rank_agree_with_sorting_everything(seed, size, topn):
    random = np.random.default_rng(seed)
    distinct = random.normal(size=(size // 2 + 1, 5)).astype(np.float32)
    distinct[0] = 0
    # Repeated rows make exact ties, and some rows are zero.
    matrix = np.vstack(
        [random.normal(size=(1, 5)), distinct[random.integers(len(distinct), size=size)]]
    )
    v = ea.Vectors(map(str, range(size + 1)), matrix.astype(np.float32))
    exact = v.matrix.astype(float)
    scores = {str(i): 1 - cosine(exact[0], row) for i, row in enumerate(exact) if i and row.any()}
    order = sorted(scores, key=lambda key: -scores[key])

    assert_answers(ea.most_similar(v, "0", topn), {key: scores[key] for key in order[:topn]}, 1e-9)
    for place in range(0, len(order), 1 + len(order) // 5):
        rank = ea.rank_of(v, v["0"], order[place], exclude=["0"])
        assert rank == pytest.approx((place + 1, scores[order[place]], len(order)))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dimensions", [3, 50, 301])
def test_equal_rows_keep_the_tables_order(order, dimensions):
    point, row = np.random.default_rng(dimensions).normal(size=(2, dimensions))
    v = ea.Vectors(map(str, range(37)), np.array([row] * 37, order=order))
    assert tuple(ea.nearest(v, point, 37)["key"]) == v.keys


@pytest.mark.parametrize("keys", [["a", "b", "c"], [1873, 1907, 1929]])
def test_a_result_is_an_ordinary_table_of_its_own(keys):
    v = ea.Vectors(keys, [[1, 0], [0, 1], [3, 4]])
    expected = pd.DataFrame({"key": [keys[2], keys[1]], "similarity": [0.6, 0.0]})
    for _ in range(2):
        found = ea.most_similar(v, keys[0])
        pd.testing.assert_frame_equal(found, expected)
        found.loc[0] = [keys[0], 2.0]
        found.columns.name = found.index.name = "changed"
        found.insert(0, "rank", [1, 2])


def test_a_zero_vector_has_no_cosine_and_no_rank():
    v = ea.Vectors("abcz", [[1, 0], [0, 1], [1, 1], [0, 0]])
    for call in [
        lambda: ea.cosine_similarity(v["a"], v["z"]),
        lambda: ea.most_similar(v, "z"),
        lambda: ea.analogy_rank(v, "a", "b", "c", "z"),
        lambda: ea.parallelogram(v, "a", "a", "b", "c"),
    ]:
        with pytest.raises(ValueError, match="zero"):
            call()


@pytest.mark.parametrize(("typed", "meant"), [("King", "king"), ("quen", "queen")])
def test_an_unknown_key_suggests_what_was_meant(typed, meant):
    with pytest.raises(KeyError, match=f"Did you mean '{meant}'"):
        TOY[typed]


def test_vectors_cannot_be_changed():
    numbers = np.eye(2)
    v = ea.Vectors(["a", "b"], numbers)
    numbers[0, 0] = 5
    assert v["a"][0] == 1
    with pytest.raises(ValueError, match="read-only"):
        v["a"][0] = 5
    with pytest.raises(AttributeError):
        v.matrix = numbers


@pytest.mark.parametrize(
    ("keys", "matrix", "message"),
    [
        ("aa", [[1], [2]], "'a' occurs more than once"),
        ("ab", [[1]], "a row each"),
        ("ab", [[1], [np.nan]], "'b', has a number that is not finite"),
    ],
)
def test_faulty_tables_are_refused(keys, matrix, message):
    with pytest.raises(ValueError, match=message):
        ea.Vectors(keys, matrix)


def test_merging_keeps_the_catalog_order_and_drops_nothing():
    catalog = pd.DataFrame({"article_id": ["x", "y"], "country": ["US", "UK"]})
    embeddings = pd.DataFrame({"article_id": ["y", "x"], "embedding": [np.ones(2), np.zeros(2)]})
    merged = ea.merge_embeddings_with_catalog(embeddings, catalog)
    assert ea.embedding_matrix(merged).tolist() == [[0, 0], [1, 1]]
    for left, right, message in [
        (embeddings[:1], catalog, "only in the catalog, first 'x'"),
        (embeddings, catalog[:1], "only in the embeddings, first 'y'"),
        (embeddings.iloc[[0, 1, 1]], catalog, "repeated in the embeddings"),
    ]:
        with pytest.raises(ValueError, match=message):
            ea.merge_embeddings_with_catalog(left, right)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("embedding_analysis", "matplotlib plotly seaborn numba torch sklearn scipy gensim"),
        ("meaning.cli", "pandas numpy"),
    ],
)
def test_importing_loads_nothing_heavy(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(loaded) & set(unwanted.split())


def test_editing_the_source_table_does_not_change_the_vectors():
    table = pd.DataFrame(np.eye(2), index=["a", "b"])
    v = ea.Vectors(table.index, table.to_numpy())
    table.iloc[0, 0] = 9
    assert list(v["a"]) == [1, 0]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.parquet"])
def test_loading_does_not_hold_the_numbers_twice(tmp_path, name):
    ea.save_vectors(TOY, tmp_path / name)
    assert not ea.load_vectors(tmp_path / name).matrix.flags.owndata
