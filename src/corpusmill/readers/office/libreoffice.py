"""Old Office files, RTF and OpenDocument, which LibreOffice converts to the new formats."""

import io
import os
import shutil
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from xlrd.compdoc import CompDoc, CompDocError  # type: ignore[import-untyped]

from corpusmill.readers.base import MB, Raw, ReadParams, Refusal, UnreadableError, cut_short, missing_tool, out_of_room
from corpusmill.readers.formats import read_file
from corpusmill.readers.signatures import COMPOUND_FILE, encrypted
from corpusmill.readers.zips import Package, open_zip

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_NEW_SUFFIXES = (".docx", ".pptx", ".xlsx")
_OPEN_DOCUMENTS = {b"text": ".docx", b"presentation": ".pptx", b"spreadsheet": ".xlsx"}
_WORD_ENCRYPTED_FLAG = 0x100
_POWERPOINT_ENCRYPTED_TOKEN = struct.pack("<I", 0xF3D1C4DF)
_ROOM_PER_BYTE = 3  # for its working copies, which it has deleted again by the time that it fails
_SHARE_OF_TIME = 0.9  # LibreOffice must be ended before this process is, or it would be left running
# A document may neither run its macros nor fetch the pictures that it links to.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item></oor:items>"""


def read_converted(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    suffix, is_new = _new_suffix(path, params)
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, f"document{suffix}")
        if is_new:
            shutil.copyfile(path, result)
        else:
            _convert(Path(shutil.copyfile(path, result.with_suffix(path.suffix))), result, params)
        yield from read_file(result, params)


def _new_suffix(path: Path, params: ReadParams) -> tuple[str, bool]:
    """The format to read it in, and whether it has that already. LibreOffice would take any bytes for text."""
    with path.open("rb") as file:
        head = file.read(1000)
    if head.startswith(COMPOUND_FILE):
        return _compound_suffix(path.read_bytes()), False
    if head.lstrip().startswith(b"{\\rtf"):
        if not path.read_bytes().rstrip(b"\0\x1a \r\n").endswith(b"}"):
            raise cut_short("file")
        return ".docx", False
    if b"MIME-Version:" in head:
        raise UnreadableError("mislabelled", "it is a web page that was saved as one file: rename it to .mht")
    if b"<?mso-application" in head:
        return ".docx", False
    with open_zip(path) as archive:
        package = Package(archive, params)
        if package.true_suffix() in _NEW_SUFFIXES:
            return package.true_suffix(), True
        kind = package.read("mimetype").strip().rpartition(b".")[2] if "mimetype" in package else b""
        if kind not in _OPEN_DOCUMENTS:
            raise package.mislabelled()
        if package.xml("META-INF/manifest.xml").find("*/encryption-data") is not None:
            raise encrypted()
        return _OPEN_DOCUMENTS[kind], False


def _compound_suffix(data: bytes) -> str:
    try:
        streams = CompDoc(data, io.StringIO())
        word, user = streams.get_named_stream("WordDocument"), streams.get_named_stream("Current User")
    except (CompDocError, struct.error, IndexError, AssertionError):
        raise cut_short("file") from None
    if word:
        is_locked = int.from_bytes(word[10:12], "little") & _WORD_ENCRYPTED_FLAG
    elif user:
        is_locked = user[12:16] == _POWERPOINT_ENCRYPTED_TOKEN
    else:
        raise UnreadableError("mislabelled", "it is neither Word nor PowerPoint: rename it, perhaps to .xls")
    if is_locked:
        raise encrypted()
    return ".docx" if word else ".pptx"


def _convert(source: Path, result: Path, params: ReadParams) -> None:
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS)), None)):
        raise missing_tool(f"{source.suffix} files need LibreOffice", "install it")
    profile = source.parent / "profile"  # its own, since a second LibreOffice on one profile does nothing
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(_SETTINGS)
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", result.suffix[1:]]
    with subprocess.Popen(
        [program, *options, "--outdir", str(result.parent), str(source)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            process.wait(params.max_seconds * _SHARE_OF_TIME)
        except subprocess.TimeoutExpired:
            message = f"LibreOffice did not finish: save it as {result.suffix}, or raise clean.read.max_seconds"
            raise UnreadableError("timeout", message, retry=True) from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    # On a full disk LibreOffice says nothing, and leaves no file or a part of one.
    if shutil.disk_usage(source.parent).free < MB + (0 if result.exists() else _ROOM_PER_BYTE * source.stat().st_size):
        raise out_of_room("LibreOffice has too little disk space")
    if not result.exists():  # never cached, as the cause may be an installation without Writer or Impress
        message = f"LibreOffice could not open it: save it as {result.suffix}, or install all of LibreOffice"
        raise UnreadableError("damaged", message, retry=True)
