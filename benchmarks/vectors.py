"""Loading, searching and scoring word vectors, beside gensim."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import embedding_analysis as ea
from benchmarks.harness import Row, measure
from meaning.methods.evaluation import answer_analogies
from meaning.sources.word_benchmarks import benchmark_path, read_analogies
from tests.glove_copy import stanford_glove_file

QUERIES = 100


def run():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLOVE_FILE"] = str(stanford_glove_file())
        glove = ea.load_glove()
        random = np.random.default_rng(0)
        wide = ea.Vectors(
            glove.keys[:50_000], random.standard_normal((50_000, 300), np.float32).round(5)
        )
        for v, name in [
            (glove, "v.txt"),
            (glove.top(5000), "v.txt"),
            (wide, "v.txt"),
            (glove, "v.txt.gz"),
            (glove, "v.bin"),
        ]:
            yield from loading(v, Path(scratch) / name, with_cache=v is glove and name == "v.txt")
    tenfold = ea.Vectors(
        map(str, range(4_000_000)), random.standard_normal((4_000_000, 50), np.float32)
    )
    for v in [glove.top(5000), ea.load_stand_in(), glove, tenfold]:
        yield from searching(v, random)
    del tenfold
    for v in [glove.top(30_000), glove]:
        yield scoring(v)


def size(v):
    return f"{len(v):,} x {v.matrix.shape[1]}"


def in_gensim(v):
    theirs = KeyedVectors(v.matrix.shape[1])
    theirs.add_vectors(list(v.keys), np.ascontiguousarray(v.matrix))
    return theirs


def loading(v, path, with_cache):
    ea.save_vectors(v, path)  # with a header, which saves gensim a pass over the file
    ours = measure(lambda: ea.load_vectors(path), 3)
    peer = measure(lambda: KeyedVectors.load_word2vec_format(path, binary=path.suffix == ".bin"), 2)
    same = np.array_equal(ours.result.matrix, peer.result.vectors)
    yield Row(f"Load `{''.join(path.suffixes)}`", size(v), ours, peer, f"same numbers: {same}")
    if with_cache:
        yield Row(
            "`load_glove` from the cache",
            size(v),
            measure(ea.load_glove, 5),
            peer,
            "beside gensim's text load",
        )


def searching(v, random):
    theirs = in_gensim(v)
    triples = [[v.keys[row] for row in rows] for rows in random.integers(len(v), size=(QUERIES, 3))]
    jobs = {
        "most_similar": (
            lambda a, b, c: ea.most_similar(v, a),
            lambda a, b, c: theirs.most_similar(a),
        ),
        "analogy": (
            partial(ea.analogy, v),
            lambda a, b, c: theirs.most_similar([theirs[b] - theirs[a] + theirs[c]], topn=8),
        ),
    }
    for job, (our_query, their_query) in jobs.items():
        ours, peer = (
            measure(lambda query=query: [query(*triple) for triple in triples], 7)
            for query in [our_query, their_query]
        )
        same = sum(
            frame["key"][0]
            == next(key for key, _ in pairs if job != "analogy" or key not in triple)
            for frame, pairs, triple in zip(ours.result, peer.result, triples, strict=True)
        )
        yield Row(f"`{job}`, {QUERIES} calls", size(v), ours, peer, f"{same} same best answers")


def scoring(v):
    google, theirs = benchmark_path("google"), in_gensim(v)
    ours = measure(lambda: answer_analogies(v, read_analogies(google)))
    peer = measure(lambda: theirs.evaluate_word_analogies(google, restrict_vocab=len(v)))
    right = ours.result.loc[ours.result["correct"], [*"abcd"]].map(str.upper)
    same = sorted(map(tuple, right.to_numpy())) == sorted(peer.result[1][-1]["correct"])
    return Row(
        "Google analogies", size(v), ours, peer, f"{len(right):,} correct; the same ones: {same}"
    )
