import json
import runpy

import pytest
from support.generating import ROOT

from corpusmill.generate.check import check_answer, check_article, check_grounding

SOURCE = """# 借阅规则

每人可借5本书，借期3天，押金1,200元。续借请登录 https://lib.example.com/renew ，详见《借阅细则》。

自2024年3月5日起，逾期每天收0.5元。工具书不外借。还书箱 BX-20 在大厅左侧，上午十点清箱。"""
ENGLISH = "Each page holds up to 1,000 readings. A script that fails five times is disabled. Scripts cannot open files."
TABLE = "| 项目 | 基础版 | 专业版 |\n| --- | --- | --- |\n| 价格 | 80元 | 120元 |\n| 保存 | 30天 | 180天 |"
BODY = "每人可借5本书，借期为三天，押金1200元。逾期每天收0.5元，工具书不外借。还书箱 BX-20 在大厅左侧。"


@pytest.fixture(params=["without the model", "with the model"])
def either_model(request):
    return request.getfixturevalue("check_model") if request.param == "with the model" else None


def reasons(problems):
    return {problem.reason for problem in problems}


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("借期为三天。", SOURCE),
        ("借期为72小时。", SOURCE),
        ("押金为一千二百元。", SOURCE),
        ("押金为１２００元。", SOURCE),
        ("2024-03-05 起逾期收费。", SOURCE),
        ("清箱时间为10:00。", SOURCE),
        ("7. 每人可借5本书\n8. 工具书不外借", SOURCE),
        ("还书箱 bx20 位于大厅左边。", SOURCE),
        ("续借次数：有待补充。", SOURCE),
        ("专业版的价格为120元。", TABLE),
        ("A page holds at most 1000 readings. After 5 failures a script is disabled.", ENGLISH),
        ("费率为0.38%，每张0.5元或1.5元。", "费率千分之三点八，每张五毛或一块五。"),
        ("身高1.4米以下免票。", "一米四以下免票。"),
        ("可游玩3至4小时，17:30关门。", "能玩三四个小时，五点半关门。"),
        ("腌制2小时，一周内吃完。", "腌俩小时，一礼拜内吃完。"),
        ("8月14日结束，前一天停课。", "上到8月14，头天停课。"),
        ("内存由2 GB 调到200 GB。", "内存从2G调到200G。"),
        ("如出现面部肿胀或持续呕吐，应立即就医。", "要是脸肿了或者一直吐，马上送医院。"),
        ("Disk use falls to 41%.", "The disk is at 96%. Logs were moved. Down to 41%, job reran."),
        ("1.5米以下的儿童半价。", "儿童1.2米到1.5米半价。"),
        ("每周五至周日开放。", "每周五到周日开放。"),
        ("It replays 60 minutes of readings.", "It replays the last hour of readings."),
        ("探视时间为15:00至19:00。", "探视是下午三点到七点。"),
        ("班车晚6:15发车。", "班车六点一刻发车。"),
        ("4月8日布展，4月9日开展。", "4月8号布展，9号开展。"),
        ("浸泡20至30分钟，再晾15分钟。", "泡二三十分钟，再晾一刻钟。"),
        ("The refund is the price minus 60.", "You get the price back, less 60."),
        ("周六、周日票价减少50%。", "周末票价减半。"),
        ("The desk opens at 6:30 on Friday.", "desk opens at half past six on Fri"),
        ("比赛于7:30起跑，7:00截止存衣。", "比赛于七时三十分起跑，存衣于七时截止。"),
        ("球拍每支10元，纸板每斤0.65元。", "球拍十块一支，纸板六毛五一斤。"),
        ("1:40集合。", "一点四十集合。"),
        ("后厨于11月3日收档。", "后厨收档 11.3"),
        ("铺子于1953年关闭。", "铺子五三年关的。"),
        ("推流中断90秒。", "推流断了一分半。"),
        ("当日发电4.7万千瓦时。", "当日发电4.7万度。"),
        ("领物时间为10:00至20:00。", "领物时间早十到晚八。"),
        ("剩下的1500个于周四送到。", "剩下1500周四送到。"),
        ("稻子每斤1.42元。", "稻子一斤1块42。"),
        ("The scaffold stays for two more weeks.", "The scaffold stays for an extra fortnight."),
        ("It takes two three-hour sittings.", "It takes two sittings, 3 hrs each."),
        ("The office on Canal Street opens in February.", "The office on Canal St opens in Feb."),
        ("The reader needs Wi-Fi.", "The reader needs wifi."),
        ("宠物不能进入餐厅。", "用户：宠物能进餐厅吗？\n客服：不能。"),
    ],
)
def test_another_way_to_write_a_fact_passes(text, source, either_model):
    assert check_grounding(text, source, model=either_model) == []


@pytest.mark.parametrize(
    ("text", "source", "reason"),
    [
        ("借期为四天。", SOURCE, "invented_number"),
        ("借期为3个月。", SOURCE, "invented_number"),
        ("须在一年内使用。", "一比一调休，须在6个月内使用。", "invented_number"),
        ("自2024年3月6日起逾期收费。", SOURCE, "invented_date"),
        ("下午三点清箱。", SOURCE, "invented_date"),
        ("还书箱 BX-2 在大厅。", SOURCE, "invented_identifier"),
        ("续借请登录 https://lib.example.com/new 。", SOURCE, "invented_url"),
        ("详见《借阅办法》。", SOURCE, "invented_quote"),
        ("押金用支付宝交。", SOURCE, "invented_name"),
        ("还书箱由王建国清箱。", SOURCE, "invented_name"),
        ("还书箱由行政部清箱。", SOURCE, "invented_name"),
        ("```\nrm -r books\n```", SOURCE, "invented_code"),
        ("| 书 | 规则 |\n|---|---|\n| 工具书 | 邮寄到家 |", SOURCE, "invented_cell"),
        ("专业版的价格为80元。", TABLE, "misplaced_number"),
        ("馆内提供咖啡和免费停车位。", SOURCE, "unsupported"),
        ("工具书可以外借。", SOURCE, "contradicted"),
        ("还书箱在大厅右侧。", SOURCE, "contradicted"),
        ("地下车位为200元。", "地上200，地下350。", "misplaced_number"),
        ("延误8小时赔200元。", "延误4小时赔200，8小时赔400。", "misplaced_number"),
        ("Books are lent for 7 days.", "We lend books for 21 days and DVDs for 7 days.", "misplaced_number"),
        ("可以用自来水冲洗镜片。", "镜片别用自来水冲。", "contradicted"),
        ("还书箱由总经理清箱。", SOURCE, "invented_name"),
        ("还书箱由赵志强清箱。", SOURCE, "invented_name"),
        ("Three failures disable a script.", ENGLISH, "invented_number"),
        ("Scripts can open files.", ENGLISH, "contradicted"),
        ("下午8点发车。", "上午八点发车。", "invented_date"),
        ("It opens on Tuesday.", "It opens on Monday.", "invented_date"),
        ("每次放三勺。", "每次放两勺。", "invented_number"),
        ("还书箱由小李负责。", "还书箱由小王负责。", "invented_name"),
        ("车辆停在B区。", "车停A区。", "invented_name"),
        ("入住时需出示护照。", "入住时请出示身份证。", "unsupported"),
        ("仪式改到观海厅。", "下雨就挪到听澜厅，仪式照常。", "invented_name"),
        ("队伍于晚八时出发。", "队伍晚上七点出发。", "invented_date"),
        ("比赛于7:20起跑。", "比赛于七时三十分起跑。", "invented_date"),
        ("The office opens in March.", "The office opens in Feb.", "invented_name"),
        ("It holds twenty-four cups.", "It holds twenty cups and four bowls.", "invented_number"),
        ("借期为三天。", "。", "unsupported"),
    ],
)
def test_an_invention_is_named(text, source, reason, either_model):
    assert reason in reasons(check_grounding(text, source, model=either_model))


@pytest.mark.parametrize(
    ("article", "reason"),
    [
        (BODY, "structure"),
        (f"# 借阅\n\n# 规则\n\n{BODY}", "structure"),
        (f"# 借阅\n\n{BODY}\n\n## 续借", "structure"),
        (f"# 借阅\n\n{BODY}\n\n```\n工具书", "structure"),
        (f"# 借阅\n\n{BODY}\n\n| 书 | 押金 |\n|---|---|\n| 有待补充 | 有待补充 |", "structure"),
        ("# Loans\n\nEach person may borrow five books for three days.", "language"),
        ("# 借阅\n\n借期3天。", "length"),
        (f"# 借阅\n\n{BODY}" + "借书还书" * 6, "loop"),
        (f"# 借阅\n\n客服说{BODY}", "retelling"),
        ("# 借阅规则\n\n## 工具书\n\n工具书不外借。续借请登录，详见《借阅细则》。", "incomplete"),
    ],
)
def test_a_fault_of_form_is_named(article, reason):
    assert check_article(f"# 借阅\n\n{BODY}", SOURCE) == []
    assert reason in reasons(check_article(article, SOURCE))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_examples_in_the_prompt_pass_the_check(language):
    examples = (ROOT / f"prompts/wiki.{language}.md").read_text("utf-8").split("<!-- source -->")[1:]
    assert len(examples) == 3
    for source, reply in (example.split("<!-- reply -->") for example in examples):
        assert check_article(reply.strip(), source.strip()) == []


def tuning_rows(step):
    lines = (ROOT / "benchmarks/grounding/tuning/records.jsonl").read_text("utf-8").splitlines()
    return list(map(json.loads, lines[::step]))


def test_the_figures_on_the_tuning_set_hold():
    """They fall if a feature changes and the weights are not fitted again."""
    planted, rows = runpy.run_path(str(ROOT / "benchmarks/grounding/measure.py"))["planted"], tuning_rows(1)
    assert sum(not check_grounding(row["rewrite"], row["source"], whole=True) for row in rows) >= 0.95 * len(rows)
    missed = [row["kind"] for row in rows if not check_grounding(planted(row), row["source"])]
    assert len(missed) <= 0.07 * len(rows)
    assert {"date", "identifier", "url", "title"}.isdisjoint(missed)


def test_a_source_supports_itself():
    for row in tuning_rows(2):
        assert reasons(check_answer(row["source"], row["source"], whole=True)) <= {"retelling"}
