"""The URL list, fetched into a folder of pages and a ledger."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import httpx
from warcio.warcwriter import WARCWriter  # type: ignore[import-untyped]

from corpusmill.clean import CleanParams, Rules
from corpusmill.clean.document import clean_name
from corpusmill.collect.fetch import Fetcher, NotFetchedError, parse_url
from corpusmill.collect.params import CollectParams
from corpusmill.core import Drop, ShardWriter, UsageError, load_params, make_id
from corpusmill.core.cache import Cache
from corpusmill.core.journal import Journal
from corpusmill.core.progress import progress, say
from corpusmill.readers import UnreadableError
from corpusmill.readers.decoding import decode_text

_COMMENT = re.compile(r"(?:^|\s)#.*")
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@")
_NO_TIME = "1970-01-01T00:00:00Z"  # WARC wants a date, and an unchanged page must keep its bytes


class _Capture(NamedTuple):
    warc: bytes
    final_url: str
    size: int  # of the page itself


def fetch_list(
    urls: Path, folder: Path, ledger: Path, params: CollectParams, counts: Counter[str], cache: Cache | None = None
) -> Iterator[dict[str, Any]]:
    """Save each page below `folder`, and give its entry for the manifest. `cache` keeps them for a stopped run."""
    listed = _read_list(urls)
    journal = Journal(cache, __name__, params.allowed_domains, params.max_page_mb, params.user_agent)
    cleaning = load_params("clean", CleanParams)
    rules = Rules(cleaning.normalise, cleaning.mask)  # only masking applies to the ledger, so no word list is read
    seen: dict[str, int] = {}
    with closing(Fetcher(params)) as fetcher, ShardWriter(ledger) as rows:
        for line, text in progress(listed, "collect", len(listed)):
            try:
                url = parse_url(text)
                if seen.setdefault(str(url), line) != line:
                    raise NotFetchedError("duplicate", f"already listed on line {seen[str(url)]}")
                page = journal.once(str(url), _Capture, partial(_capture, fetcher, url))
            except NotFetchedError as error:
                rows.write([_ledger_row(text, line, error, rules)])
                counts.update(("in", "dropped", f"reasons/{error.reason}"))
            else:
                name = f"{url.raw_host.decode().replace(':', '-')}/{make_id(url)}.warc"
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(page.warc)
                counts.update({"in": 1, "kept": 1, "bytes": page.size})
                yield {"file": name, "url": str(url), "final_url": page.final_url, "bytes": page.size}
    if journal.recalled:
        say(f"collect: {journal.recalled:,} of the pages were fetched by a run that was stopped")


def _read_list(path: Path) -> list[tuple[int, str]]:
    try:
        lines = decode_text(path.read_bytes()).splitlines()
    except UnreadableError as error:
        raise UsageError(f"{path}: {error}") from None
    listed = [(number, url) for number, line in enumerate(lines, 1) if (url := _COMMENT.sub("", line).strip())]
    if not listed:
        raise UsageError(f"{path} lists no URL: add one a line, or set collect.enabled to false")
    return listed


def _ledger_row(url: str, line: int, error: NotFetchedError, rules: Rules) -> Drop:
    detail = error.detail | {"message": clean_name(str(error), rules), "line": line}
    return Drop(make_id(url, line), clean_name(unquote(_CREDENTIALS.sub("", url)), rules), error.reason, detail)


def _capture(fetcher: Fetcher, url: httpx.URL) -> _Capture:
    """A WARC file of one record holds any format, byte for byte, with its address."""
    reply, file = fetcher.page(url), BytesIO()
    media_type = re.sub(r"[^ -~]", "", reply.headers.get("Content-Type", "text/html"))
    headers = {"WARC-Date": _NO_TIME, "WARC-Record-ID": f"<urn:corpusmill:{make_id(url)}>"}
    writer = WARCWriter(file, gzip=False)
    record = writer.create_warc_record(
        str(reply.url), "resource", BytesIO(reply.body), len(reply.body), media_type, warc_headers_dict=headers
    )
    writer.write_record(record)
    return _Capture(file.getvalue(), str(reply.url), len(reply.body))
