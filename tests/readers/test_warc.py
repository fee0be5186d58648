import gzip

import pytest

PAGE = "<title>检修</title><nav><a href='/'>首页</a></nav><p>泵站已经完成检修，今天恢复供水。</p>"
TEXT = "泵站已经完成检修，今天恢复供水。"


def record(kind, block, url="https://example.com/a", media_type="application/http; msgtype=response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {media_type}\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(body=None, status="200 OK", headers="Content-Type: text/html", **options):
    return record("response", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + (body or PAGE.encode()), **options)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.warc", b"".join),
        ("a.warc.gz", lambda records: b"".join(map(gzip.compress, records))),
        ("a.warc.gz", lambda records: gzip.compress(b"".join(records))),
    ],
)
def test_every_capture_is_a_record_or_a_ledger_row(clean_file, name, pack):
    records = [
        record("request", b"GET /a HTTP/1.1\r\n\r\n"),
        response(),
        response(status="404 Not Found", url="https://example.com/gone"),
        response(b"\x89PNG", headers="Content-Type: image/png"),
        record("revisit", b""),
    ]
    (page,), drops = clean_file(name, pack(records))
    assert (page.text, page.metadata["fields"]) == (TEXT, {"url": "https://example.com/a"})
    assert [drop.reason for drop in drops] == ["http_status", "unsupported", "duplicate"]
    assert drops[0].detail["member"] == "https://example.com/gone"


def test_a_body_is_unchunked_unpacked_and_decoded(clean_file):
    packed = gzip.compress(PAGE.encode("gbk"))
    body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    (page,), _ = clean_file("a.warc", response(body, headers="Transfer-Encoding: chunked\r\nContent-Encoding: gzip"))
    assert page.text == TEXT


def test_other_formats_go_to_their_own_reader(clean_file):
    capture = record("resource", f"# 通知\n\n{TEXT}".encode(), "https://example.com/a.md", "text/plain")
    (page,), _ = clean_file("a.warc", capture)
    assert (page.metadata["format"], page.metadata["title"]) == ("md", "通知")
    assert page.metadata["fields"] == {"url": "https://example.com/a.md"}


def test_wet_lines_are_paragraphs_and_the_url_is_masked(clean_file):
    capture = record("conversion", b"First line\nSecond line", "https://example.com/?to=li%40example.org", "text/plain")
    (page,), _ = clean_file("a.wet", capture)
    assert page.text == "First line\n\nSecond line"
    assert "example.org" not in str(page.metadata)


def test_an_oversized_page_costs_only_itself(clean_file):
    large = response(gzip.compress(b"a" * 2_000_000), headers="Content-Encoding: gzip", url="https://example.com/b")
    pages, drops = clean_file("a.warc", large + response(), read={"max_document_mb": 1})
    assert (len(pages), [drop.reason for drop in drops]) == (1, ["too_large"])


@pytest.mark.parametrize(("name", "pack"), [("a.warc", bytes), ("a.warc.gz", gzip.compress)])
def test_a_cut_anywhere_keeps_earlier_pages_and_is_reported(clean_file, name, pack):
    first = pack(response()) + pack(record("metadata", b"a" * 100_000))
    second = pack(response(url="https://example.com/b"))
    for cut in range(12, len(second) - 12, 46):
        pages, drops = clean_file(name, first + second[:cut])
        assert [page.text for page in pages] == [TEXT], cut
        assert [drop.reason for drop in drops] in (["truncated"], ["damaged"]), cut


def test_another_format_is_named_as_such(clean_file):
    assert [drop.reason for drop in clean_file("a.warc", PAGE)[1]] == ["mislabelled"]


def test_reading_goes_on_after_stray_bytes(clean_file):
    pages, drops = clean_file("a.warc", response() + b"stray\nbytes\n" + response(url="https://example.com/b"))
    assert (len(pages), [drop.reason for drop in drops]) == (2, ["damaged"])
