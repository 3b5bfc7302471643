"""The Egyptian Gazette of Alexandria, 1905-08, from Will Hanley's Digital Egyptian Gazette."""

from typing import Any

from lxml import etree

from meaning.sources.corpora.document import Document, unwrap

_NOT_ENGLISH_NEWS = etree.XPath(
    "ancestor-or-self::*[@type='advert' or @feature='prepaidAdvertisements'"
    " or starts-with(@xml:lang, 'fr')]"
)


def documents(path: str, content: bytes) -> list[Document]:
    """Return the English news items of one issue, without their tables."""
    # Eight issues close an attribute with a curly quote, and what the parser would save from that
    # differs between its versions. One more lacks an end tag.
    content = content.replace('"item”>'.encode(), b'"item">')
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
    issue = etree.fromstring(content, parser)
    etree.strip_elements(issue, "{*}table", with_tail=False)
    date = path[:10]
    return [
        _item(division, date)
        for division in issue.iter("{*}div")
        if division.get("type") == "item" and not _NOT_ENGLISH_NEWS(division)
    ]


def _item(division: Any, date: str) -> Document:
    paragraphs = [_text(part) for part in division.iterfind("{*}p")]
    titles = [_text(head) for head in division.iterfind("{*}head")]
    # Transcribers often put headlines in paragraphs.
    while paragraphs and paragraphs[0].isupper() and len(paragraphs[0].split()) <= 10:
        titles.append(paragraphs.pop(0))
    headline = " / ".join(title.rstrip(". ") for title in titles[:2] if title)
    text = " ".join(filter(None, paragraphs))
    return Document(date, "Egyptian Gazette", headline or f"Egyptian Gazette, {date}", text)


def _text(element: Any) -> str:
    return unwrap("".join(element.itertext()))
