"""One shard of documents through the rules."""

from corpusmill.core import Count, Output, Record, SourceParams
from corpusmill.core.text import is_chinese
from corpusmill.filter.kind import document_kind


class FilterParams(SourceParams, frozen=True):
    min_chars: Count = 30


def filter_documents(records: list[Record], params: FilterParams) -> Output:
    output = Output()
    for record in records:
        limit = params.for_source(record.source).min_chars
        if len(record.text) < limit:
            output.drop(record, "too_short", value=len(record.text), limit=limit, param="filter.min_chars")
            continue
        prose = "\n".join(block.text for block in record.blocks() if block.kind != "code")[:3000]
        record.metadata |= {"language": "zh" if is_chinese(prose) else "en", "kind": document_kind(record)}
        output.rows.append(record)
    return output
