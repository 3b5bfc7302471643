"""Timing, peak memory and the table that every benchmark prints.

A benchmark is a module in this folder with a `run()` generator that yields `Row`s.
"""

import gc
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import psutil
import pyarrow as pa


class Measurement(NamedTuple):
    seconds: float
    #: The most memory held during the call, child processes included, less what was held before.
    megabytes: float
    result: Any


class Row(NamedTuple):
    job: str
    size: str
    ours: Measurement
    peer: Measurement | None = None
    #: The peer's name if it is not gensim, and evidence that the work is of the same quality.
    note: str = ""


def measure(work: Callable[[], Any], repeats: int = 1) -> Measurement:
    """Call `work`, and keep the best time and the highest memory of `repeats` calls."""
    _return_freed_memory()
    process, finished = psutil.Process(), threading.Event()
    readings = [_resident(process)]

    def watch() -> None:
        while not finished.wait(0.05):
            readings.append(_resident(process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    times = []
    try:
        for _ in range(repeats):
            result = None  # free the last repeat's memory
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            readings.append(_resident(process))
    finally:
        finished.set()
        watcher.join()
    return Measurement(min(times), (max(readings) - readings[0]) / 1e6, result)


def _return_freed_memory() -> None:
    """Otherwise a job would reuse it unseen. Arrow's system pool asks the C library to let go."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()


def _resident(process: psutil.Process) -> int:
    try:
        return sum(member.memory_info().rss for member in [process, *process.children(True)])
    except psutil.NoSuchProcess:
        return process.memory_info().rss


HEADER = (
    "| Job | Input | Ours | Peer | Speed-up | Peak MB, ours / peer | Note |\n"
    "|---|---|--:|--:|--:|--:|---|"
)


def format_row(row: Row) -> str:
    ours, peer = row.ours, row.peer
    cells = [
        row.job,
        row.size,
        _duration(ours.seconds),
        _duration(peer.seconds) if peer else "",
        f"{peer.seconds / ours.seconds:.1f}x" if peer else "",
        f"{ours.megabytes:.0f}" + (f" / {peer.megabytes:.0f}" if peer else ""),
        row.note,
    ]
    return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"
