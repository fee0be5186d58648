"""Which reader takes which file, and which parser takes which markup."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from corpusmill.core.errors import MachineError, is_machine_fault
from corpusmill.readers.base import Nest, Parsed, Raw, ReadParams, Refusal, UnreadableError, out_of_room, require_size
from corpusmill.readers.packing import OPENERS
from corpusmill.readers.signatures import require_true_suffix


class Format(NamedTuple):
    reader: str  # module:function, imported on first use because some libraries are slow to load
    light: bool = False  # so quick to read that small files share a job
    streamed: bool = False  # never held whole, so max_file_mb does not apply
    holds_files: bool = False  # its reader is also told how deep it lies in other such files


def _also_packed(*suffixes: str) -> list[str]:
    return [suffix + packing for suffix in suffixes for packing in ("", *OPENERS)]


def _record_files(reader: str, *suffixes: str) -> dict[str, Format]:
    return {ending: Format(reader, light=ending in suffixes, streamed=True) for ending in _also_packed(*suffixes)}


FORMATS = {
    ".md": Format("markdown:read_markdown", light=True),
    ".markdown": Format("markdown:read_markdown", light=True),
    ".mdx": Format("markdown:read_markdown", light=True),
    **dict.fromkeys(_also_packed(".txt", ".log"), Format("text:read_text", light=True)),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), Format("html:read_html", light=True)),
    **_record_files("json_files:read_json_lines", ".jsonl", ".ndjson"),
    **_record_files("json_files:read_json", ".json"),
    **_record_files("delimited:read_delimited", ".csv", ".tsv"),
    ".parquet": Format("parquet:read_parquet", streamed=True),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".et"), Format("workbook:read_workbook")),
    ".pdf": Format("pdf:read_pdf"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"), Format("image:read_image")),
    **dict.fromkeys((".docx", ".docm", ".dotx"), Format("office.word:read_word")),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), Format("office.powerpoint:read_powerpoint")),
    **dict.fromkeys(
        (".doc", ".ppt", ".pps", ".rtf", ".odt", ".odp", ".ods", ".wps", ".dps"),
        Format("office.libreoffice:read_converted"),
    ),
    ".epub": Format("epub:read_epub"),
    ".eml": Format("mail:read_mail", light=True, holds_files=True),
    **dict.fromkeys((".mht", ".mhtml"), Format("mail:read_saved_page", light=True)),
    ".zip": Format("archive:read_zip", streamed=True, holds_files=True),
    **{f".xml{packing}": Format("xml:read_xml", streamed=True) for packing in ("", ".gz", ".bz2")},
    **dict.fromkeys((".warc", ".warc.gz", ".wet", ".wet.gz"), Format("warc:read_warc", streamed=True)),
}

_MENDS = {
    **dict.fromkeys((".rar", ".7z", ".tar", ".tgz", *OPENERS), "unpack it, or pack it as ZIP"),
    ".msg": "save the mail as .eml",
}

PARSERS = {
    "markdown": "markdown:parse_markdown",
    "text": "text:parse_text",
    "field": "field_text:parse_field",
    "html": "html:parse_page",
    "html_fragment": "html:parse_fragment",
    "wikitext": "mediawiki:parse_wikitext",
}


_import = cache(import_module)  # asked for each record


def _load(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(_import(f"corpusmill.readers.{module}"), function)


def format_suffix(name: str) -> str:
    """The longest ending of `name` that has a reader, such as `.warc.gz`; else its last suffix."""
    base = name.rstrip("/").rpartition("/")[2].lstrip(".").lower()
    ending = ""
    while (dot := base.find(".", 1)) > 0:
        ending = base = base[dot:]
        if ending in FORMATS:
            break
    return "" if ending == "." else ending


def system_file(name: str) -> Refusal | None:
    """The refusal for a file that a program left beside the documents."""
    base = name.rpartition("/")[2]
    if base.startswith(("~$", ".~lock.")):
        return Refusal("lock_file", "an office program's lock file, skipped")
    if base.startswith("._") or base.lower() in {".ds_store", "thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}:
        return Refusal("system_file", "a system's own file, skipped")
    return None


def read_file(path: Path, params: ReadParams, nest: Nest | None = None) -> Iterator[Raw | Refusal]:
    """Everything in a file, and at least one item. A fault in the file ends it with a Refusal."""
    found = False
    try:
        for item in _open_reader(path, params, nest):
            found = True
            yield item
    except UnreadableError as error:
        yield error.refusal
    except RecursionError:
        yield Refusal("too_deep", "its parts are nested too deeply: flatten them, or save it as PDF")
    except MemoryError:
        yield Refusal("crashed", "its reader ran out of memory: split it, or lower CORPUSMILL_WORKERS", retry=True)
    except MachineError:  # from a file inside this one
        raise
    except Exception as error:  # libraries raise all sorts on damaged files, and one file must not stop a run
        if is_machine_fault(error):
            raise out_of_room(error) from None
        yield Refusal("damaged", f"could not be read ({type(error).__name__}): open it and save it again")
    else:
        if not found:
            yield Refusal("empty", "the file holds no text: remove it")


def require_format(name: str, size: int, params: ReadParams) -> str:
    """The suffix of a file that has a reader and is not too large for it."""
    suffix = format_suffix(name)
    if suffix not in FORMATS:
        kind = f"{suffix} files" if suffix else "files without a suffix"
        mend = _MENDS.get(suffix, "save it as PDF, Word, Markdown or text")
        raise UnreadableError("unsupported", f"there is no reader for {kind}: {mend}")
    if not FORMATS[suffix].streamed:
        require_size(size, params.max_file_mb, "max_file_mb")
    return suffix


def _open_reader(path: Path, params: ReadParams, nest: Nest | None) -> Iterator[Raw | Refusal]:
    size = path.stat().st_size
    suffix = require_format(path.name, size, params)
    if not size:
        return iter(())
    require_true_suffix(path, suffix)
    reader = _load(FORMATS[suffix].reader)
    place = [nest or Nest(size)] if FORMATS[suffix].holds_files else []
    items: Iterator[Raw | Refusal] = reader(path, params, *place)
    return items


def parse(raw: Raw) -> Parsed:
    """A document's blocks, with the title and fields from its reader and its markup together."""
    parsed: Parsed = _load(PARSERS[raw.syntax])(raw.markup) if raw.syntax else Parsed([])
    return Parsed(raw.blocks + parsed.blocks, raw.title or parsed.title, parsed.fields | raw.fields)
