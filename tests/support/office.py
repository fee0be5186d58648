"""ZIP files, Word files written as XML, and copies that LibreOffice saves."""

import io
import shutil
import subprocess
import zipfile

import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_NAMESPACES = (
    'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{_OFFICE}/relationships" xmlns:m="{_OFFICE}/math"'
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(document):
    """The bytes of a python-docx, python-pptx or openpyxl object."""
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _relations(targets):
    entries = (
        f'<Relationship Id="{kind}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def word(body, files=None, **parts):
    """`parts` are such as `styles` and `footnotes`. `files` gives a relation's id its name and its content."""
    files = {kind: (f"{kind}.xml", f"<{kind} {_NAMESPACES}>{xml}</{kind}>") for kind, xml in parts.items()} | (
        files or {}
    )
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": _relations({"officeDocument": "word/document.xml"}),
            "word/document.xml": f"<document {_NAMESPACES}><body>{body}</body></document>",
            "word/_rels/document.xml.rels": _relations({kind: name for kind, (name, _) in files.items()}),
            **{f"word/{name}": content for name, content in files.values()},
        }
    )


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def par(content, settings=""):
    return f"<p><pPr>{settings}</pPr>{content if content.startswith('<') else run(content)}</p>"


def epub(chapters, order=None, extra=None):
    items = "".join(f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in order or chapters)
    pages = {f"book/{name}.xhtml": f"<html><body>{body}</body></html>" for name, body in chapters.items() if body}
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f"<package><metadata><title>泵房手册</title></metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine></package>",
            **pages,
            **(extra or {}),
        }
    )


def resave(source, suffix):
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", source.parent / "saved", source]
    subprocess.run(command, check=True, capture_output=True)
    return source.parent / "saved" / f"{source.stem}.{suffix}"
