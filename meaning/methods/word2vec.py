"""Word vectors by prediction: skip-gram and CBOW, with negative sampling."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from embedding_analysis import Vectors
from meaning.methods import kernels
from meaning.methods.compiling import Loop, run_compiled
from meaning.methods.corpus import Sentences, check_trainable, encode
from meaning.methods.descent import (
    Learn,
    TrainedVectors,
    check_schedule,
    descend,
    small_random_vectors,
)
from meaning.methods.rows import as_table
from meaning.methods.sampling import Sampler

ARCHITECTURES = {"skipgram": ("Skip-gram", kernels.skipgram), "cbow": ("CBOW", kernels.cbow)}
#: The first learning rates of the original word2vec program.
LEARNING_RATES = {"skipgram": 0.025, "cbow": 0.05}
#: The most neighbours that share one update. Their steps add up, and too many would overshoot.
MAX_INPUTS = 10


class Update(NamedTuple):
    """The vectors after one update, and the loss before it."""

    v: np.ndarray
    targets: np.ndarray
    loss: float


def train_word2vec(
    sentences: Sentences,
    dimensions: int = 100,
    window: int = 5,
    negatives: int = 5,
    epochs: int = 5,
    min_count: int = 5,
    architecture: str = "skipgram",
    workers: int = 1,
    seed: int = 0,
    *,
    learning_rate: float | None = None,
    subsample: float | None = None,
    noise_power: float = 0.75,
    after_epoch: Callable[[TrainedVectors], object] | None = None,
) -> TrainedVectors:
    """Learn word vectors from lists of tokens. The most frequent word comes first.

    One worker and one seed always give the same vectors. `subsample` is 0.001 unless the text is
    tiny; 0 keeps every word. `after_epoch` is handed a copy of the vectors as each epoch ends.
    """
    if architecture not in ARCHITECTURES:
        raise ValueError(f"architecture is 'skipgram' or 'cbow', not {architecture!r}.")
    if learning_rate is None:
        learning_rate = LEARNING_RATES[architecture]
    check_schedule(epochs, workers, learning_rate, seed)
    corpus = encode(sentences, min_count)
    check_trainable(corpus, dimensions)
    sampler = Sampler(corpus, window, negatives, subsample, noise_power)
    method, loop = ARCHITECTURES[architecture]
    name, words = f"{method} {dimensions}d", corpus.words

    W = as_table(small_random_vectors(len(words), dimensions, seed))
    U = as_table(np.zeros((len(words), dimensions), np.float32))
    history: list[np.ndarray] = []

    def so_far() -> TrainedVectors:
        contexts = Vectors(words, U["vector"][:, :dimensions], f"{name}, contexts")
        return TrainedVectors(words, W["vector"][:, :dimensions], name, contexts, history)

    learn = predictor(loop, W, U, sampler, learning_rate, epochs)
    for losses in descend(learn, len(sampler), epochs, workers, seed, name):
        history.append(losses)
        if after_epoch:
            after_epoch(so_far())
    return so_far()


def one_update(v: ArrayLike, targets: ArrayLike, rate: float) -> Update:
    """Run the compiled update once. `targets` holds the true context vector, then the noise."""
    W, U = as_table(np.atleast_2d(v)), as_table(np.atleast_2d(targets))
    dimensions = np.shape(v)[-1]
    if np.ndim(v) != 1 or np.shape(targets)[1:] != (dimensions,):
        raise ValueError(f"Shapes {np.shape(v)} and {np.shape(targets)} are not (D,) and (n, D).")
    rows, zero = np.arange(len(U), dtype=np.uint32)[None], np.zeros(1, np.int64)
    loss = run_batch(kernels.dbow, W, U, kernels.Batch(rows, zero, zero, zero), rate)
    return Update(W["vector"][0, :dimensions], U["vector"][:, :dimensions], loss)


def predictor(
    loop: Loop, W: np.ndarray, U: np.ndarray, sampler: Sampler, first_rate: float, epochs: int
) -> Learn:
    """Return the function that learns from one batch, at a rate that falls steadily to zero."""

    def learn(number: int, epoch: int, random: np.random.Generator) -> tuple[float, int]:
        batch = sampler.draw(number, random)
        done = (epoch + sampler.shares_before[number]) / epochs
        loss = run_batch(loop, W, U, batch, first_rate * (1 - done))
        return loss, _examples(loop, batch)

    return learn


def run_batch(loop: Loop, W: np.ndarray, U: np.ndarray, batch: kernels.Batch, rate: float) -> float:
    """Run one of the kernels' loops on a batch, at a desk of its own. Return the summed loss."""
    vectors = np.zeros((MAX_INPUTS, W["vector"].shape[1]))
    signs = np.where(np.arange(batch.targets.shape[1]) == 0, 1, -1)
    tables = [vectors, vectors, np.zeros((MAX_INPUTS, len(signs))), signs[None]]
    return run_compiled(loop, W, U, batch, kernels.Desk(*map(as_table, tables)), rate=rate)


def _examples(loop: Loop, batch: kernels.Batch) -> int:
    if loop is kernels.dbow:
        return len(batch.targets)
    neighbours = batch.stops - batch.starts - 1
    return int(neighbours.sum() if loop is kernels.skipgram else np.count_nonzero(neighbours))
