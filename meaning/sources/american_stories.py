"""Pick articles out of American Stories (Dell et al. 2023, CC BY 4.0), a batch at a time."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meaning.sources.downloads import DataUnavailable, download
from meaning.sources.files import atomic_write
from meaning.sources.progress import progress
from meaning.sources.table_output import write_csv
from settings import config, is_offline

REPOSITORY = "biglam/AmericanStories-parquet"
FIRST_YEAR, LAST_YEAR = 1774, 1963
#: The archive's columns, and what the course calls them.
COLUMNS = {
    "article_id": "article_id",
    "date": "date",
    "newspaper_name": "source",
    "edition": "edition",
    "page": "page",
    "headline": "headline",
    "byline": "byline",
    "article": "text",
}
SCHEMA = pa.schema([(name, pa.string()) for name in [*COLUMNS.values(), "url"]])

_ID = re.compile(r"\d+_(?P<date>\d{4}-\d\d-\d\d)_p(?P<page>\w+?)_(?P<lccn>[a-z]*\d+)_[\w-]+")
_SUFFIX = r"\.\w+$"
# The archive has been laid out both as 1873/train-*.parquet and as data/1873-*.parquet.
_SHARD = re.compile(r"(?:.*/)?(\d{4})(?:/|-\d{5}-of-)[^/]*\.parquet")
_ADVICE = f"Download the years you need from huggingface.co/datasets/{REPOSITORY}; use --source."
_BATCH_ROWS = 2048


def find_articles(
    years: Iterable[int] = (),
    start: str | None = None,
    end: str | None = None,
    keywords: Sequence[str] = (),
    ids: Sequence[str] = (),
    source: Path | None = None,
) -> Iterator[pa.Table]:
    """Yield tables of the articles that meet every condition given.

    `start` and `end` are days like 1873-09-18, both included. An article needs one of the
    `keywords`, as whole words in any case. `source` is a folder to read instead of the hub.
    """
    wanted = {re.sub(_SUFFIX, "", article.strip()) for article in ids}
    chosen = _years(set(years), start, end, wanted)
    pattern, unseen = _keyword_pattern(keywords), set(wanted)
    shards = _local_shards(source, chosen) if source else _hub_shards(chosen)
    for table in progress(_tables(shards), "American Stories", unit="batch"):
        if wanted:
            bare = pc.replace_substring_regex(table["article_id"], _SUFFIX, "")
            found = pc.is_in(bare, pa.array(wanted))
            unseen -= set(bare.filter(found).to_pylist())
            table = table.filter(found)
        if start:
            table = table.filter(pc.field("date") >= start)
        if end:
            table = table.filter(pc.field("date") <= end)
        if pattern:
            both = pc.binary_join_element_wise(table["headline"], table["text"], "\n")
            table = table.filter(pc.match_substring_regex(both, pattern, ignore_case=True))
        if len(table):
            urls = pa.array(map(scan_url, table["article_id"].to_pylist()), pa.string())
            yield table.append_column("url", urls)
        if wanted and not unseen:
            return
    if unseen:
        raise ValueError(f"{len(unseen)} id(s) are not in the archive, first {min(unseen)!r}.")


def save_articles(tables: Iterable[pa.Table], path: Path) -> int:
    """Write what `find_articles` yields to Parquet or CSV as it arrives. Return the count."""
    count = 0

    def counted() -> Iterator[pa.Table]:
        nonlocal count
        for table in tables:
            count += len(table)
            yield table
        if not count:
            raise ValueError("No article matches. Widen the dates or add keywords.")

    if path.suffix.lower() == ".csv":
        rows = (row.values() for table in counted() for row in table.to_pylist())
        write_csv(path, SCHEMA.names, rows)
    else:
        with (
            atomic_write(path) as scratch,
            scratch.open("wb") as stream,
            pq.ParquetWriter(stream, SCHEMA) as writer,
        ):
            for table in counted():
                writer.write_table(table)
    return count


def scan_url(article_id: str) -> str:
    """The address of the page that an article was read from, if its id gives the page."""
    match = _ID.match(article_id)
    if not match or not match["page"].isdigit():
        return ""
    # The last but one field is the day followed by the edition.
    edition = re.search(rf"_{match['date'].replace('-', '')}(\d\d)_", article_id)
    return (
        f"https://chroniclingamerica.loc.gov/lccn/{match['lccn']}/{match['date']}/"
        f"ed-{int(edition[1]) if edition else 1}/seq-{match['page']}/"
    )


def _years(years: set[int], start: str | None, end: str | None, ids: set[str]) -> list[int]:
    if start and end and start > end:
        raise ValueError(f"The window starts on {start}, after its end on {end}.")
    if not years and ids:
        for article in sorted(ids):
            if not (match := _ID.fullmatch(article)):
                raise ValueError(
                    f"{article!r} is not an article id, which starts 12_1873-09-19_p1."
                )
            years.add(int(match["date"][:4]))
    if not years and start and end:
        years = set(range(int(start[:4]), int(end[:4]) + 1))
    if not years:
        raise ValueError("Say which articles: --year, or both --start and --end, or --id.")
    if min(years) < FIRST_YEAR or max(years) > LAST_YEAR:
        raise ValueError(f"American Stories covers {FIRST_YEAR} to {LAST_YEAR}.")
    return sorted(years)


def _keyword_pattern(keywords: Sequence[str]) -> str:
    """Whole words or phrases, wherever the lines break. A final * matches any ending."""
    patterns = []
    for keyword in keywords:
        if not (words := keyword.strip().rstrip("*").split()):
            raise ValueError("A keyword is empty.")
        ending = "" if keyword.strip().endswith("*") else r"(?:\W|$)"
        patterns.append(r"(?:^|\W)" + r"\s+".join(map(re.escape, words)) + ending)
    return "|".join(patterns)


def _tables(shards: Iterable[Path]) -> Iterator[pa.Table]:
    for shard in shards:
        try:
            # With a buffer and no read-ahead, even a huge row group is read a page at a time.
            with (
                shard.open("rb") as stream,
                pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False) as file,
            ):
                if missing := set(COLUMNS) - set(file.schema_arrow.names):
                    raise ValueError(f"{shard} has no column {min(missing)!r}.")
                for batch in file.iter_batches(_BATCH_ROWS, columns=list(COLUMNS)):
                    cells = [batch[name].cast(pa.string()).fill_null("") for name in COLUMNS]
                    yield pa.table(cells, names=list(COLUMNS.values()))
        except pa.ArrowException as error:
            raise ValueError(f"{shard} is cut off or damaged. Download it again.") from error


def _of_years(names: Iterable[str], years: list[int], place: object) -> list[str]:
    dated = {name: int(match[1]) for name in names if (match := _SHARD.fullmatch(name))}
    if missing := set(years) - set(dated.values()):
        raise DataUnavailable(f"{place} has no file like {min(missing)}/train-*.parquet.")
    return sorted(name for name in dated if dated[name] in years)


def _local_shards(folder: Path, years: list[int]) -> list[Path]:
    names = (path.as_posix() for path in folder.resolve().rglob("[!.]*.parquet"))
    return list(map(Path, _of_years(names, years, folder)))


def _hub_shards(years: list[int]) -> Iterator[Path]:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    folder = config("CACHE_DIR") / "american-stories"
    listing = f"{hub}/api/datasets/{REPOSITORY}/tree/main?recursive=true"
    digests = _latest_listing(listing, folder / "listing.json")
    for name in _of_years(digests, years, REPOSITORY):
        # Named by digest, so a file that the archive has since replaced is not reused.
        year = _SHARD.sub(r"\1", name)
        target = folder / year / f"{digests[name]}.parquet"
        url = f"{hub}/datasets/{REPOSITORY}/resolve/main/{name}"
        yield download(url, target, partial(_has_digest, digests[name]), _ADVICE)


def _latest_listing(url: str, kept: Path) -> dict[str, str]:
    """Ask the hub. Without it, its last answer says which files make up a year."""
    try:
        digests = _list_hub(url)
    except DataUnavailable:
        if not kept.exists():
            raise
        return json.loads(kept.read_bytes())
    # A class's shared cache may be read-only.
    with suppress(OSError), atomic_write(kept) as scratch:
        scratch.write_text(json.dumps(digests), encoding="utf-8")
    return digests


def _list_hub(url: str) -> dict[str, str]:
    """Each large file's path and SHA-256, from every page of the hub's listing."""
    import requests

    if is_offline():
        raise DataUnavailable(f"{_ADVICE} (OFFLINE is set)")
    digests = {}
    try:
        while url:
            reply = requests.get(url, timeout=(5, 30))
            reply.raise_for_status()
            for entry in reply.json():
                if "lfs" in entry:
                    digests[entry["path"]] = bytes.fromhex(entry["lfs"]["oid"]).hex()
            url = reply.links.get("next", {}).get("url", "")
    except requests.RequestException as error:
        raise DataUnavailable(f"{_ADVICE} (the hub did not list its files)") from error
    return digests


def _has_digest(expected: str, path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == expected
