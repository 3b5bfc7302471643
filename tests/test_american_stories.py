"""The archive is stood in for by example articles, written here in its schema."""

import hashlib

import pandas as pd
import pytest

from meaning.commands.texts import american_stories
from meaning.sources.american_stories import REPOSITORY, find_articles, scan_url
from meaning.sources.downloads import DataUnavailable
from meaning.sources.user_corpus import read_corpus
from tests.embedding_server import Handler, serve

EXAMPLES = [
    ("1873-09-17", None, "A Hispanic festival."),
    ("1873-09-18", "PANIC!", "=Crowds in the street."),
    ("1873-09-19", "", "A bank\nrun began (c.o.d.)"),
    ("1873-09-20", "", "Bankers panicked."),
    ("1874-01-02", "", "The panic is over."),
]
IDS = [f"7_{day}_p2_sn1234_0027_{day.replace('-', '')}01_0459" for day, _, _ in EXAMPLES]


@pytest.fixture
def archive(tmp_path):
    table = pd.DataFrame(EXAMPLES, columns=["date", "headline", "article"]).assign(
        article_id=[f"{article}.json" for article in IDS],
        newspaper_name="The Example",
        edition="01",
        page="p2",
        byline="",
    )
    for name, rows in {
        "1873/train-00000-of-00002": table[:2],
        "1873/train-00001-of-00002": table[2:4],
        "data/1874-00000-of-00001-abc": table[4:],
    }.items():
        (tmp_path / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
        rows.to_parquet(tmp_path / "archive" / f"{name}.parquet", row_group_size=1)
    return tmp_path / "archive"


def found(**request):
    ids = [article for table in find_articles(**request) for article in table["article_id"]]
    return [IDS.index(str(article).removesuffix(".json")) for article in ids]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"years": [1873]}, [0, 1, 2, 3]),
        ({"start": "1873-09-20", "end": "1874-01-02"}, [3, 4]),
        ({"years": [1873], "end": "1873-09-18"}, [0, 1]),
        ({"years": [1873], "keywords": ["panic", "bank run"]}, [1, 2]),
        ({"years": [1873, 1874], "keywords": ["panic*"]}, [1, 3, 4]),
        ({"years": [1873], "keywords": ["(c.o.d.)"]}, [2]),
        ({"ids": [IDS[4], f"{IDS[0]}.json"]}, [0, 4]),
    ],
)
def test_selection(archive, asked, expected):
    assert found(source=archive, **asked) == expected


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"keywords": ["panic"]}, "Say which articles"),
        ({"years": [1987]}, "covers 1774 to 1963"),
        ({"years": [1907]}, "no file like 1907"),
        ({"ids": ["cooke"]}, "not an article id"),
        ({"ids": [IDS[0], "9" + IDS[0]]}, "not in the archive, first '97_"),
        ({"start": "1874-01-01", "end": "1873-01-01"}, "after its end"),
    ],
)
def test_mistakes_are_named(archive, asked, message):
    with pytest.raises((ValueError, DataUnavailable), match=message):
        found(source=archive, **asked)


@pytest.mark.parametrize(("name", "guard"), [("out.parquet", ""), ("out.csv", "'")])
def test_the_result_is_a_corpus_and_survives_a_failed_import(archive, tmp_path, name, guard):
    output = tmp_path / name
    american_stories(output, year=[1873], keyword=["panic"], source=archive)
    with pytest.raises(FileExistsError):
        american_stories(output, year=[1874], source=archive)
    with pytest.raises(ValueError, match="No article matches"):
        american_stories(output, year=[1874], keyword=["zebra"], source=archive, overwrite=True)
    article = read_corpus(output).squeeze()
    assert article["text"] == guard + "=Crowds in the street."
    assert article["url"] == "https://chroniclingamerica.loc.gov/lccn/sn1234/1873-09-18/ed-1/seq-2/"


def test_a_page_that_the_id_does_not_give_has_no_address():
    assert scan_url(IDS[0].replace("_p2_", "_pNone_")) == ""


class Hub(Handler):
    """Lists one file a page, as the hub's tree API does with a thousand."""

    def do_GET(self):  # noqa: N802
        files, listing = self.server.files, f"/api/datasets/{REPOSITORY}/tree/main?recursive=true"
        if not self.path.startswith(listing):
            name = self.path.removeprefix(f"/datasets/{REPOSITORY}/resolve/main/")
            self.server.fetched.append(name)
            return self.reply(200, files[name][: self.server.cut])
        page = int(self.path.partition("&cursor=")[2] or 0)
        name = list(files)[page]
        entry = {"path": name, "lfs": {"oid": hashlib.sha256(files[name]).hexdigest()}}
        link = f'<{self.server.url}{listing}&cursor={page + 1}>; rel="next"'
        more = {"Link": link} if page + 1 < len(files) else {}
        self.reply(200, [{"type": "directory", "path": "1873"}, entry], **more)


@pytest.fixture
def hub(archive, tmp_path, monkeypatch):
    with serve(Hub) as hub:
        paths = sorted(archive.rglob("*.parquet"))
        hub.files = {path.relative_to(archive).as_posix(): path.read_bytes() for path in paths}
        hub.fetched, hub.cut = [], None
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("CACHE_DIR", str(tmp_path / "cache"))
        yield hub


def test_only_the_years_asked_for_are_downloaded_once_and_checked(hub, monkeypatch):
    with pytest.raises(DataUnavailable, match="OFFLINE"):
        found(years=[1874])
    monkeypatch.setenv("OFFLINE", "0")
    assert found(years=[1874]) == found(years=[1874]) == [4]
    assert hub.fetched == ["data/1874-00000-of-00001-abc.parquet"]
    hub.cut = 100
    with pytest.raises(DataUnavailable, match="digest does not match"):
        found(years=[1873])


def test_offline_a_whole_cached_year_is_read_and_part_of_one_is_refused(hub, monkeypatch):
    monkeypatch.setenv("OFFLINE", "0")
    assert found(ids=[IDS[0]]) == [0] and found(years=[1874]) == [4]
    monkeypatch.setenv("OFFLINE", "1")
    assert found(years=[1874]) == [4]
    with pytest.raises(DataUnavailable, match="OFFLINE"):
        found(years=[1873])  # the search for one id stopped before that year's second file
