"""GloVe: vectors whose dot products fit log counts (Pennington, Socher and Manning 2014)."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from embedding_analysis import Vectors
from meaning.methods import kernels
from meaning.methods.compiling import run_compiled
from meaning.methods.corpus import Sentences, check_trainable, encode
from meaning.methods.counting import cooccurrence
from meaning.methods.descent import TrainedVectors, check_schedule, descend, small_random_vectors
from meaning.methods.rows import as_table

BATCH_CELLS = 50_000
CELL = np.dtype(
    [("word", "u4"), ("context", "u4"), ("log_count", "f4"), ("weight", "f4")], align=True
)


class GloveVectors(TrainedVectors):
    """Each vector is the sum of the word's two, so `matrix - contexts.matrix` is the first."""

    biases: pd.DataFrame  # the columns are "word" and "context"


def glove_weight(counts: np.ndarray, x_max: float = 100) -> np.ndarray:
    """Return how much each cell matters: more as its count grows, but no more past `x_max`."""
    return np.minimum(np.asarray(counts) / x_max, 1) ** 0.75


def train_glove(
    sentences: Sentences,
    dimensions: int = 100,
    window: int = 5,
    epochs: int = 15,
    min_count: int = 5,
    workers: int = 1,
    seed: int = 0,
    *,
    learning_rate: float = 0.2,
    x_max: float = 10,
) -> GloveVectors:
    """Learn word vectors from lists of tokens. The most frequent word comes first.

    The paper's `x_max` is 100, for billions of words. Small texts have smaller counts.
    """
    check_schedule(epochs, workers, learning_rate, seed)
    if not isinstance(x_max, Real) or not 0 < x_max < np.inf:
        raise ValueError(f"x_max must be a number above 0, not {x_max!r}.")
    corpus = encode(sentences, min_count)
    check_trainable(corpus, dimensions)
    counts, words = cooccurrence(corpus, window, distance_weighted=True)
    cells, name = _shuffled_cells(counts, x_max, seed), f"GloVe {dimensions}d"
    batches = np.array_split(cells, -(-len(cells) // BATCH_CELLS))

    rows = 2 * len(words)
    table = as_table(small_random_vectors(rows, dimensions, seed))
    squares = as_table(np.ones(table["vector"].shape, np.float32))
    state = kernels.GloveState(np.zeros(rows, np.float32), squares, np.ones(rows, np.float32))

    def learn(number: int, epoch: int, random: np.random.Generator) -> tuple[float, int]:
        batch = batches[number]  # at a constant rate: AdaGrad slows down by itself
        return run_compiled(kernels.glove, table, state, batch, rate=learning_rate), len(batch)

    history = list(descend(learn, len(batches), epochs, workers, seed, name))
    W, U = np.split(table["vector"][:, :dimensions], 2)
    vectors = GloveVectors(words, W + U, name, Vectors(words, U, f"{name}, contexts"), history)
    vectors.biases = pd.DataFrame(state.biases.reshape(2, -1).T, words, ["word", "context"])
    return vectors


def _shuffled_cells(counts: sparse.csr_array, x_max: float, seed: int) -> np.ndarray:
    seen = counts.tocoo()
    cells = np.empty(seen.nnz, CELL)
    cells["word"], cells["context"] = seen.row, seen.col + counts.shape[0]
    cells["log_count"], cells["weight"] = np.log(seen.data), glove_weight(seen.data, x_max)
    return cells.take(np.random.default_rng([seed, 3]).permutation(len(cells)))
