"""Training beside gensim, with the same settings and with vocabulary building on both clocks.

Scores are Google analogy accuracy, then Spearman on WordSim-353 and on SimLex-999.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from gensim.models.doc2vec import TaggedDocument

import embedding_analysis as ea
from benchmarks.harness import Measurement, Row, measure
from meaning.methods.counting import train_ppmi_svd
from meaning.methods.doc2vec import train_doc2vec
from meaning.methods.evaluation import evaluate_analogies, evaluate_similarity
from meaning.methods.glove import train_glove
from meaning.methods.retrieval import partner_ranks
from meaning.methods.word2vec import ARCHITECTURES, LEARNING_RATES, train_word2vec
from meaning.sources.corpora import presidential
from meaning.sources.corpora.beige_book import load_beige_book
from meaning.sources.pinned import read_members
from meaning.sources.sotu import load_addresses
from meaning.sources.tokens import split_sentences, tokenize
from meaning.sources.word_benchmarks import benchmark_path

Tokens = list[list[str]]

# The clock covers importing numba and the trainer, compiling and training.
FIRST_CALL = """
import embedding_analysis
from benchmarks.harness import measure
from meaning.sources.sotu import address_sentences

def train():
    from meaning.methods.word2vec import train_word2vec
    train_word2vec(sentences)

sentences = address_sentences()
print(*measure(train)[:2])
"""


def gensim_words(sentences: Tokens, architecture: str, workers: int, seed: int) -> ea.Vectors:
    """gensim's defaults are ours: 100 dimensions, and 5 for window, negatives, epochs and count."""
    skipgram, rate = architecture == "skipgram", LEARNING_RATES[architecture]
    model = Word2Vec(sentences, sg=skipgram, alpha=rate, workers=workers, seed=seed)
    return ea.Vectors(model.wv.index_to_key, model.wv.vectors)


def scores(v: ea.Vectors) -> list[float]:
    google = evaluate_analogies(v, benchmark_path("google")).sum()
    ratings = [evaluate_similarity(v, benchmark_path(name)) for name in ["wordsim353", "simlex999"]]
    return [google["correct"] / google["answered"], *(rating.spearman for rating in ratings)]


def summary(run: Measurement) -> str:
    return ", ".join(f"{score:.3f}" for score in scores(run.result))


def first_call() -> Measurement:
    with tempfile.TemporaryDirectory() as empty_cache:
        environment = {**os.environ, "CACHE_DIR": empty_cache}
        printed = subprocess.check_output([sys.executable, "-c", FIRST_CALL], env=environment)
    seconds, megabytes = map(float, printed.split())
    return Measurement(seconds, megabytes, None)


def word_rows(texts: list[str], with_first_call: bool) -> Iterator[Row]:
    sentences = split_sentences(texts)
    size = f"{sum(map(len, sentences)) / 1e6:.1f}M words"
    peer_times = {}
    for architecture, (method, _) in ARCHITECTURES.items():
        train_word2vec(sentences[:2000], architecture=architecture, epochs=1)  # compile
        for seed, workers in enumerate([1, 2, 2]):
            settings = {"architecture": architecture, "workers": workers, "seed": seed}
            ours, peer = (
                measure(partial(train, sentences, **settings))
                for train in (train_word2vec, gensim_words)
            )
            peer_times[architecture, workers] = peer
            note = f"seed {seed}: {summary(ours)}; gensim {summary(peer)}"
            yield Row(f"{method}, {workers} worker{'s' * (workers > 1)}", size, ours, peer, note)

    skipgram = peer_times["skipgram", 1]
    if with_first_call:
        note = "new process, empty cache, importing numba included"
        yield Row("Skip-gram, very first call", size, first_call(), skipgram, note)
    counted = measure(lambda: train_ppmi_svd(split_sentences(texts)))
    note = f"scores {summary(counted)}; the peer is gensim's skip-gram with 1 worker"
    yield Row("Text to PPMI + SVD", size, counted, skipgram, note)
    train_glove(sentences[:2000], epochs=1)  # compile
    glove = measure(partial(train_glove, sentences))
    note = f"scores {summary(glove)}; gensim does not train GloVe"
    yield Row("GloVe, 1 worker", size, glove, None, note)


def our_documents(documents: Tokens, **settings: int) -> np.ndarray:
    return train_doc2vec(documents, map(str, range(len(documents))), **settings).matrix


def gensim_documents(documents: Tokens, **settings: int) -> np.ndarray:
    tagged = [TaggedDocument(tokens, [number]) for number, tokens in enumerate(documents)]
    return Doc2Vec(tagged, dm=0, min_count=2, **settings).dv.vectors


def document_rows(texts: list[str], count: int, epochs: int) -> Iterator[Row]:
    """Train on halves of paragraphs, then let each of 1,000 first halves look for its second."""
    lines = dict.fromkeys(line for text in texts for line in text.split("\n"))
    paragraphs = [tokens for tokens in map(tokenize, lines) if len(tokens) >= 60]
    chosen = [paragraphs[i] for i in np.random.default_rng(0).permutation(len(paragraphs))[:count]]
    halves = [p[: len(p) // 2] for p in chosen] + [p[len(p) // 2 :] for p in chosen]
    our_documents(halves, epochs=1)  # compile
    for workers in (1, 2):
        runs = [
            measure(partial(train, halves, epochs=epochs, workers=workers, seed=workers))
            for train in (our_documents, gensim_documents)
        ]
        ours, peer = (
            np.mean(partner_ranks(*(half[:1000] for half in np.split(run.result, 2))) <= 10)
            for run in runs
        )
        yield Row(
            f"doc2vec, {workers} worker{'s' * (workers > 1)}",
            f"{len(halves):,} documents, {epochs} epochs",
            *runs,
            f"other half in the top ten: {ours:.1%}; gensim {peer:.1%}",
        )


def larger_corpus() -> list[str]:
    """Presidential speeches and the Beige Book: five times the words of the addresses."""
    files = read_members("presidential-speeches")
    speeches = [speech.text for file in files for speech in presidential.documents(*file)]
    return speeches + load_beige_book()["text"].tolist()


def run() -> Iterator[Row]:
    addresses = load_addresses()["text"].tolist()
    yield from word_rows(addresses, with_first_call=True)
    yield from word_rows(larger_corpus(), with_first_call=False)
    yield from document_rows(addresses, count=2_000, epochs=20)
    yield from document_rows(addresses, count=10_000, epochs=10)
