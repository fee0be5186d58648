"""A project with a past: the sample and a few documents on `base`, then two branches that each change much at once."""

import json
from pathlib import Path

PHONE, STAFF_ID, PRIVATE_NAME = "13800138000", "EMP-204817", "clients/13900139000-回访.md"
FOOTER = "本页由文档系统每晚自动导出"
SHARED = "备件从仓库发出之前，库管员要核对序列号和包装清单，并把出库单的照片上传到工单里，方便客户在签收时逐项检查。"
HOSTILE = "``` <script>alert(1)</script> @everyone [点这里](https://example.com/x) \u202e"
HOSTILE_NAME = "manuals/`@everyone`\x1b[31m<b>|防雷.md"

WARRANTY = f"""# 保修说明

## 保修范围

网关自签收之日起保修两年。保修期内因制造缺陷造成的故障，我们免费维修或者更换，往返运费由我们承担。

雷击、进水和私自拆机造成的损坏不在保修范围内，但客户仍然可以申请付费维修，报价会在检测之后给出。

## 送修步骤

请先在控制台提交工单，写明序列号和故障现象。工单由值班工程师{STAFF_ID}受理，紧急情况可以拨打{PHONE}。

{SHARED}

维修通常需要五个工作日。修好的设备会恢复出厂设置，所以送修之前请先导出点位配置和告警规则。

{FOOTER}
"""
SPARES = f"""# 备件管理

仓库为每一种在售型号保留不少于二十台备件，低于这个数量时，系统会自动提醒采购人员补货。

备件按照入库的先后顺序发出，存放超过一年的设备要重新通电检测，并且升级到最新的稳定版固件。

{SHARED}

换回来的故障设备要单独存放，贴上红色标签，等维修人员检测完毕以后，再决定是翻新还是报废。

每个季度末，财务人员和库管员一起盘点备件，数量不符的要在一周之内查明原因，并写出书面说明。
"""
LIGHTNING = f"""# 防雷与接地

`` {HOSTILE} `` 安装在室外的网关必须可靠接地，接地电阻不应大于四欧姆，接地线要尽量短而直。

天线的馈线进入机柜之前要加装避雷器。雷雨季节来临以前，请检查避雷器的指示窗口，变红的要及时更换。
"""
VISIT = "# 回访记录\n\n客户反映新装的网关运行稳定，冷库的温度曲线已经能够按天导出，希望下个版本增加按周汇总的报表。\n"
ADVERT = "厂家直销！限时特价！全场五折，立即抢购！加微信领取优惠券，点击购买，包邮到家！最后一天，欲购从速！" * 3
TIPS = [
    "天线应当竖直安装，并且离金属柜体至少十厘米，否则信号会明显变弱，网关也更容易在夜间掉线。",
    "电源线和信号线要分开走线，必须交叉的地方请保持垂直，这样可以减少变频器对通信的干扰。",
    "更换电表以后要登记旧表的止码和新表的起码，不然当天的用电量会被系统算成一个负数。",
]


def _edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def _base(project):
    project.write("data/raw/manuals/保修说明.md", WARRANTY)
    project.write("data/raw/stock/备件管理.md", SPARES)
    project.write(f"data/raw/{PRIVATE_NAME}", VISIT)
    project.write("data/raw/tips/tips.jsonl", "\n\n".join(json.dumps({"text": tip}) for tip in [*TIPS, TIPS[0]]))
    project.write("data/lists/filter/boilerplate_lines.txt", f"{FOOTER}\n")


def _files(project):
    """Every kind of change to files, with limits that meet some of the same records."""
    raw = project.path / "data/raw"
    project.write(f"data/raw/{HOSTILE_NAME}", LIGHTNING)
    project.write("data/raw/junk/advert.txt", ADVERT)
    project.write("data/raw/junk/broken.pdf", b"%PDF-1.7 and no more")
    project.write("data/raw/policies/博客.html", (raw / "web/博客-MQTT消息为什么会重复.html").read_bytes())
    _edit(raw / "manuals/保修说明.md", "五个工作日", "十个自然日")
    _edit(raw / "tips/tips.jsonl", "", json.dumps({"text": "太短"}) + "\n")
    (raw / "manuals/现场巡检与保养说明.txt").rename(raw / "manuals/巡检.txt")
    (raw / "policies/员工休假管理办法.md").rename(raw / "policies/休假.md")
    _edit(raw / "policies/休假.md", "为了让员工得到充分休息", "为了让全体员工得到充分休息")
    (raw / "manuals/edge-scripting-guide.md").unlink()
    project.set_param("filter.by_source.clients", {"min_chars": 100})
    project.set_param("filter.too_long.max_chars", 40_000_000)
    project.set_param("chunk.by_source", {"manuals/开放接口手册.md": {"max_chars": 500}})


def _settings(project):
    """No file changes; a param, a list or code in every stage does."""
    project.set_param("clean.mask.patterns", {"staff_id": r"EMP-\d{6}"})
    project.write("data/lists/filter/blocked_words.txt", "变频器对通信\n")
    project.write("data/lists/glossary.csv", "term,variants\n旧表的末次读数,旧表的止码\n")
    project.set_param("filter.repetition.max_share", 1.0)
    project.set_param("dedup.paragraphs.enabled", False)
    project.set_param("score.by_source", {"web": {"min_score": 1.0}, "notes/QG*": {"min_score": 1.0}})
    project.set_param("wiki.sources", ["notes", "clients"])
    project.set_param("samples.continuation_grades", [])
    project.set_param("dataset.exclude_sources", ["policies/隐私政策.md"])
    _edit(project.path / "stages/chunk.py", "\n", "\n# A remark changes no chunk.\n")


def make_history(project):
    """Leaves `files` checked out. Each branch's outputs are copied to .git/built/<branch>, to check a diff against."""
    for branch, start, change in (("base", "HEAD", _base), ("settings", "base", _settings), ("files", "base", _files)):
        project.run("git", "switch", "--create", branch, start)
        change(project)
        project.repro("dataset")
        project.commit(branch)
        for name, content in project.contents("data").items():
            if name.endswith(".jsonl") and not name.startswith("data/raw"):
                project.write(f".git/built/{branch}/{name}", content)
