"""The stage's jobs. Each loads its patterns when it runs, so that a cached one costs nothing."""

from corpusmill.clean.parts import Part
from corpusmill.clean.rules import Rules
from corpusmill.core import Drop
from corpusmill.readers import Refusal


def mask_names(names: list[str], rules: Rules) -> dict[str, str]:
    """Those of the names that hold personal data, each with its masked spelling."""
    from corpusmill.clean.document import clean_name
    from corpusmill.clean.mask import Masker

    suspects = (names[position] for position in sorted(Masker(rules.mask).suspects(names)))
    return {name: masked for name in suspects if (masked := clean_name(name, rules)) != name}


def clean_piece(store: str, piece: str, names: list[str], rules: Rules, only: int | None) -> Part:
    """All the items of a piece, or the one at position `only`. `names` are its files'."""
    from corpusmill.clean.entries import clean_items
    from corpusmill.readers.pieces import load_piece

    return clean_items(load_piece(store, piece, only), names, rules, store)


def ledger_rows(refused: list[tuple[str, str, Refusal]], rules: Rules) -> list[Drop]:
    """Each is given by its id and its file's name."""
    from corpusmill.clean.entries import ledger_row

    return [ledger_row(row_id, name, refusal, rules) for row_id, name, refusal in refused]
