import random

import pytest

from corpusmill.clean.normalise import NormaliseParams, normaliser, read_glossary, without_controls
from corpusmill.core import UsageError


def normalised(text, glossary=(), **params):
    return normaliser(text, NormaliseParams(**params), glossary)(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("重\x00启\u200b服\u00ad务\u200d器\ufeff\x1b[31m！", "重启服务器！"),
        ("一行\r\n二行\x0b三行", "一行\n二行\n三行"),
        ("Ｗｉ－Ｆｉ６（３．５％），１０：３０；好吗？", "Wi-Fi6（3.5%），10:30；好吗？"),
        ("⻓江⼤桥的⻔⼝有⿊⾊⻋辆，ﬁle", "长江大桥的门口有黑色车辆，file"),
        ("Cafe\u0301，绿(lu\u0308\u0300)色", "Café，绿色"),
        ("第一条\u3000总则\u00a0A", "第一条 总则 A"),
        ("饕(tāo)餮（tiè）与龃龉（jǔ yǔ）、重庆(Chóngqìng)", "饕餮与龃龉、重庆"),
        ("春chūn天tiān的de花huā", "春天的花"),
        ("你(ㄋㄧˇ)好ㄏㄠˇ啊ㄚ", "你好啊"),
        ("他看著螢幕，等待伺服器重新啟動。", "他看着萤幕，等待伺服器重新启动。"),
        ("請執行 `echo 設定Ａ` 與 $x_{總}$，價格$5與$6", "请执行 `echo 設定Ａ` 与 $x_{總}$，价格$5与$6"),
        ("這是我們の設計", "这是我们の设计"),
    ],
)
def test_prose_gets_one_spelling(text, expected):
    assert normalised(text) == expected
    assert normalised(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "③号罐 10³ m³，CO₂ 占 ¾，Ⅳ级，™",
        "家人👨\u200d👩\u200d👧 می\u200cخواهم",
        "模式(mode)、咖啡(café)、简历（résumé），这个字读作hàn。",
        "萧乾写过这篇文章，他的签名是「蕭乾」，这里照录。",
        "会議の資料は後で確認します。",
        "東京駅前図書館",
        "회의 資料는 圖書館에 있습니다.",
        "2024年3月5日付了￥1,200，重5公斤，见 https://example.com/a",
    ],
)
def test_meaning_is_left_alone(text):
    assert normalised(text) == text


def test_the_whole_document_decides_its_script():
    quotation, own = "學而時習之，不亦說乎", "这句话说的是学习应当经常复习。"
    assert normaliser(quotation + own * 300, NormaliseParams())(quotation) == quotation
    assert normaliser("這份說明適用於舊機型。" * 300 + own, NormaliseParams())("之後") == "之后"
    assert normalised("Restart it. " * 900 + "請勿關機").endswith("请勿关机")


@pytest.mark.parametrize(
    ("param", "text", "expected"),
    [
        ("dates", "2024年3月5日、2024/3/5、2024.03.05、二〇二四年十二月三十一日", "2024-03-05、" * 3 + "2024-12-31"),
        ("dates", "2024/13/5 v2024.1.2 01/02/2024 2024.1.2.3", "2024/13/5 v2024.1.2 01/02/2024 2024.1.2.3"),
        ("money", "￥1,200.50、RMB 30、人民币5万元、8块钱、$9", "1,200.50元、30元、5万元、8元、$9"),
        ("units", "5公斤、3 KM、20平方米、25℃、几公里", "5 kg、3 km、20 m²、25 °C、几公里"),
        ("urls", "见https://example.com/a?b=1。或 `https://example.com`", "见[URL]。或 `https://example.com`"),
    ],
)
def test_optional_spellings(param, text, expected):
    assert normalised(text, **{param: True}) == expected


def test_steps_can_be_switched_off():
    assert normalised("Ａ這(zhè)\x00", characters=False, ruby=False, simplify=False) == "Ａ這(zhè)"


def test_code_loses_only_control_characters():
    assert without_controls("\tＡ\u200b\x07\r\n這") == "\tＡ\u200b\n這"


@pytest.mark.parametrize(
    "content",
    [
        "# note\nterm,variants\n服务工单,工单,ticket\n施工单位\n".encode(),
        "术语表;;\r\n\r\n术语;别名;\r\n服务工单; 工单 ;ticket\r\n;;\r\n施工单位;;\r\n".encode("gb18030"),
        "备注,别名,术语\n已核对,工单、ticket,服务工单\n已核对,,施工单位\n".encode(),
        "服务工单\t工单\tticket\n施工单位\n".encode("utf-16"),
    ],
)
def test_the_glossary_unifies_whole_terms(tmp_path, content):
    (tmp_path / "g.csv").write_bytes(content)
    text = "施工单位的工单、服务工单、ticket、tickets、`ticket`、https://example.com/ticket"
    expected = "施工单位的服务工单、服务工单、服务工单、tickets、`ticket`、https://example.com/ticket"
    assert normalised(text, read_glossary(tmp_path / "g.csv")) == expected


@pytest.mark.parametrize("content", ["a,b\nc,b\n", "a,b\nb,c\n", "a,b\n,c\n", "a,b\nc|d,e\n"])
def test_a_faulty_glossary_row_is_named(tmp_path, content):
    (tmp_path / "g.csv").write_text(content)
    with pytest.raises(UsageError, match="line 2"):
        read_glossary(tmp_path / "g.csv")


def test_an_unknown_glossary_column_is_not_taken_for_variants(tmp_path):
    (tmp_path / "g.csv").write_text("term,variants,status\na,b,done\n")
    with pytest.raises(UsageError, match="column status"):
        read_glossary(tmp_path / "g.csv")


def test_normalising_twice_changes_nothing():
    rng = random.Random(3)
    pieces = [*"汉字后Ａ１．：a \n\x00\u200b\u200d⼈👩", "(hàn)", "2024年3月5日", "5公斤", "￥3"]
    for _ in range(2000):
        once = normalised("".join(rng.choices(pieces, k=8)))
        assert normalised(once) == once
