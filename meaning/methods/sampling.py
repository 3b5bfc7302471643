"""The random choices of word2vec: which words to skip, how far to look, which noise to draw."""

from numbers import Real

import numpy as np

from meaning.methods.corpus import Corpus, check_positive
from meaning.methods.kernels import Batch

MAX_NEGATIVES = 200
BATCH_TOKENS = 20_000
#: A text shorter than this has too few examples to throw any away.
MIN_TOKENS_TO_SUBSAMPLE = 10_000


def noise_distribution(counts: np.ndarray, power: float = 0.75) -> np.ndarray:
    """Return each word's chance of being drawn as noise."""
    weights = np.asarray(counts, dtype=float) ** power
    return weights / weights.sum()


def keep_probability(counts: np.ndarray, subsample: float = 1e-3) -> np.ndarray:
    """Return the chance that a use of each word survives subsampling. At 0, all survive."""
    if subsample == 0:
        return np.ones(len(counts))
    ratio = subsample * np.sum(counts) / np.asarray(counts)
    return np.minimum(np.sqrt(ratio) + ratio, 1)


class Sampler:
    """Cuts a corpus into batches, and draws the examples of each afresh on every visit."""

    def __init__(
        self,
        corpus: Corpus,
        window: int,
        negatives: int,
        subsample: float | None,
        noise_power: float,
    ) -> None:
        check_positive(window=window, negatives=negatives)
        if negatives > MAX_NEGATIVES:
            raise ValueError(f"negatives={negatives} is above the limit of {MAX_NEGATIVES}.")
        if subsample is None:
            subsample = 1e-3 if len(corpus.ids) >= MIN_TOKENS_TO_SUBSAMPLE else 0
        for name, value in [("subsample", subsample), ("noise_power", noise_power)]:
            if not isinstance(value, Real) or not 0 <= value <= 1:
                raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}.")
        self._corpus, self._negatives = corpus, negatives
        self._window = min(window, len(corpus.ids))
        self._keep = keep_probability(corpus.counts, subsample).astype(np.float32)
        self._noise = _noise_table(noise_distribution(corpus.counts, noise_power))
        self._cuts = _batch_cuts(corpus.offsets)
        #: How much of the text comes before each batch. As in gensim, it is counted in sentences.
        self.shares_before = np.interp(
            self._cuts, corpus.offsets, np.linspace(0, 1, len(corpus.offsets))
        )

    def __len__(self) -> int:
        return len(self._cuts) - 1

    def draw(self, number: int, random: np.random.Generator) -> Batch:
        start, stop = self._cuts[number : number + 2]
        ids, offsets = self._corpus.ids[start:stop], self._corpus.offsets
        kept = np.flatnonzero(random.random(len(ids), np.float32) < self._keep.take(ids))

        # Windows are measured in the thinned text, and end where their sentence does.
        first, last = np.searchsorted(offsets, [start, stop - 1], side="right") - 1
        edges = np.searchsorted(kept, offsets[first : last + 2] - start)
        sentence = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        places, reach = np.arange(len(kept)), random.integers(1, self._window + 1, len(kept))
        starts = np.maximum(places - reach, edges.take(sentence))
        stops = np.minimum(places + reach + 1, edges.take(sentence + 1))

        shape = (len(kept), 1 + self._negatives)
        targets = self._noise.take(random.integers(len(self._noise), size=shape))
        targets[:, 0] = ids.take(kept)
        return Batch(targets, starts, stops, first + sentence)


def _noise_table(chances: np.ndarray) -> np.ndarray:
    """List each word in proportion to its chance, so that a draw is a single look-up."""
    size = max(2**16, 32 * len(chances))
    copies = np.diff(np.round(np.cumsum(chances) * size), prepend=0).astype(int)
    return np.repeat(np.arange(len(chances), dtype=np.uint32), copies)


def _batch_cuts(offsets: np.ndarray) -> np.ndarray:
    """Cut between sentences, unless one is longer than a batch."""
    even = np.arange(0, offsets[-1], BATCH_TOKENS)
    next_sentence = offsets[np.searchsorted(offsets, even)]
    cuts = np.where(next_sentence - even < BATCH_TOKENS, next_sentence, even)
    return np.unique(np.append(cuts, offsets[-1]))
