import random

import pytest
from support.filtering import CHINESE, ENGLISH, judge, make_record, verdict

from corpusmill.core import Block, table_block
from corpusmill.core.text import split_sentences
from corpusmill.filter.lists import Lists

PITCH = "进口花肥限时特价，全网最低，买一送一！名额有限，加微信免费领取试用装，还等什么！"


def items(text):
    return [Block("item", entry) for entry in text.split("|")]


@pytest.mark.parametrize("seed", range(10))
def test_a_loop_of_any_length_is_repetition(seed):
    rng = random.Random(seed)
    sentence = rng.choice(split_sentences(CHINESE) + split_sentences(ENGLISH))
    assert verdict(sentence * rng.choice([5, 40, 3000])) == "repetition"


def test_a_refrain_and_repeated_rows_or_code_stay():
    assert verdict(CHINESE, "注意安全。", ENGLISH, "注意安全。") == "kept"
    assert verdict(CHINESE, table_block([["苗床", "状态"]] + [["一号", "正常"]] * 200)) == "kept"
    assert verdict(CHINESE, Block("code", "water(bed);\n" * 200)) == "kept"


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "words",
    ["花肥 批发 价格 厂家 温室 大棚 配件 报价 哪家好", "compost wholesale price supplier greenhouse seeds garden"],
)
def test_strings_of_keywords_are_stuffing(words, seed):
    rng = random.Random(seed)
    assert verdict(rng.choice([" ", ", "]).join(rng.choices(words.split(), k=60))) == "keyword_stuffing"


def test_a_keyword_forced_into_every_clause_is_stuffing():
    clauses = ["想买{}", "就找{}厂家", "我们的{}好", "{}价格低", "{}型号全", "北京{}", "上海{}", "{}怎么选"]
    clauses += ["{}多少钱", "新款{}", "二手{}", "{}安装"]
    text = "".join(clause.format("温室大棚") + "，。"[index % 2] for index, clause in enumerate(clauses))
    assert verdict(text) == "keyword_stuffing"


def test_a_clause_or_a_checklist_may_repeat_its_terms():
    clause = (
        "承租人转租苗床的，承租人应当告知出租人；承租人未告知出租人的，出租人可以收回苗床，承租人不得向出租人索赔。"
    )
    assert verdict(clause) == "kept"
    assert (
        verdict(*items("检查水泵压力|检查滴灌管路|检查卷帘电机|检查风机皮带|检查温度探头|检查门锁|检查照明")) == "kept"
    )


@pytest.mark.parametrize(
    "text",
    [
        PITCH,
        "居家兼职，日赚500不是梦。无需经验，名额有限，加微信了解详情，先到先得。",
        "年中狂欢！全场五折，快来选购吧！新人专享大礼包，下单即送花盆。",
        "Cheap seeds at amazing prices. Visit our store today and save up to 80%.",
        "Huge sale on garden tools! Buy now and get 70% off, with free shipping. Hurry, limited time only!",
    ],
)
def test_a_sales_pitch_is_an_advert(text):
    assert verdict(text) == "advert"


@pytest.mark.parametrize(
    "parts",
    [
        ["广告不得使用全网最低、稳赚、药到病除等用语。", "经营者以限时特价、买一送一为名虚假促销的，责令改正。"],
        ["我们试了“立即抢购”“限时特价”“买一送一”三种写法，“先到先得”的效果最差，下月不再使用。"],
        ["优惠券不能与秒杀同时使用。特价商品满99元包邮，赠品数量有限，退货时红包原路退回。"],
        [CHINESE, ENGLISH, PITCH],
        [
            Block("turn", "买一送一还有吗？包邮吗？", label="客户"),
            Block("turn", "有的！限时特价到周五！", label="客服"),
        ],
    ],
    ids=["law", "quoted", "shop rules", "one plug in an article", "support chat"],
)
def test_text_about_selling_stays(parts):
    assert verdict(*parts) == "kept"


def test_the_users_phrases_join_the_advert_rule():
    record = make_record("神奇花肥，一喷就壮。神奇花肥，今天不买明天哭。老花农都在用，一喷就壮，快囤起来。")
    lists = Lists(advert_words=("一喷就壮", "今天不买明天哭", "快囤"))
    assert judge(record, lists).reason == "advert"


@pytest.mark.parametrize(
    "parts",
    [
        items("首页|关于我们|产品中心|温室|花肥|新闻中心|联系我们|登录|注册"),
        ["首页 | 花卉 | 果树 | 论坛 | 下载中心 | 友情链接 | 网站地图 | 上一页 | 下一页"],
        ["Home About Products Seeds Tools Blog Contact Login Cart"],
    ],
)
def test_navigation_is_a_menu(parts):
    assert verdict(*parts) == "menu"


def test_a_list_of_links_is_a_menu_only_on_the_web():
    names = ["月季的修剪方法", "兰花怎样过冬", "多肉植物的配土", "番茄整枝要点", "草莓的授粉", "葡萄搭架"]
    links = [Block("item", name, links=(f"/{index}",)) for index, name in enumerate(names)]
    assert judge(make_record(*links, source="a.html")).reason == "menu"
    assert verdict(*links) == "kept"


def test_a_parts_list_and_a_manual_about_menus_stay():
    assert verdict(*items("滴灌主管两卷|三通接头二十个|过滤器一只|电磁阀四个|定时器一台|生料带")) == "kept"
    assert verdict("登录后进入首页。", "在个人中心里选择我的订单。", "点击搜索，再按下一页查看更多记录。") == "kept"


@pytest.mark.parametrize(
    "text",
    [
        "测试测试 asdfasdf 123123 啊啊啊啊 test test 随便写点什么 jkljkl qwer",
        "sdfjsldkfj lkjlkj dfgdfg zxcvzxcv hello fjdksla 111111",
        "这是一条数据 aaaaaa bbbbbb 123456 qweqwe 哈哈哈哈哈哈 凑字数凑字数",
        "test test test asdf please ignore qwerty 12345 xxxxx",
        "阿斯顿发阿斯蒂芬撒打发 asdasd 顶顶顶顶顶顶 的方式 水水水水水 看看效果",
    ],
)
def test_keyboard_mash_is_garbled(text):
    assert verdict(text) == "garbled"


@pytest.mark.parametrize(
    "text",
    [
        "代开各类发票，点数优惠，验证后付款，长期有效，欢迎新老客户来电咨询，联系王经理，诚信经营，全国可开。",
        "专业办理各类证件，毕业证、资格证均可，联网可查，见货后付款，全国包邮，非诚勿扰。",
        "信用卡套现、花呗套现，不看征信，黑户可做，手续简单，当场到账，有意者电话联系。",
        "论文代写代发，硕博团队执笔，查重包过，不过退款，绝对保密，需要的联系李老师。",
        "Fake passports and novelty diplomas, made to order. Discreet shipping, no questions asked. DM us.",
    ],
)
def test_a_grey_market_offer_is_an_advert(text):
    assert verdict(text) == "advert"


@pytest.mark.parametrize(
    "text",
    [
        "不要使用 123456、qwerty、asdfgh 或 111111 这样的口令，它们在几秒钟之内就会被猜中。",
        "测试人员先在测试环境运行 test 命令，测试通过以后再提交测试报告，由组长签字确认。",
        "各棚预算：一号 100000，二号 200200，三号 123456，四号 555555，五号 888888。",
        "We were sad, as dad had a salad; a flask falls, and the lads shall ask for strengths.",
        "小规模纳税人可以向税务机关申请代开增值税专用发票，办理时请携带营业执照，如有疑问欢迎来电咨询。",
        "警方查获一个代开各类发票的团伙，其广告声称点数优惠、验证后付款。三名嫌疑人已被刑事拘留。",
        "风控模型关注刷单、刷粉、信用卡套现和论文代写四类行为，命中以后转人工复核，优惠资格随即冻结。",
        "花肥到场以后由仓库抽检，验货后付款，合同长期有效。送货时间如有变动，请提前联系王经理。",
    ],
)
def test_text_that_only_touches_on_such_junk_stays(text):
    assert verdict(text) == "kept"
