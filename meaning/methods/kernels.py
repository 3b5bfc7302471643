"""The inner loops of word2vec, doc2vec and GloVe, in the part of Python that numba compiles.

`W` holds the word vectors and `U` the context vectors. `read(U, i)` is a fast `U[i]`, and
`write(U, i, u)` a fast `U[i] = u`. Each loop changes its tables in place and returns the sum of
its losses.
"""

from math import exp, log, sqrt
from typing import Any, NamedTuple

from numpy import ndarray

from meaning.methods.compiling import inner
from meaning.methods.rows import prefetch, read, write, zero_row


class Desk(NamedTuple):
    """One worker's space for `update`, made once because making arrays is slow."""

    inputs: ndarray  # the vectors that are to predict
    steps: ndarray  # where each of them should move
    errors: ndarray  # a row for each input, and a column for each target
    signs: ndarray  # one row: 1 for the true target, -1 for noise, 0 for padding


@inner
def update(desk: Desk, count: int, U: ndarray, targets: ndarray, rate: float) -> float:
    """Learn that `targets[0]` was seen with `count` inputs, and that the other targets are noise.

    Move the targets' context vectors, leave each input's step on the desk, and return the loss.
    """
    inputs, steps, errors, signs = desk
    sign, loss = read(signs, 0), 0.0
    for i in range(count):
        v = read(inputs, i)
        for t in range(len(targets)):
            write(errors, (i, t), v @ read(U, targets[t]))  # the scores, for now
    for i in range(count):
        p_right = 1 / (1 + exp(-1 * sign * read(errors, i)))
        write(errors, i, rate * sign * (1 - p_right))  # rate * (label - sigmoid(score))
        loss -= log(p_right) @ (sign * sign)
    for i in range(count):
        step = zero_row(U)
        for t in range(len(targets)):
            step += read(errors, (i, t)) * read(U, targets[t])
        write(steps, i, step)
    for t in range(len(targets)):
        u = read(U, targets[t])
        for i in range(count):
            u += read(errors, (i, t)) * read(inputs, i)
        write(U, targets[t], u)
    return loss


class Batch(NamedTuple):
    """A stretch of text, with every random choice already made."""

    targets: ndarray  # row i is the word at place i, then the noise words drawn for that place
    starts: ndarray  # the window around place i is range(starts[i], stops[i])
    stops: ndarray
    sentence_of: ndarray  # the number of the sentence or document that place i is in


def skipgram(W: ndarray, U: ndarray, batch: Batch, desk: Desk, rate: float) -> float:
    """Each word of a window predicts the word at its centre."""
    targets, starts, stops, _ = batch
    total, room = 0.0, len(desk.inputs)
    for i in range(len(targets)):
        last = stops[i] - 1
        for first in range(starts[i], last, room):  # once, unless the window is very wide
            count = min(room, last - first)
            for k in range(count):
                j = first + k + (first + k >= i)  # step over the centre
                write(desk.inputs, k, read(W, targets[j, 0]))
            total += update(desk, count, U, targets[i], rate)
            for k in range(count):
                j = first + k + (first + k >= i)
                write(W, targets[j, 0], read(W, targets[j, 0]) + read(desk.steps, k))
    return total


@inner
def fetch_ahead(W: ndarray, U: ndarray, targets: ndarray, i: int) -> None:
    """Send early for the next rows, which another worker's core may hold. No number changes."""
    last = len(targets) - 1
    prefetch(W, targets[min(i + 6, last), 0])  # the next word to enter a window of five
    for t in range(targets.shape[1]):
        prefetch(U, targets[min(i + 1, last), t])


def cbow(W: ndarray, U: ndarray, batch: Batch, desk: Desk, rate: float) -> float:
    """The mean of a window's words predicts the word at its centre."""
    targets, starts, stops, _ = batch
    total = 0.0
    for i in range(len(targets)):
        fetch_ahead(W, U, targets, i)
        neighbours, summed = stops[i] - starts[i] - 1, zero_row(W)
        if neighbours == 0:
            continue
        for j in range(starts[i], stops[i]):
            if j != i:
                summed += read(W, targets[j, 0])
        write(desk.inputs, 0, 1 / neighbours * summed)
        total += update(desk, 1, U, targets[i], rate)
        # As in the original word2vec, each word takes the whole step, so the mean does too.
        step = read(desk.steps, 0)
        for j in range(starts[i], stops[i]):
            if j != i:
                write(W, targets[j, 0], read(W, targets[j, 0]) + step)
    return total


def dbow(documents: ndarray, U: ndarray, batch: Batch, desk: Desk, rate: float) -> float:
    """A document's vector predicts each of its words."""
    targets, _, _, document_of = batch
    total = 0.0
    for i in range(len(targets)):
        document = document_of[i]
        write(desk.inputs, 0, read(documents, document))
        total += update(desk, 1, U, targets[i], rate)
        write(documents, document, read(documents, document) + read(desk.steps, 0))
    return total


@inner
def adagrad(table: ndarray, squares: ndarray, i: int, gradient: Any, rate: float) -> None:
    """Move a vector or a bias downhill, by less where its gradients so far have been large."""
    summed = read(squares, i) + gradient * gradient
    write(squares, i, summed)
    write(table, i, read(table, i) - rate * gradient / sqrt(summed))


class GloveState(NamedTuple):
    """What GloVe learns besides vectors, and AdaGrad's sums of squared gradients."""

    biases: ndarray
    squares: ndarray
    bias_squares: ndarray


def glove(table: ndarray, state: GloveState, cells: ndarray, rate: float) -> float:
    """Fit v·u + two biases to the log count of each cell. `table` is W with U below it."""
    biases, squares, bias_squares = state
    total = 0.0
    for cell in cells:
        w, c = cell["word"], cell["context"]
        v, u = read(table, w), read(table, c)
        error = v @ u + biases[w] + biases[c] - cell["log_count"]
        slope = cell["weight"] * error
        adagrad(table, squares, w, slope * u, rate)
        adagrad(table, squares, c, slope * v, rate)
        adagrad(biases, bias_squares, w, slope, rate)
        adagrad(biases, bias_squares, c, slope, rate)
        total += slope * error / 2
    return total
