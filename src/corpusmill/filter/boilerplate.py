"""Removes lines that are about a document's delivery, not its subject: disclaimers, credits and sign-offs."""

import fnmatch
import re
from functools import cache

from corpusmill.filter.document import Document
from corpusmill.filter.params import FilterParams

_EDGE_BLOCKS = 3, 8  # from the top and from the bottom; in between, such words are the subject
_MAX_LINE_CHARS = 600
_NOTICE = re.compile("声明|disclaimer|legal notice", re.IGNORECASE)
_STOCK_LINE = re.compile(
    r"[\s(（【\[*—-]{0,4}(?:"
    # Whole lines.
    r"(?:此致|敬礼|此致[ ，,]?敬礼|顺[祝颂致][商时]祺|祝好|(?:谢谢|感谢)您?的?(?:观看|阅读|聆听)"
    r"|返回(?:顶部|首页|列表)|打印本页|关闭窗口"
    r"|(?:点击)?(?:阅读|查看)(?:原文|全文)|展开全文|全文完|发自我的.{1,16}|从我的.{1,12}发送"
    r"|(?:best|kind|warm) (?:regards|wishes)|regards|(?:yours )?(?:sincerely|faithfully)|sincerely yours"
    r"|sent from my .{1,24}|back to top|read more|share this(?: \w+)?|advertisement|skip to (?:main )?content"
    r"|thanks for reading)[\s,.!:，。！：)）】\]*—-]{0,4}$"
    # Lines known by their opening.
    r"|(?:责任编辑|责编|分享到|[上下]一篇) ?[:：].{0,60}$"
    r"|(?:免责|版权|特别|郑重)?声明[】\]]? ?[:：】].{0,200}(?:仅供参考|不代表|不构成|转载|侵权|删除|概不负责|不承担)"
    r"|本文.{0,30}(?:仅代表作者|不代表本|转载自|不构成.{0,4}建议)"
    r"|(?:本|此|这封)(?:电子)?邮件.{0,40}(?:保密|机密|请勿.{0,2}回复)"
    r"|(?:转载请注明|如需转载|如有侵权|未经.{0,16}(?:禁止|不得|严禁|谢绝)转载).{0,40}$"
    r"|(?:欢迎|请|长按|扫码|扫描|扫一扫|点击).{0,16}关注.{0,16}(?:公众号|我们).{0,20}$"
    r"|(?:copyright ?(?:©|\(c\)|\d{4})|© ?\S|版权所有(?![权人者])).{0,120}$"
    r"|.{0,60}(?:all rights reserved|保留所有权利|版权所有|icp[备证] ?\d+号?(?:-\d+)?|公网安备 ?\d+号?)[\s.。)）]{0,2}$"
    r"|disclaimer ?:.{0,200}(?:views|opinions|informational purposes|not (?:be )?(?:liable|responsible))"
    r"|this (?:e-?mail|message).{0,80}(?:confidential|intended (?:solely|only))"
    r"|(?:we|this (?:web)?site) uses? cookies.{0,200}(?:experience|accept|agree|consent)"
    r")"
)


def boilerplate(document: Document, params: FilterParams) -> None:
    """Stock lines go from a document's edges, and the user's own from anywhere. Legal terms keep theirs."""
    record, own = document.record, _own_pattern(document.lists.boilerplate_lines)
    count, (top, bottom) = len(record.spans), _EDGE_BLOCKS
    is_terms = document.kind == "regulation" or _NOTICE.search(record.metadata.get("title", ""))
    edges = () if is_terms else (*range(min(top, count)), *range(max(count - bottom, top), count))
    edits, removed = {}, 0
    for index in range(count) if own else edges:
        span = record.spans[index]
        stock = span.kind == "paragraph" and index in edges
        if stock or (own and span.kind in ("paragraph", "item")):
            lines = record.text[span.start : span.end].split("\n")
            kept = [line for line in lines if len(line) > _MAX_LINE_CHARS or not _matches(line, stock, own)]
            if len(kept) < len(lines):
                edits[index] = "\n".join(kept)
                removed += len(lines) - len(kept)
    if edits:
        document.removed["boilerplate"] = removed
        document.edit(edits)


def _matches(line: str, stock: bool, own: re.Pattern[str] | None) -> bool:
    line = line.strip().lower()
    return bool((stock and _STOCK_LINE.match(line)) or (own and own.match(line)))


@cache
def _own_pattern(lines: tuple[str, ...]) -> re.Pattern[str] | None:
    """Whole lines, in which only `*` is special."""
    globs = [re.sub(r"[?\[]", r"[\g<0>]", line) for line in lines if line]
    return re.compile("|".join(map(fnmatch.translate, globs))) if globs else None
