"""The rule for adverts: text that sells, as against text about selling."""

import re
from functools import cache

from ahocorasick_rs import Implementation

from corpusmill.core.metrics import share
from corpusmill.core.text import split_sentences
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.params import FilterParams
from corpusmill.filter.prose import spread_sample
from corpusmill.filter.words import WordFinder

_SAMPLE_CHARS = 6000
_MIN_PHRASES = 3

# What only a seller says to a buyer.
_PITCHES = """
立即抢购 马上抢购 火热抢购 火速抢购 速来抢购 抢购热线 立即购买 马上购买 立即下单 赶紧下单 赶快下单 马上下单 快来抢
快来买 速来 立即咨询 欢迎咨询 欢迎来电 欢迎选购 欢迎订购 来电咨询 咨询热线 订购热线 招商热线 加盟热线 立即报名
立即领取 点击领取 点击购买 点击链接 加微信 加我微信 添加微信 加v 加qq 加群 私聊 私信我 扫码领 扫码下单 扫码加
免费领 免费送 注册送 注册即送 注册就送 首充 错过再等 不容错过 不要错过 千万别错过 机不可失 手慢无 先到先得 名额有限
数量有限 售完即止 仅限今 还在等什么 还等什么 心动不如行动 全网最低 史上最低 跳楼价 白菜价 亏本甩卖 大甩卖 大促销
大酬宾 厂家直销 买一送一 限时特价 限时抢 限时秒杀 限时优惠 震撼来袭 日赚 月入过万 躺赚 稳赚 轻松赚 一夜暴富
无效退款 药到病除 包治 无需抵押 秒到账 秒下款 当天放款 诚招代理
欢迎新老 非诚勿扰 需要的联系 全国可开 点数优惠 点数低 保真可查 不过退款 不成功不收费 不看征信 无视征信 黑户可 黑白户
保密发货 隐蔽发货 高价回收 高价收购 量大从优
buy_now order_now shop_now call_now act_now order_today call_today sign_up_now sign_up_today subscribe_now join_now
click_here click_the_link click_below limited_time limited_offer don't_miss don’t_miss hurry while_stocks_last
while_supplies_last lowest_price best_price best_deals unbeatable claim_your get_yours grab_yours risk-free
make_money get_rich no_credit_check no_prescription special_offer exclusive_offer today_only you_have_won
discreet_shipping discreet_delivery no_questions_asked dm_me dm_us dm_for message_us_on whatsapp_us guaranteed_pass
"""
# What a shop's rules and its support staff say too.
_OFFERS = """
包邮 特价 秒杀 优惠 折扣 返现 红包 清仓 促销 低至 仅需 爆款 热卖 正品 批发 加盟 赠品 好礼 大礼包 免费 原价
现价 彩金 兼职 限时 抢购 最后一天 无抵押
狂欢 专享 礼品 立享 全场 订购 货到付款 后付款 后付费 长期有效 当天出证 快速出证 绝对保密 信誉第一 诚信经营
有意者 真实可查 联网可查 安全隐蔽 工资日结
free_shipping discount discounts coupon promo_code sale cheap bonus guaranteed guarantee money-back deal deals free
"""
_PITCH_PATTERN = re.compile(
    # Urging, a lure, a price cut, a handle.
    r"(?:立即|立刻|马上|赶紧|赶快|快快|快来|速来|现在就?|火速|欢迎)(?:来电|抢购|购买|下单|订购|选购|拨打|加入|报名|咨询|领取)"
    r"|(?:下单|注册|购买|订购|充值|进店|扫码)[即就立]?[送享返减]|不是梦|无副作用|[日月][赚入]\d{3,}"
    r"|(?:仅[需售]|只[需要]|低至|直降|立[减省])[¥￥]?\d+(?:\.\d+)?[元折块]|全场[\d一二三四五六七八九.]{1,3}折"
    r"|(?:微信|vx|v信|qq)号?[:： ]{1,2}[a-z0-9_-]{5,}"
    r"|\b(?:buy|order|shop|call|join|visit|claim|get|win|apply|register|book)\b[^.!?\n]{0,30}\b(?:now|today)\b"
    r"|\b\d\d?% off\b|\b(?:only|just|earn|save|win)(?: up to)? (?:\$\d+|\d\d%|big)"
)
# No match of the above lacks one of these, which are searched ten times as fast.
_PITCH_WORD = re.compile(
    "来电|抢购|购买|下单|订购|选购|拨打|加入|报名|咨询|领取|注册|充值|进店|扫码|不是梦|无副作用|日赚|月赚|日入|月入|元|折|块"
    r"|微信|vx|v信|qq|now\b(?<!\wnow)|today|%|\$\d|big"
)
# The grey market's wares. Audits and rules list them too, so all of them together count as one pitch.
_WARES = re.compile(
    r"代开.{0,8}?票|(?:办理?|制作|定制)各[类种].{0,4}?(?:证件|证书|文凭)|办证刻章|刻章办证|[高精]仿(?!真)"
    r"|(?:论文|作业)代[写发]|代[写发](?:各类|毕业)?论文|[代替]考(?![虑验古核察])|刷[单粉赞]|(?:信用卡|花呗|白条)(?:套现|代还)"
    r"|(?:出售|收购|回收).{0,6}?(?:银行卡|实名|账号|驾照分|购物卡|客户资料)|(?:驾照|驾驶证)[买卖销]分|征信(?:修复|洗白)"
    r"|\b(?:fake|replica|novelty) (?:ids?|passports?|diplomas?|degrees?|watches|bags)\b"
    r"|\b(?:buy|cheap) (?:\w+ )?(?:followers|likes|essays)\b"
)
_QUOTED = re.compile('“[^“”\n]{1,60}”|「[^「」\n]{1,60}」|"[^"\n]{1,60}"')
_ABOUT_SELLING = re.compile(
    "不得|禁止|严禁|禁用|违[法规反禁]|警惕|谨防|诈骗|骗[子局]|虚假|误导|举报|投诉|用语|话术|文案|按钮|字样"
    "|警方|民警|查[获处]|涉嫌|犯罪|被告|判处|打击|整治|非法|不法|[声宣谎]称|轻信"
    r"|\b(?:must not|shall not|prohibit|mislead|scam|phishing|spam|avoid|button|police|arrest|illegal|fraud)"
)


def advert(document: Document, params: FilterParams) -> Finding | None:
    """Prose whose sentences largely pitch something. A phrase that is quoted or forbidden is no pitch."""
    pitches, offers = _finders(document.lists.advert_words)
    if document.kind in ("regulation", "minutes") or not _may_sell(document.lower_sample, pitches, offers):
        return None
    text = _QUOTED.sub(" ", "\n".join(spread_sample(document.prose, _SAMPLE_CHARS)).lower())
    pitched: set[str] = set()
    offered: set[str] = set()
    selling = 0
    for sentence in split_sentences(text):
        if not _ABOUT_SELLING.search(sentence):
            rest = _PITCH_PATTERN.sub(" ", sentence)  # so that no phrase counts twice
            calls, goods = [*_PITCH_PATTERN.findall(sentence), *pitches.find(rest)], offers.find(sentence)
            calls += ["wares"] if _WARES.search(sentence) else []
            pitched.update(calls)
            offered.update(goods)
            selling += len(sentence) if calls or goods else 0
    shouts = text.count("!") + text.count("！") >= 2
    needed = _MIN_PHRASES + 1 if document.kind in ("dialogue", "manual") else 1 if shouts else 2
    if len(pitched) < needed or len(pitched | offered) < _MIN_PHRASES:
        return None
    return above(share(selling, len(text)), params.advert.max_share, "advert.max_share")


def _may_sell(sample: str, pitches: WordFinder, offers: WordFinder) -> bool:
    """A quick look that spares most documents the reading by sentence."""
    if pitches.find(sample):
        return True
    return bool(offers.find(sample) and _PITCH_WORD.search(sample) and _PITCH_PATTERN.search(sample))


@cache
def _finders(own_words: tuple[str, ...]) -> tuple[WordFinder, WordFinder]:
    pitches, offers = ([word.replace("_", " ") for word in words.split()] for words in (_PITCHES, _OFFERS))
    return WordFinder([*pitches, *own_words], Implementation.DFA), WordFinder(offers, Implementation.DFA)
