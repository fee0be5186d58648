"""What stands where meaning is missing: a mask, a note to fill something in, or a template's variable."""

from corpusmill.generate.cues import CuedPattern

_PLACEHOLDER = CuedPattern(
    *("_MASKED]", "待补充", "待填写", "Lorem ipsum", "lorem ipsum", "XXX", "×××"),
    cued={
        "此处": "此处(?:省略|略去|填写|插入)",
        **dict.fromkeys(("略", "待定", "占位"), r"[（(【\[](?:略|待定|占位符?)[）)】\]]"),
        **dict.fromkeys(("TODO", "TBD", "FIXME"), r"TODO\b|TBD\b|FIXME\b"),
        **dict.fromkeys(("o be added", "o be filled"), "[Tt]o be (?:added|filled in)"),
        "[": r"\[(?:[Ii]nsert|[Yy]our|[Pp]laceholder)\b",
        "{{{": r"\{\{\{ ?\.",
        "#": r"#(?<=[是为型牌号]#)[A-Z]{2}(?![A-Za-z\d])",
    },
)

has_placeholder = _PLACEHOLDER.search
