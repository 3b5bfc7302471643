"""The quick parts of a search: find the best few of many scores, and lay them out as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

#: Cosines that are this close in float32 may be in the wrong order.
CLOSE_CALL = 1e-5

_COLUMNS = pd.Index(["key", "similarity"])
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)  # what pandas calls "str"


def contenders(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the places of the `count` best scores, and of close calls. Minus infinity is out."""
    # The count-th best of a sample is a floor under the count-th best of all: no sort is needed.
    step = 1 + len(scores) // (512 * count)
    places = _above_floor(scores, scores[::step], count)
    if step > 1:
        survivors = scores[places]
        return places[_above_floor(survivors, survivors, count)]
    return places


def _above_floor(scores: np.ndarray, sample: np.ndarray, count: int) -> np.ndarray:
    floor = np.partition(sample, -count).item(-count) if count <= len(sample) else -np.inf
    return (scores > floor - CLOSE_CALL).nonzero()[0]


def ranking_table(keys: Sequence[str], similarities: np.ndarray) -> pd.DataFrame:
    """Do what `pd.DataFrame` would, without checks that take longer than a small search."""
    try:
        column = pd.arrays.ArrowStringArray(pa.array(keys, pa.large_string()), dtype=_TEXT)
    except pa.ArrowTypeError:  # keys that are not text, such as years
        return pd.DataFrame({"key": keys, "similarity": similarities})
    blocks = [(column, np.array([0])), (similarities[None], np.array([1]))]
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(keys)), _COLUMNS.view())
