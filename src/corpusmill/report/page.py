"""The one file: sections in a frame, with a policy that lets the browser run our style and script and fetch nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from corpusmill.report.layout import Section
from corpusmill.report.markup import Content, Html, tag
from corpusmill.report.wording import Words


def asset(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text("utf-8")


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def render_page(words: Words, title: str, opening: Content, sections: Sequence[Section], more_style: str = "") -> bytes:
    style, script = asset("corpusmill.report", "page.css") + more_style, asset("corpusmill.report", "page.js")
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title} · Corpusmill"),
        tag("link", rel="icon", href="data:,"),  # or a browser asks the server for one
        tag("style", Html(style)),
    )
    links = [tag("a", words(f"{key}.title"), href=f"#{key}") for key in ("overview", *(one.key for one in sections))]
    parts = (
        tag("section", tag("h2", words(f"{key}.title")), tag("p.lead", words(f"{key}.lead")), body, id=key)
        for key, body in sections
    )
    body = tag(
        "body",
        tag("a.skip", words("skip"), href="#overview"),
        tag("nav", tag("b", "Corpusmill"), links, aria_label=words("contents")),
        tag("main", tag("section", tag("h1", title), opening, id="overview"), parts),
        tag("script", Html(script)),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang={'en': 'en', 'zh': 'zh-CN'}[words.language])}\n".encode()
