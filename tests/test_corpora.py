"""The corpus readers: on made-up files in each format, and on the traps in the real ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meaning.sources.catalog.candidates import LONGEST, SHORTEST, split_passages
from meaning.sources.catalog.passages import read_documents
from meaning.sources.corpora import british, gazette, presidential, reuters
from meaning.sources.corpora.beige_book import load_beige_book
from meaning.sources.corpora.document import Document


def test_gazette_keeps_english_news_from_a_broken_file():
    issue = b"""<TEI xmlns="http://www.tei-c.org/ns/1.0">
      <div type="item"><head>AN EXAMPLE.</head><p>SECOND TITLE</p>
        <p>Cairo, <date>May 2</date>. Shares were
           firm.</p><p><table><row>1 2 3</row></table></p></div>
      <div type="item" xml:lang="fr"><p>La bourse.</p></div>
      <div feature="prepaidAdvertisements"><div type="item"><p>Room to let.</p></div></div>
      <div type="item"><p>No title here.</p>"""
    assert [(d.headline, d.text) for d in gazette.documents("1907-05-03.xml", issue)] == [
        ("AN EXAMPLE / SECOND TITLE", "Cairo, May 2. Shares were firm."),
        ("Egyptian Gazette, 1907-05-03", "No title here."),
    ]


def test_gazette_loses_nothing_after_a_curly_quote():
    items = '<div type="item”><p>One.</p></div><div type="item"><p>Two.</p></div>'
    issue = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{items}</TEI>'.encode()
    assert [d.text for d in gazette.documents("1907-05-03.xml", issue)] == ["One.", "Two."]


def test_reuters_loses_its_markup_and_keeps_flashes_empty():
    file = (
        b'<REUTERS ID="1"><DATE> 2-MAR-1987 09:00</DATE><PLACES><D>uk</D><D>usa</D></PLACES>'
        b"<TITLE>EXAMPLE &lt;X></TITLE><BODY>One\nline.\n&\\tTwo.\n REUTER\n&#3;</BODY></REUTERS>"
        b'<REUTERS ID="2"><DATE>19-OCT-1987 10:00</DATE><TITLE>FLASH</TITLE></REUTERS>'
    )
    assert reuters.documents("a.sgm", file) == [
        Document("1987-03-02", "Reuters", "EXAMPLE <X>", "One line. Two.", "uk"),
        Document("1987-10-19", "Reuters", "FLASH", ""),
    ]


def test_file_names_give_dates_and_citations():
    (item,) = british.documents("x/0002194_18251214_art0001.txt", b"the mar-\nket in\nLondon")
    assert item[:4] == ("1825-12-14", "The Sun", "The Sun, 1825-12-14", "the market in London")
    (speech,) = presidential.documents("data/1900-01-02-a-talk-0.txt", b"President: A B\n\nHello.")
    assert (speech.date, speech.headline, speech.text) == ("1900-01-02", "A B: a talk", "Hello.")


@given(st.lists(st.integers(1, 300), max_size=12))
def test_passages_are_whole_sentences_at_the_position_they_claim(lengths):
    words = [word for n, size in enumerate(lengths) for word in [f"W{n}"] * size + ["end."]]
    reached = 0
    for first, last, text in split_passages(" ".join(words)):
        assert text.split() == words[first - 1 : last]
        assert first > reached and SHORTEST <= len(text.split()) <= LONGEST
        assert words[first - 2] == words[last - 1] == "end."
        reached = last


@pytest.mark.needs_data("beige-book")
def test_beige_book_has_each_true_report_once():
    reports = load_beige_book()
    assert reports["date"].nunique() == 481
    assert len(reports) == 481 * 13 - 5
    assert not reports["text"].str[200:600].duplicated().any()
    assert not reports["text"].str.contains("\n|not a commentary on the views").any()
    assert reports["text"].str.len().min() > 1000


@pytest.mark.needs_data("reserve-bank-of-australia")
def test_rba_days_become_dates():
    ((_, documents),) = read_documents("reserve-bank-of-australia")
    assert len(documents) == 233 + 201
    assert (documents[0].date, documents[233].date) == ("1990-01-23", "2006-10-03")
