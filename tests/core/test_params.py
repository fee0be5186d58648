import pytest

from corpusmill.chunk import ChunkParams
from corpusmill.core import Markers, UsageError, load_params
from corpusmill.core.params import _parse, _parse_once, read_params_file
from corpusmill.core.sources import Sources
from corpusmill.dataset import DatasetParams


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chunk: {max_char: 900}", "chunk.max_char is not a param; did you mean max_chars?"),
        ("chunk: {max_chars: -5}", "chunk.max_chars is -5: expected int >= 200"),
        ("chunk: {max_chars: many}", "chunk.max_chars is 'many': expected int, got str"),
        ("chunk: {window: {overlap: 2}}", "chunk.window.overlap is 2: expected float <= 0.5"),
        ("chunk: {strategy: heading}", "chunk.strategy is 'heading': choose one of document, embeddings, headings"),
        ("chunk: {by_source: {web: {max_chars: 1}}}", "chunk.by_source.web.max_chars is 1"),
        ("chunk: 3", "chunk is 3: expected object"),
        ("chunk: [", "is not valid YAML"),
        ("chunk: {}\nchunk: {}", "duplicate key"),
    ],
)
def test_a_wrong_param_gets_one_line_that_names_it(workspace, text, message):
    (workspace / "params.yaml").write_text(text)
    with pytest.raises(UsageError) as error:
        load_params("chunk", ChunkParams)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_a_wrong_entry_of_a_list_gets_the_choices(workspace):
    (workspace / "params.yaml").write_text("dataset: {exclude_kinds: [log, minute]}")
    with pytest.raises(UsageError, match=r"exclude_kinds\[1\] is 'minute': choose one of article, dialogue, log"):
        load_params("dataset", DatasetParams)


def test_fields_are_checked_against_each_other(workspace):
    (workspace / "params.yaml").write_text("markers: {ref: '[REF]'}")
    with pytest.raises(UsageError, match="markers: ref must hold"):
        load_params("markers", Markers)


def test_a_source_overrides_only_what_it_names(workspace):
    (workspace / "params.yaml").write_text("chunk: {window: {tokens: 512}, by_source: {books: {window: {overlap: 0}}}}")
    params = load_params("chunk", ChunkParams)
    window = params.for_source("books/a.md").window
    assert (window.tokens, window.overlap) == (512, 0)
    assert params.for_source("web/a.md").window.overlap == 0.15


def test_the_first_source_rule_counts(workspace):
    (workspace / "params.yaml").write_text("sources: {rules: [{match: a/b, domain: law}, {match: a, trust: 0.9}]}")
    sources = load_params("sources", Sources)
    assert sources.describe("a/b/c.md") == (0.6, "law", "law")
    assert sources.describe("a/c.md") == (0.9, "a", "a")


@pytest.mark.parametrize(
    "value", ["[1, 1.0, true, no, 2e-5, ~, 中]", "2024-01-02", "{1: a}", ".inf", "9" * 30, "!!set {a}"]
)
def test_params_read_the_same_from_the_cache(workspace, value):
    (entry := workspace / ".corpusmill/cache/params").parent.mkdir(parents=True)
    for text in (f"a: {value}", f"b: {value}"):
        (workspace / "params.yaml").write_text(text, "utf-8")
        for is_damaged in (False, False, True):
            if is_damaged:
                entry.write_bytes(b"rot")
            _parse_once.cache_clear()
            assert repr(read_params_file()) == repr(_parse(text))
