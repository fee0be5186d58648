"""One shard's drafts, after people's verdicts, as files and as entries for the merged wiki."""

from collections import Counter
from collections.abc import Iterator

from corpusmill.core import Drop, Made, make_id
from corpusmill.core.shards import encode_rows
from corpusmill.generate.review.verdicts import Verdicts
from corpusmill.generate.wiki.merge import Published, Telling
from corpusmill.generate.wiki.pages import Draft, Drafts, page_text
from corpusmill.generate.wording import language_of

_WITHHELD = {"reject": "rejected_in_review", "regenerate": "sent_back"}


def publish(made: Drafts, verdicts: Verdicts, shard: str, target: str, ledger: str) -> Made[Published]:
    drafts, drops = [], list(made.drops)
    for draft in made.drafts:
        verdict, edit = verdicts.ruling("page", draft.page.article)
        if verdict in _WITHHELD:
            drops.append(Drop(draft.page.id, draft.page.metadata["source"], _WITHHELD[verdict], {}))
        else:
            drafts.append(draft.with_article(edit, "edited") if edit else draft)
    pages = [draft.page for draft in drafts]
    files = {f"{target}/pages/{page.id}.md": page_text(page).encode() for page in pages}
    for folder, lines in ((f"{target}/generated", encode_rows(pages)), (ledger, encode_rows(drops))):
        if lines:
            files[f"{folder}/{shard}"] = lines
    counts = Counter(
        {"in": len(pages) + len(drops), "kept": len(pages), "dropped": len(drops), "skipped": made.skipped}
    )
    counts.update(f"reasons/{drop.reason}" for drop in drops)
    counts.update(f"methods/{page.metadata['method']}" for page in pages)
    return Made(files, Published([telling for draft in drafts for telling in _tellings(draft)], counts))


def spot_check_counts(drafts: list[Draft], verdicts: Verdicts) -> dict[str, int]:
    judged = [verdict.verdict for draft in drafts if (verdict := verdicts.first("page", draft.page.article))]
    return {"spot_check/judged": len(judged), "spot_check/accepted": judged.count("accept")} if judged else {}


def _tellings(draft: Draft) -> Iterator[Telling]:
    page = draft.page
    origin = page.id, page.metadata["source"], page.metadata["method"], language_of(page.input, page.metadata)
    for entry in draft.entries:
        yield Telling(*origin, draft.topic, entry.key, entry.keywords, entry.title, entry.body, make_id(entry.body))
