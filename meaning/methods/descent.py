"""What every method trained by gradient descent shares: the loop over epochs, and its result."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral, Real

import numpy as np
import pandas as pd

from embedding_analysis import Vectors
from meaning.methods.corpus import check_positive
from meaning.sources.progress import progress

#: Given a batch's number, the number of epochs already done and a source of randomness,
#: learn from that batch. Return the sum of its losses and the number of its examples.
Learn = Callable[[int, int, np.random.Generator], tuple[float, int]]


class TrainedVectors(Vectors):
    """`Vectors` that keep their context vectors and their history.

    `losses` is the mean loss of each epoch. `loss_curve` is that of each batch, by epochs done.
    """

    def __init__(
        self,
        keys: Sequence[str],
        matrix: np.ndarray,
        name: str,
        contexts: Vectors,
        history: Sequence[np.ndarray],
    ) -> None:
        super().__init__(keys, matrix, name)
        self.contexts = contexts
        batches = pd.DataFrame(np.concatenate(history), columns=["loss", "examples"])
        batches.index = pd.Index((batches.index + 1) / len(history[0]), name="epoch")
        if not batches["examples"].any():
            raise ValueError("Subsampling left nothing to learn from. Pass subsample=0.")
        epochs = batches.groupby(np.ceil(batches.index).astype(int)).sum()
        self.losses = (epochs["loss"] / epochs["examples"]).rename("loss")
        self.loss_curve = (batches["loss"] / batches["examples"]).rename("loss")


def check_schedule(epochs: int, workers: int, learning_rate: float, seed: int) -> None:
    check_positive(epochs=epochs, workers=workers)
    if not isinstance(learning_rate, Real) or not 0 < learning_rate < math.inf:
        raise ValueError(f"learning_rate must be a number above 0, not {learning_rate!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}.")


def small_random_vectors(count: int, dimensions: int, seed: int) -> np.ndarray:
    """Return vectors near zero. At zero itself every gradient is zero, and nothing is learnt."""
    return (2 * np.random.default_rng(seed).random((count, dimensions), "f4") - 1) / dimensions


def descend(
    learn: Learn, batches: int, epochs: int, workers: int, seed: int, name: str
) -> Iterator[np.ndarray]:
    """Learn from every batch once an epoch. After each epoch, yield what `learn` returned.

    Workers are threads that change the same vectors without locks. A batch is a few
    milliseconds' work, so an interrupt ends the training at once.
    """

    def learn_batch(turn: int) -> tuple[float, int]:
        random = np.random.default_rng([seed, 1, turn])
        return learn(turn % batches, turn // batches, random)

    pool = ThreadPoolExecutor(workers, "training")
    try:
        with progress(description=name, total=epochs * batches, unit="batch") as bar:
            for epoch in range(epochs):
                turns = range(epoch * batches, (epoch + 1) * batches)
                results = []
                for loss, count in pool.map(learn_batch, turns):
                    if not math.isfinite(loss):
                        raise ValueError("The training diverged. Lower learning_rate.")
                    results.append((loss, count))
                    bar.update()
                yield np.array(results)
    finally:
        pool.shutdown(cancel_futures=True)
