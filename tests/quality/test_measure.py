import random

import pytest
from support.quality import BEES, PIANOS, chunk

from corpusmill.core import Block, CorpusmillError, Markers, table_block
from corpusmill.core.text import split_words
from corpusmill.quality.measure import measure_chunks, stray_markers

TABLE = table_block([["药品", "剂量", "次数"], *([f"制剂{n}", f"{n * 5} mg", "每日两次"] for n in range(1, 30))])
CODE = Block("code", "\n".join(f"if (slot[{n}]) {{\n    release(slot[{n}]);\n}}" for n in range(20)), label="c")
KEYWORDS = split_words("蜂蜜 花粉 蜂胶 养生 保健 礼盒 农家 天然 野生 美容 滋补 特产 山区 原料 工厂 包装")
FRENCH = (
    "Le phare a été construit à l'entrée de la baie après un hiver où trois navires s'étaient échoués. Son gardien "
    "montait chaque soir deux cents marches pour allumer la lampe, et notait la météo dans un cahier."
)


def mixed(words, space):
    return space.join(random.Random(1).sample(words, len(words)))


@pytest.mark.parametrize(
    "good",
    [
        chunk(BEES),
        chunk(PIANOS),
        chunk(PIANOS.lower()),
        chunk(f"{PIANOS} The château at Châlons has one, and so has a hall in Xiamen (厦门)."),
        chunk(
            "蜂群在春天繁殖得很快，如果巢箱裡的空間不夠，老蜂王就會帶著一半工蜂飛走。為了避免這種損失，養蜂人每隔七天要開箱檢查一次。"
        ),
        chunk(TABLE),
        chunk(
            "时间：2025年3月10日\n主持人：周明远\n参会人员：周明远、吴晓燕、郑凯\n记录人：吴晓燕",
            Block("item", "郑凯负责在月底前完成供应商价格谈判，吴晓燕负责通知各仓库。"),
        ),
        chunk("地点：蜂场办公室", "出席：场长、技术员、采购员、会计、司机", "议题：转场安排", "下周三转往北坡。"),
        chunk("Date: 4 May\nChair: Ann Reed\nPresent: Ann Reed, Tom Hale, Mia Ford", "Tom will tune the hall piano."),
        chunk("品名：椴树蜜\n产地：吉林敦化\n配料：蜂蜜\n贮存条件：阴凉干燥处\n包装：玻璃瓶"),
        chunk(CODE),
        chunk(Block("heading", "用量", 2), "成人按下表服用。", TABLE),
        chunk(FRENCH, language="fr"),
        chunk(
            "A produção de mel começa na floração, e a população de abelhas exige atenção na estação.", language="pt"
        ),
        chunk(
            "您好，请问蜂箱多久检查一次？", "您好！春季每隔7天开箱一次，重点看巢脾下缘有没有王台。", "好的，谢谢您！"
        ),
        chunk(
            "Hello, why does my piano buzz?", "Thanks for asking! A loose hinge or a cracked soundboard is the cause."
        ),
    ],
)
def test_good_text_of_new_subjects_and_forms_passes(measure, good):
    (found,) = measure(good)
    assert found.score >= 0.7
    assert found.density >= 0.3


@pytest.mark.parametrize(
    ("defects", "text"),
    [
        ("garbled", BEES.encode().decode("gb18030", "ignore")),
        ("garbled", BEES.encode().decode("cp1252", "ignore")),
        ("garbled", PIANOS.replace(" the ", " â€œtheâ€ ")),
        ("garbled", "".join("?" if place % 3 == 0 else old for place, old in enumerate(BEES))),
        ("stuffed menu", "，".join(a + b for a, b in zip(KEYWORDS, KEYWORDS[5:] + KEYWORDS[:5], strict=True)) + "。"),
        ("garbled", PIANOS.replace(" is ", "âs ").replace("fork", "âforkâ")),
        ("garbled", PIANOS.replace(" is ", "’s ").encode().decode("gbk")),
        ("shuffled", mixed(split_words(BEES), "")),
        ("shuffled", mixed(PIANOS.split(), " ")),
        ("looped stuffed", BEES[:40] + "养蜂人每隔七天要开箱检查一次，" * 12),
        ("looped stuffed", "The tuner begins with a single string. " * 12),
        (
            "stuffed menu",
            "，".join(a + b for a in ("蜂蜜", "土蜂蜜", "蜂王浆") for b in split_words("价格 厂家 批发 功效 品牌") * 2),
        ),
        ("stuffed menu", " ".join(f"{a} piano {b}" for a in ("cheap", "used", "grand") for b in PIANOS.split()[:12])),
        ("menu", "首页 | 蜂场风采 | 养殖技术 | 供求信息 | 蜂具商城 | 在线留言 | 联系我们 | 登录"),
        ("menu", "Home\nUprights\nGrands\nTuning\nRemovals\nHire\nOur Showroom\nContact\nBasket"),
        ("empty", "谢谢师傅，您真是太好了！辛苦辛苦。不客气，欢迎再来。祝您天天开心，再见啦。"),
        ("empty", "Thank you so much, you have been wonderful! We loved it. Hope to see you again. All the best!"),
        ("stuffed menu", "栏目：蜂蜜\n地区：全国\n标签：" + "，".join(f"蜂蜜{word}" for word in KEYWORDS * 2)),
        ("empty", "+------+------+"),
    ],
)
def test_junk_fails_and_is_named(measure, defects, text):
    (found,) = measure(chunk(text))
    assert found.score < 0.7
    assert found.defect in defects.split()


def test_a_terminal_table_fails_only_if_it_is_nearly_all_rules_and_blanks(measure):
    rule, row = "+" + "-" * 30 + "+", "| hive_12 | queen marked in May |"
    texts = ("-" * 800, f"| hive{' ' * 200}| 12{' ' * 200}|", f"{rule}\n{row}\n{rule}")
    ruled, padded, plain = measure(*(chunk(Block("code", text)) for text in texts))
    assert (ruled.score, padded.score, padded.defect) == (0, 0, "empty")
    assert plain.score >= 0.7


def test_coherence_and_noise_tell_different_faults(measure):
    shuffled, garbled = measure(chunk(mixed(PIANOS.split(), " ")), chunk(PIANOS.replace("e", "\ufffd")))
    assert shuffled.coherence < 0.5
    assert shuffled.noise < 0.3
    assert garbled.noise > 0.9


def test_density_is_the_share_of_nouns_verbs_and_adjectives(measure):
    english, chinese = measure(chunk("The old tuner repaired 2 pianos in the hall."), chunk("他在森林里寻找蜜蜂。"))
    assert (english.density, english.words) == (5 / 8, 9)
    assert (chinese.density, chinese.words) == (3 / 6, 6)


def test_english_difficulty_is_coleman_liau(measure):
    text = "Careful tuners always listen before turning anything. Patience protects fragile strings."
    letters, words, sentences = sum(map(str.isalpha, text)), 11, 2
    expected = 0.0588 * 100 * letters / words - 0.296 * 100 * sentences / words - 15.8
    assert measure(chunk(text))[0].difficulty == round(expected, 1)


def test_chinese_difficulty_rises_with_rare_words_and_long_sentences(measure):
    hard = (
        "抵押权人与抵押人未就抵押权实现方式达成协议的，"
        "抵押权人可以请求仲裁机构参照市场价格裁定折价、拍卖或者变卖抵押财产并优先清偿债权。"
    )
    found = measure(chunk("今天天气很好。我们去公园玩。妈妈给我买了一个球。"), chunk(BEES), chunk(hard))
    assert found[0].difficulty < found[1].difficulty < 12 < found[2].difficulty


def test_rating_falls_with_shortness_repetition_and_boilerplate(measure):
    half = BEES[:80]
    found = measure(chunk(BEES), chunk(half), chunk(half * 2), chunk(half + "欢迎关注分享，谢谢大家，返回首页。" * 2))
    assert all(other.rating < found[0].rating for other in found[1:])


def test_a_list_of_links_has_a_low_rating(measure):
    titles = BEES.replace("，", "。").split("。")[:-1]
    plain, linked = (
        measure(chunk(*(Block("item", title, links=links(title)) for title in titles)))[0]
        for links in (lambda title: (), lambda title: (f"[{title}](bees.md)",))
    )
    assert linked.rating < 3 <= plain.rating


def test_a_drawing_with_a_few_words_has_a_low_rating(measure):
    assert measure(chunk(Block("code", "+" + "-" * 900 + "+"), BEES[:60]))[0].rating < 3


def test_stamps_change_no_measure(measure):
    plain, stamped = measure(chunk(BEES), chunk(BEES, stamps="\n[ID: a1][REF: b2]"))
    assert plain == stamped


def test_no_measure_depends_on_the_other_chunks(measure):
    draw = random.Random(4)
    parts = [BEES, PIANOS, FRENCH, TABLE, CODE, "", " ", "\n", "？？", "`x`", "𠀀😀", "好", "a", "1 2", "蜂 蜜"]
    chunks = [chunk(*draw.choices(parts, k=draw.randint(0, 3))) for _ in range(80)]
    together = measure(*chunks)
    assert together == [measure(each)[0] for each in chunks]
    assert all(0 <= value <= 1 for m in together for value in (m.score, m.coherence, m.density, m.noise))


@pytest.mark.parametrize("markers", [Markers(), Markers(heading_start="[H{level}]", heading_end="[/H]")])
def test_only_markers_without_a_partner_are_stray(markers):
    opening = markers.heading(2)[0]
    chunks = [
        chunk(Block("heading", "A", 2), Block("heading", "B", 3), CODE, markers=markers),
        chunk(f"Write `{opening}` first.", Block("code", opening), markers=markers),
        chunk(f"{opening}Cut off, and then {markers.code_end}", markers=markers),
    ]
    assert stray_markers(chunks, markers) == [0, 0, 2]


def test_unbalanced_markers_are_noise(measure):
    (found,) = measure(chunk(f"<h2>{PIANOS} <CODE_START>"))
    assert (found.noise, found.score, found.defect) == (0.5, 0.5, "unbalanced")


def test_a_damaged_checker_names_the_mend(tmp_path):
    (tmp_path / "checker.json").write_text("{")
    with pytest.raises(CorpusmillError, match=r"damaged.*dvc repro"):
        measure_chunks([chunk(BEES)], tmp_path / "checker.json", Markers())
