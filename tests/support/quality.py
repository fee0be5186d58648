"""Texts that are in no label, and a checker trained on the labels that ship."""

from functools import cache
from pathlib import Path

from corpusmill.core import Block, Markers, Record, make_id
from corpusmill.core.blocks import lay_out
from corpusmill.quality import CheckerParams
from corpusmill.quality.labels import read_labels
from corpusmill.quality.training import train_checker

ROOT = Path(__file__).parents[2]

BEES = (
    "蜂群在春天繁殖得很快，如果巢箱里的空间不够，老蜂王就会带着一半工蜂飞走。为了避免这种损失，养蜂人每隔七天要开箱检查一次，"
    "看看巢脾的下缘有没有出现王台。发现王台以后，可以加一层继箱，也可以把蜂群分成两箱。检查应当选在晴朗无风的中午进行，"
    "动作要轻，不要挡住巢门。取蜜的时候必须给蜜蜂留下足够的饲料，否则遇到连续的阴雨天，幼虫会因为缺少食物而死亡。"
)
PIANOS = (
    "A piano goes out of tune because its soundboard swells in damp weather and shrinks when the heating is on. "
    "The tuner begins with a single string in the middle of the keyboard, which is matched to a fork, and then works "
    "outwards by listening for the beats between pairs of notes. No interval except the octave can be left pure, so "
    "each fifth is narrowed by a tiny amount. An instrument that has been neglected for years may need two visits, "
    "since raising the tension of one section will pull the others flat."
)


@cache
def shipped_labels():
    return read_labels(ROOT / "data/labels", Markers())


@cache
def trained():
    return train_checker(shipped_labels(), CheckerParams())


def chunk(*content, source="manuals/a.md", language="", markers=Markers(), stamps=""):  # noqa: B008
    blocks = [Block("paragraph", part) if isinstance(part, str) else part for part in content]
    text, spans = lay_out(blocks, markers.syntax, markers.section.format("Title") + "\n")
    metadata = {"source": source, "document": make_id(source), "language": language}
    return Record(make_id(source, text), text + stamps, metadata, spans)
