"""The rule for pages that are only navigation."""

import re
from itertools import accumulate

from corpusmill.core.metrics import share
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.params import FilterParams

_MIN_ENTRIES = 5
_MIN_SITE_WORDS = 3
_MAX_SENTENCE_SHARE = 0.3
_MAX_SENTENCE_CHARS = 200
_WEB_FORMATS = ("htm", "warc")
_SENTENCE_END = re.compile(r"[。！？；.!?](?:(?<=[。！？；])|(?<=(?P<word>[a-z]{2}).)(?:\s|$))")
_BORDER = re.compile(r"[\n|｜/>»›·•、,，\[\]【】]|(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])| - |  ")
_SITE_WORD = re.compile(
    "首页|主页|登录|注册|网站地图|站点地图|友情链接|购物车|收藏|[上下]一[页篇]|[尾末]页|返回|更多|搜索|导航|频道|论坛|社区|博客|招聘|招贤|英才"
    "|(?:关于|联系|加入|关注)(?:我们|本站)|(?:产品|新闻|帮助|下载|会员|个人|用户|服务|文档|资讯)中心|(?:公司|企业)(?:简介|文化|新闻|动态)"
    "|解决方案|案例|产品展示|在线(?:留言|客服)|我的|隐私政策|法律声明|版权|意见反馈|客户端|手机版|热门|排行|专题"
    "|^(?:新闻|资讯|体育|娱乐|财经|科技|汽车|房产|教育|旅游|游戏|视频|图片|军事|时尚|健康|女性|国内|国际)$"
    r"|\b(?:home|about|contact|log ?in|log ?out|sign (?:in|up)|register|sitemap|careers|blog|news|products|services"
    r"|pricing|faq|privacy|terms|cart|account|search|next|previous|subscribe|shop|menu|help|support|cookies?)\b"
)


def menu(document: Document, params: FilterParams) -> Finding | None:
    """Short entries with no sentence, many of which name parts of a site. A parts list or a slide has none."""
    if document.has_data or document.kind in ("dialogue", "log", "minutes"):
        return None
    sample = document.lower_sample
    in_sentences = accumulate(map(len, filter(_has_sentence, sample.split("\n"))))
    if any(chars > _MAX_SENTENCE_SHARE * len(sample) for chars in in_sentences):
        return None
    entries = [entry for part in _BORDER.split(sample) if (entry := part.strip())]
    if len(entries) < _MIN_ENTRIES:
        entries = sample.split()  # a menu bar whose borders were lost
    site_words = [match[0] for entry in entries if len(entry.encode()) <= 24 and (match := _SITE_WORD.search(entry))]
    value = share(len(site_words), len(entries)) if len(set(site_words)) >= _MIN_SITE_WORDS else 0.0
    return above(max(value, _link_share(document)), params.menu.max_share, "menu.max_share")


def _has_sentence(line: str) -> bool:
    start = 0
    for end in _SENTENCE_END.finditer(line):
        if end.start() - len(end["word"] or "") - start < _MAX_SENTENCE_CHARS:
            return True
        start = end.end()
    return False


def _link_share(document: Document) -> float:
    """On a web page, the share of blocks that are links. A manual's table of contents is the user's own."""
    spans = document.record.spans
    if len(spans) < _MIN_ENTRIES or not any(
        name in document.record.metadata.get("format", "") for name in _WEB_FORMATS
    ):
        return 0.0
    return sum(bool(span.links) for span in spans) / len(spans)
