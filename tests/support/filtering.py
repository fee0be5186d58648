"""Texts and shortcuts for the filter's tests."""

from corpusmill.core import Block, Record, make_id
from corpusmill.core.params import convert_params
from corpusmill.filter import FilterParams, filter_documents
from corpusmill.filter.lists import Lists

CHINESE = (
    "温室的通风口每天清晨打开，午后视风力大小决定是否关闭。育苗期间土壤不宜过湿，浇水前先用手指试一试深浅。"
    "发现叶片卷曲或者出现斑点，应当把病株移到棚外，并记下所在的苗床。收工以前，值班的人要把工具洗净放回原处。"
)
ENGLISH = (
    "The vents of the greenhouse open at dawn, and close again if the wind rises. Seedlings dislike wet soil, "
    "so test it with a finger before you water. Carry any spotted plant outside and note which bed it came from."
)
FRENCH = (
    "Les fenêtres de la serre sont ouvertes chaque matin et refermées lorsque le vent se lève. "
    "Les jeunes plants ne supportent pas une terre trop humide, il faut donc la vérifier avant d'arroser."
)
JAPANESE = "温室の換気口は毎朝開けて、風が強くなったら閉めてください。苗は湿った土を嫌うので、水やりの前に確かめます。"
RUSSIAN = "Форточки теплицы открывают каждое утро и закрывают, когда поднимается ветер. Рассада не любит сырой земли."


def make_record(*parts, source="docs/a.md", **metadata):
    """A string stands for a paragraph."""
    blocks = [Block("paragraph", part) if isinstance(part, str) else part for part in parts]
    metadata = {"source": source, "format": source.rpartition(".")[2], **metadata}
    return Record.from_blocks(make_id(source, *(block.text for block in blocks)), blocks, metadata)


def judge(record, lists=None, **params):
    """The record as it is kept, or its ledger row."""
    output = filter_documents([record], convert_params("filter", params, FilterParams), lists or Lists())
    [row] = output.rows + output.drops
    return row


def verdict(*parts, **params):
    return getattr(judge(make_record(*parts), **params), "reason", "kept")
