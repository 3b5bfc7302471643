"""Vectors, similarity and analogy: the helper that every notebook imports as `ea`.

Words and articles are both keys in a `Vectors`, so the same `analogy` serves both.
"""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from meaning.ranking import CLOSE_CALL, contenders, ranking_table
from meaning.sources import glove, stand_in, vector_files
from meaning.sources.downloads import DataUnavailable


class Vectors:
    """A read-only table with one row of numbers for each key."""

    def __init__(self, keys: Iterable[str], matrix: ArrayLike | Sequence, name: str = "") -> None:
        self._keys, self._name = tuple(keys), name
        self._rows = dict(zip(self._keys, range(len(self._keys)), strict=True))
        values = np.asarray(matrix)
        if values.ndim != 2 or len(values) != len(self._keys) or not values.shape[1]:
            raise ValueError(f"{len(self._keys)} keys need a row each, not shape {values.shape}.")
        if len(self._rows) < len(self._keys):
            repeated = next(key for row, key in enumerate(self._keys) if self._rows[key] != row)
            raise ValueError(f"The key {repeated!r} occurs more than once.")
        # Copy what the caller could still change, even through a DataFrame's read-only view.
        precision = np.float32 if values.dtype in (np.float16, np.float32) else np.float64
        self._matrix = _frozen(values.astype(precision, copy=_owner(values).flags.writeable))
        if not np.isfinite(self._matrix).all():
            row = np.isfinite(self._matrix).all(axis=1).argmin()
            raise ValueError(
                f"Row {row + 1}, {self._keys[row]!r}, has a number that is not finite."
            )

    @property
    def keys(self) -> tuple[str, ...]:
        return self._keys

    @property
    def matrix(self) -> np.ndarray:
        return self._matrix

    @property
    def name(self) -> str:
        return self._name

    @cached_property
    def unit(self) -> np.ndarray:
        """The rows at length one, in float32. Zero rows stay zero."""
        lengths = np.where(self._lengths > 0, self._lengths, 1)[:, None]
        # Column by column in memory, the layout that a search reads fastest.
        return _frozen(np.divide(self.matrix, lengths, out=np.empty(self.matrix.shape, "f4", "F")))

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=np.float64))

    @cached_property
    def zero_rows(self) -> np.ndarray:
        """Rows without a direction. They are nobody's neighbour."""
        return _frozen(np.flatnonzero(self._lengths == 0))

    def index(self, key: str) -> int:
        """Return a key's row number."""
        if key not in self._rows:
            raise KeyError(f"{key!r} is not in {self.name or 'these vectors'}.{self._suggest(key)}")
        return self._rows[key]

    def subset(self, keys: Iterable[str], name: str | None = None) -> "Vectors":
        """Return the given keys alone, in the given order."""
        chosen = list(dict.fromkeys(keys))
        return Vectors(chosen, _frozen(self[chosen]), self.name if name is None else name)

    def top(self, count: int, keep: Iterable[str] = ()) -> "Vectors":
        """Return the first `count` keys (in word tables, the most frequent) and those in `keep`."""
        if count < 1:
            raise ValueError(f"Keep at least one word, not {count}.")
        extra = [keep] if isinstance(keep, str) else keep
        return self.subset([*self.keys[:count], *extra], f"{self.name}, top {count:,}")

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.matrix, index=list(self.keys)).add_prefix("d")

    def _suggest(self, key: str) -> str:
        from rapidfuzz import fuzz, process

        lower = str(key).strip().lower()
        near = process.extract(
            lower, map(str, self.keys), scorer=fuzz.ratio, limit=3, score_cutoff=70
        )
        guesses = dict.fromkeys([lower] * (lower in self) + [match[0] for match in near])
        return f" Did you mean {' or '.join(map(repr, guesses))}?" if guesses else ""

    def __getitem__(self, key: str | Iterable[str]) -> np.ndarray:
        """One key gives its vector; a list of keys gives a matrix."""
        if isinstance(key, str) or not isinstance(key, Iterable):
            return self.matrix[self.index(key)]
        return self.matrix[[self.index(one) for one in key]]

    def __contains__(self, key: object) -> bool:
        return key in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys)

    def __len__(self) -> int:
        return len(self.keys)

    def __repr__(self) -> str:
        return f"<{self.name or 'Vectors'}: {len(self):,} keys x {self.matrix.shape[1]} dimensions>"


def _owner(array: np.ndarray) -> np.ndarray:
    return array.base if isinstance(array.base, np.ndarray) else array


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = _owner(array).flags.writeable = False
    return array


# Similarity and analogy


class Rank(NamedTuple):
    rank: int
    similarity: float
    candidates: int


class Parallelogram(NamedTuple):
    """How parallel the two pairs of opposite sides are: 1 is parallel, 0 is unrelated."""

    ab_cd: float
    ac_bd: float


def cosine_similarity(a: ArrayLike, b: ArrayLike) -> float:
    """Return the cosine of the angle between two vectors."""
    a, b = normalise(a), normalise(b)
    if a.ndim != 1 or a.shape != b.shape:
        raise ValueError(f"Expected two vectors of one size, not shapes {a.shape} and {b.shape}.")
    return float(np.clip(a @ b, -1, 1))


def normalise(vectors: ArrayLike) -> np.ndarray:
    """Scale a vector, or each row of a matrix, to length one."""
    values = np.asarray(vectors, dtype=np.float64)
    lengths = np.sqrt((values * values).sum(axis=-1, keepdims=True))
    if not 0 < lengths.min(initial=1) <= lengths.max(initial=1) < np.inf:
        raise ValueError("A zero or non-finite vector has no direction, so it has no cosine.")
    return values / lengths


def most_similar(v: Vectors, key: str, topn: int = 10) -> pd.DataFrame:
    """Return the keys nearest to `key` by cosine, best first."""
    return nearest(v, v[key], topn, exclude=[key])


def analogy(
    v: Vectors, a: str, b: str, c: str, topn: int = 5, exclude_inputs: bool = True
) -> pd.DataFrame:
    """Answer "a is to b as c is to ?" with the keys nearest to b - a + c."""
    return nearest(v, v[b] - v[a] + v[c], topn, exclude=[a, b, c] if exclude_inputs else [])


def analogy_rank(v: Vectors, a: str, b: str, c: str, d: str) -> Rank:
    """Return where `d` comes in the answers to "a is to b as c is to ?"."""
    return rank_of(v, v[b] - v[a] + v[c], d, exclude=[a, b, c])


def parallelogram(v: Vectors, a: str, b: str, c: str, d: str) -> Parallelogram:
    """Return cos(b - a, d - c) and cos(c - a, d - b)."""
    return Parallelogram(
        cosine_similarity(v[b] - v[a], v[d] - v[c]), cosine_similarity(v[c] - v[a], v[d] - v[b])
    )


# A search scans the table in float32, then settles all close calls in float64. So the order
# does not depend on the processor, and exact ties stay in the table's order.


def nearest(
    v: Vectors, point: ArrayLike, topn: int = 10, exclude: Iterable[str] = ()
) -> pd.DataFrame:
    """Return the keys nearest to any point by cosine, best first."""
    if topn < 1:
        raise ValueError(f"topn must be at least 1, not {topn}.")
    direction, rough = _scan(v, point, exclude)
    rows = contenders(rough, topn)
    exact = _exact_cosines(v, rows, direction)
    best = (-exact).argsort(kind="stable")[:topn]
    keys = v.keys
    return ranking_table([keys[row] for row in rows[best].tolist()], exact[best])


def rank_of(v: Vectors, point: ArrayLike, key: str, exclude: Iterable[str] = ()) -> Rank:
    """Return the place of `key` in `nearest(v, point)`, counting from 1."""
    direction, rough = _scan(v, point, exclude)
    row = v.index(key)
    if rough[row] == -np.inf:
        raise ValueError(f"{key!r} is an excluded input or a zero vector, so it has no rank.")
    gaps = rough - rough[row]
    close = np.flatnonzero(np.abs(gaps) <= CLOSE_CALL)
    exact = _exact_cosines(v, close, direction)
    own = exact[close == row].item()
    ahead = (gaps > CLOSE_CALL).sum() + ((exact > own) | ((exact == own) & (close < row))).sum()
    return Rank(int(ahead) + 1, own, int(np.isfinite(rough).sum()))


def _scan(v: Vectors, point: ArrayLike, exclude: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    direction = normalise(point)
    if direction.shape != v.matrix.shape[1:]:
        raise ValueError(f"Expected {v.matrix.shape[1]} numbers, not shape {direction.shape}.")
    rough = v.unit @ direction.astype(np.float32)
    for key in [exclude] if isinstance(exclude, str) else exclude:
        rough[v.index(key)] = -np.inf
    rough[v.zero_rows] = -np.inf
    return direction, rough


def _exact_cosines(v: Vectors, rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return ((v.matrix[rows] * direction).sum(axis=1) / v._lengths[rows]).clip(-1.0, 1.0)


# Word vectors


def load_glove(dimensions: int = 50, top: int | None = None, keep: Iterable[str] = ()) -> Vectors:
    """Load GloVe 6B: all 400,000 words, or the `top` most frequent and those in `keep`."""
    words, matrix = glove.read_glove(dimensions)
    v = Vectors(words, _frozen(matrix), f"GloVe 6B {dimensions}d")
    return v if top is None else v.top(top, keep)


def load_stand_in() -> Vectors:
    """Load the table that ships with the course: whole words from BERT's input layer."""
    return Vectors(*stand_in.read_stand_in(), stand_in.NAME)


def load_word_vectors() -> Vectors:
    """Load GloVe or, where it cannot be had, say so and load the stand-in."""
    try:
        return load_glove()
    except DataUnavailable as reason:
        print(
            f"GloVe is not available, so these are the stand-in vectors ({stand_in.NAME}). "
            f"Your numbers will differ from those in the text.\n{reason}"
        )
        return load_stand_in()


def load_vectors(path: str | Path, member: str | None = None) -> Vectors:
    """Load GloVe, word2vec or fastText vectors (plain, gzipped or zipped) or a Parquet table."""
    file = Path(path).expanduser()
    words, matrix = vector_files.read_vectors(file, member)
    name = Path(member or file.name.removesuffix(".gz")).stem
    try:
        return Vectors(words, _frozen(matrix), name)
    except ValueError:
        repeats = pd.Index(words).duplicated()
        if not repeats.any():
            raise
    example = words[repeats.argmax()]
    message = f"{file.name} repeats {repeats.sum()} word(s), such as {example!r}; kept the first."
    warnings.warn(message, stacklevel=2)
    return Vectors(dict.fromkeys(words), _frozen(matrix[~repeats]), name)


def save_vectors(v: Vectors, path: str | Path, header: bool = True) -> None:
    """Save as `.parquet`, `.bin` or text, with `.gz` to compress. GloVe text has no header."""
    vector_files.write_vectors([str(key) for key in v], v.matrix, Path(path).expanduser(), header)


# Article vectors


def available_models() -> list[str]:
    """Return the names that `load_embeddings` accepts."""
    from meaning.sources import document_vectors

    return document_vectors.available_models()


def load_embeddings(model: str) -> pd.DataFrame:
    """Load one model's vectors for the catalog, as the columns `article_id` and `embedding`."""
    from build_manual_article_catalog import load_manual_article_catalog
    from meaning.sources import document_vectors

    digests = load_manual_article_catalog().set_index("article_id")["text_sha256"].to_dict()
    return document_vectors.read_document_vectors(model, digests)


def merge_embeddings_with_catalog(embeddings: pd.DataFrame, catalog: pd.DataFrame) -> pd.DataFrame:
    """Give each catalog row its embedding. Repeated or unmatched articles are an error."""
    for side, ids, other in [
        ("catalog", catalog["article_id"], embeddings["article_id"]),
        ("embeddings", embeddings["article_id"], catalog["article_id"]),
    ]:
        for fault, rows in [("repeated", ids.duplicated()), ("only", ~ids.isin(other))]:
            if count := rows.sum():
                first = ids[rows].iloc[0]
                raise ValueError(f"{count} article(s) {fault} in the {side}, first {first!r}.")
    return catalog.merge(embeddings, on="article_id")


def embedding_matrix(frame: pd.DataFrame) -> np.ndarray:
    """Stack the `embedding` column into a matrix with one row for each article."""
    return np.stack(frame["embedding"].tolist())


def load_article_vectors(model: str) -> Vectors:
    """Load one model's vectors for the catalog, keyed by article id."""
    frame = load_embeddings(model)
    return Vectors(frame["article_id"], embedding_matrix(frame), model)
