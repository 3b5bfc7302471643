"""Vector files as people really have them, and as gensim reads and writes them."""

import gzip
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import embedding_analysis as ea
from meaning.sources.vector_files import text

WORDS = ['"', "#", "nan", "null", "n/a", "007", "café", "a\u00a0b"]
MATRIX = (np.arange(24, dtype=np.float32).reshape(8, 3) - 7) / 8
LINES = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, MATRIX, strict=True)]
CLEAN = "\n".join(LINES) + "\n"
FORMATS = ["v.txt", "v.vec", "v.bin", "v.parquet", "v.txt.gz", "v.bin.gz", "v.parquet.gz"]


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, name="vectors.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ea.load_vectors(tmp_path / name)

    return write_and_load


def assert_same(v, words=WORDS, matrix=MATRIX):
    assert list(v.keys) == list(words)
    np.testing.assert_array_equal(v.matrix, matrix)


@pytest.mark.parametrize("header", ["", "8 3\n"])
@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda s: s, id="clean"),
        pytest.param(lambda s: s.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda s: s.replace("\n", " \n"), id="trailing-space"),
        pytest.param(lambda s: s.replace("\n", "  \r\n", 3), id="some-trailing-spaces"),
        pytest.param(lambda s: "\ufeff" + s, id="byte-order-mark"),
        pytest.param(lambda s: s.replace(" ", "\t"), id="tabs"),
        pytest.param(lambda s: s.replace("nan ", "nan\t"), id="one-tab"),
        pytest.param(lambda s: s.replace(" ", "  "), id="double-spaces"),
        pytest.param(lambda s: s + "\n \n", id="blank-last-lines"),
        pytest.param(lambda s: s.replace("\n", "\n\n"), id="blank-lines"),
        pytest.param(lambda s: s.rstrip(), id="no-final-newline"),
        pytest.param(lambda s: gzip.compress(s.encode()), id="gzip-under-another-name"),
        pytest.param(lambda s: b"".join(gzip.compress(c.encode()) for c in s), id="gzip-in-parts"),
    ],
)
def test_text_variants_read_alike(load, header, change):
    assert_same(load(change(header + CLEAN)))


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("words", [[". . .", "at name@domain.com", "b"], ["a", "new york", "b"]])
def test_words_may_contain_spaces(load, header, words):
    assert_same(load(header + "".join(f"{word} 1 2\n" for word in words)), words, [[1, 2]] * 3)


def test_a_tab_ends_a_word_that_ends_in_a_number(load):
    assert_same(load("route 66\t1\t2\nb\t3\t4\n"), ["route 66", "b"], [[1, 2], [3, 4]])


def test_a_numeric_first_word_is_not_a_header(load):
    assert_same(load("7 2\nb 3\n"), ["7", "b"], [[2], [3]])


def test_a_repeated_word_keeps_its_first_vector(load):
    with pytest.warns(UserWarning, match="such as 'a'"):
        assert_same(load("a 1 2\nb 3 4\na 5 6\n"), "ab", [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 3\nc 5 6\n", "line 2 has 1 numbers, not 2"),
        ("a 1 2\nb 3 4 5\n", "line 2 has more than the 2 numbers"),
        ("a 1 2 \nb 3 4 5\n", "line 2 has more than the 2 numbers"),
        ("a 1 2 \nb  4 \n", "line 2 has 1 numbers"),
        ("a 1 2\n 3 4\n", "line 2 has 1 numbers"),
        ("2 2\na 1 2\n\nb 3 nan\n", "line 4 has a number that is not finite"),
        ("a 1 2\nb 1e99 4\n", "line 2 has a number that is not finite"),
        ("a 1 2\nb 0,5 4\n", "line 2 has '0,5' in place of a number"),
        ("3 2\na 1 2\nb 3 4\n", "promises 3 words but the file has 2: it is cut off"),
        ("a 1 2\nb 3 -", "line 2 has '-' in place of a number"),
        (b"a 1 2\n\xe9 3 4\n", "line 2 is not UTF-8"),
        ("a 1 2\n".encode("utf-16"), "UTF-16"),
        ("\n<!DOCTYPE html>\n<html></html>", "web page"),
        ("<html><head><title>404</title></head></html>", "web page"),
        ("a,1,2\nb,3,4\n", "line 1 is not a word followed by numbers"),
        ("", "empty"),
        (gzip.compress(CLEAN.encode())[:-20], "cut off"),
        (gzip.compress(CLEAN.encode())[:-8] + bytes(8), "damaged"),
        (gzip.compress(b"")[:10] + b"\xff" * 40, "damaged"),
        (pickle.dumps(MATRIX), "pickle"),
        ("5 100000\na 1 2 3\n", "limit"),
        ("99999999999 300\na 1 2 3\n", "limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faulty_files_are_refused_with_line_and_cause(load, content, message):
    with pytest.raises(ValueError, match=f"vectors.txt.*{message}"):
        load(content)


def test_line_numbers_count_across_blocks(load, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK_BYTES", 64)
    lines = [f"word{i} 1 2" for i in range(200)]
    assert len(load("\n".join(lines))) == 200
    lines[150] = "short 1"
    with pytest.raises(ValueError, match="line 152 "):
        load("\n".join(["200 2", *lines]))


@pytest.mark.parametrize("name", ["v.bin", "v.parquet"])
def test_cut_off_binary_files_are_refused(load, tmp_path, name):
    ea.save_vectors(ea.Vectors(WORDS, MATRIX), tmp_path / name)
    with pytest.raises(ValueError, match=name):
        load((tmp_path / name).read_bytes()[:-9], name)


def test_stanfords_zip_needs_a_member_only_if_it_has_several(tmp_path):
    path = tmp_path / "glove.6B.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("glove.6B.3d.txt", CLEAN)
    assert_same(ea.load_vectors(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("glove.6B.2d.txt", "a 1 2\n")
    with pytest.raises(ValueError, match="holds glove.6B.3d.txt, glove.6B.2d.txt"):
        ea.load_vectors(path)
    assert_same(ea.load_vectors(path, member="glove.6B.3d.txt"))


def test_parquet_from_pandas(tmp_path):
    frame = pd.DataFrame(MATRIX.astype(float)).add_prefix("d").assign(word=WORDS)
    frame.to_parquet(tmp_path / "v.parquet")
    assert_same(ea.load_vectors(tmp_path / "v.parquet"))


@given(data=st.data(), name=st.sampled_from(FORMATS), dimensions=st.integers(1, 6))
def test_what_is_saved_loads_exactly_or_is_refused(tmp_path_factory, data, name, dimensions):
    words = data.draw(
        st.lists(st.text(min_size=1, max_size=6), min_size=1, max_size=8, unique=True)
    )
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    matrix = data.draw(arrays(np.float32, (len(words), dimensions), elements=numbers))
    path = tmp_path_factory.mktemp("saved") / name
    try:
        ea.save_vectors(ea.Vectors(words, matrix), path)
    except ValueError as error:
        assert "cannot hold the key" in str(error) and not list(path.parent.iterdir())
    else:
        assert_same(ea.load_vectors(path), words, matrix)


@given(position=st.integers(0, len(CLEAN) - 1), damage=st.binary(max_size=3))
def test_damage_gives_a_clear_error_or_finite_vectors(tmp_path_factory, position, damage):
    path, content = tmp_path_factory.mktemp("damaged") / "v.txt", CLEAN.encode()
    path.write_bytes(content[:position] + damage + content[position + 1 :])
    try:
        assert np.isfinite(ea.load_vectors(path).matrix).all()
    except ValueError as error:
        assert str(error).startswith("v.txt: line ")


@pytest.mark.parametrize("name", [name for name in FORMATS if "parquet" not in name])
@pytest.mark.parametrize("header", [True, False])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, name, header):
    KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
    binary, path = ".bin" in name, tmp_path / name
    matrix = np.random.default_rng(0).normal(size=(8, 20)).astype(np.float32)
    ea.save_vectors(ea.Vectors(WORDS, matrix), path, header)
    theirs = KeyedVectors.load_word2vec_format(
        path, binary=binary, no_header=not (header or binary)
    )
    assert_same(ea.Vectors(theirs.index_to_key, theirs.vectors), WORDS, matrix)
    theirs.save_word2vec_format(str(path), binary=binary, write_header=header or binary)
    assert_same(ea.load_vectors(path), WORDS, matrix)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("4.18e-01 0.2 0.3\n-0.01 0.5 0.6\n", "every line starts with a number"),
        ("\t0.418\t0.2\t0.3\n\t0.013\t0.5\t0.6\n", "every line starts with a number"),
        ("word\t0\t1\t2\t3\t4\nthe\t5\t4\t3\t2\t1\n", "column numbers"),
        ("the\tn/a\t0.2\nof\t0.5\t0.6\n", "line 1 has 'n/a' in place of a number"),
        ("the\t0.1\t0.2\nof\tnote\t0.5\t0.6\n", "line 2 has more than a word"),
        ("the 0.1 0.2\rof 0.5 0.6\r", "end in CR alone"),
    ],
)
def test_a_table_that_is_not_words_and_vectors_is_refused(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


def test_words_may_be_numbers_and_may_be_padded_before_a_tab(load):
    assert load("1907 1 2\n3.5 3 4\n").keys == ("1907", "3.5")
    assert load(" the \t1\t2\nof \t3\t4\n").keys == ("the", "of")
    assert load(" the \t1\t2\nof \t3 4\n").keys == ("the", "of")
