"""Document vectors by prediction: doc2vec's distributed bag of words (Le and Mikolov 2014)."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from embedding_analysis import Vectors
from meaning.methods import kernels
from meaning.methods.corpus import Corpus, Sentences, check_trainable, encode
from meaning.methods.descent import TrainedVectors, check_schedule, descend, small_random_vectors
from meaning.methods.rows import as_table
from meaning.methods.sampling import Sampler
from meaning.methods.word2vec import predictor


def train_doc2vec(
    documents: Sentences,
    keys: Iterable[str],
    dimensions: int = 100,
    negatives: int = 5,
    epochs: int = 20,
    min_count: int = 2,
    workers: int = 1,
    seed: int = 0,
    *,
    learning_rate: float = 0.025,
    subsample: float | None = None,
) -> TrainedVectors:
    """Learn a vector for each document, a list of tokens, by having it predict its own words.

    A document with no word that occurs `min_count` times gets a zero vector: it has no neighbours.
    """
    check_schedule(epochs, workers, learning_rate, seed)
    corpus, names = encode(documents, min_count), [keys] if isinstance(keys, str) else list(keys)
    lengths = np.diff(corpus.offsets)
    if len(names) != len(lengths):
        raise ValueError(f"There are {len(lengths)} documents but {len(names)} keys.")
    if repeated := [key for key, uses in Counter(names).items() if uses > 1]:
        raise ValueError(f"The key {repeated[0]!r} names more than one document.")
    check_trainable(corpus, dimensions)
    # Documents read one after another would come out alike, and files are often sorted by topic.
    order = np.random.default_rng([seed, 2]).permutation(len(names))
    sampler = Sampler(_reordered(corpus, order), 1, negatives, subsample, noise_power=0.75)
    name = f"doc2vec {dimensions}d"

    D = as_table(small_random_vectors(len(names), dimensions, seed) * (lengths[order, None] > 0))
    U = as_table(np.zeros((len(corpus.words), dimensions), np.float32))
    learn = predictor(kernels.dbow, D, U, sampler, learning_rate, epochs)
    history = list(descend(learn, len(sampler), epochs, workers, seed, name))
    contexts = Vectors(corpus.words, U["vector"][:, :dimensions], f"{name}, words")
    return TrainedVectors(names, D["vector"][order.argsort(), :dimensions], name, contexts, history)


def _reordered(corpus: Corpus, order: np.ndarray) -> Corpus:
    documents = np.split(corpus.ids, corpus.offsets[1:-1])
    ids = np.concatenate([documents[number] for number in order])
    offsets = np.append(0, np.diff(corpus.offsets)[order].cumsum())
    return Corpus(corpus.words, corpus.counts, ids, offsets)
