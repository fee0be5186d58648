"""Whether a word reads as a person's name."""

import re
from enum import IntEnum

_CLEAR_SURNAMES = frozenset(
    "王李张刘陈杨赵吴孙朱郭罗郑梁宋唐韩冯邓曹彭肖萧董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭汪范廖贾韦邹孟邱秦尹薛闫阎侯陶贺郝龚邵覃戴莫"
    "孔汤徐胡林黄周何叶聂詹殷倪翟葛俞祁岳邢裴樊庞虞阮舒柯鲍滕穆岑邬佟乔赖芮褚卞瞿冉宓蒲靳缪綦訾臧郗荀冼郜栾仝晏"
    "張劉陳楊趙吳孫羅鄭韓馮鄧蕭蔣蘇呂盧譚賈韋鄒黃葉賴"
)
_OTHER_SURNAMES = frozenset(  # these open many ordinary words too
    "马高谢许曾田于余程任钟陆金石夏付傅方白熊江段雷龙史黎顾毛万钱严武向常温康施文牛洪齐易伍颜庄章鲁耿焦左柳甘祝包宁尚符纪梅童凌"
    "毕单季霍涂成苗谷盛曲翁骆蓝路游辛管柴蒙华喻房屈饶解牟艾尤阳时农司卓古吉简车项连麦窦戚景党宫费卜冷席卫米柏宗桂全应闵苟边姬师"
    "和仇隋商刁沙荣巫寇桑郎甄丛仲敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟蔺楼盘满闻位厉伊区海阚花权"
    "强帅屠豆朴盖练廉禹井祖漆巴丰支卿国狄平计索宣晋相初门云容敬来扈晁都普阙浦戈伏鹿薄邸雍辜羊阿乌母裘亓修邰赫杭况那宿鲜印逯隆茹"
    "诸战慕危玉银亢嵇公哈湛宾戎勾茅利於呼居揭干但尉冶斯元束檀衣信展阴昝智幸奉植衡富尧闭由安兰欧申关馬謝許鍾陸"
)
_GIVEN_NAME = re.compile(  # characters that parents choose, less those that close words such as 安全, 方式 and 单位
    "[静雪峰云雨风霜露冰虹霞月星辰晨曦阳光辉晖亮朗明晴春夏秋冬山川江河海湖洋波涛浪潮泉溪源清澜岩石岭岚原野林森松柏杨柳桦枫桐"
    "梅兰竹菊莲荷桂芳芬菲花草苗叶蓉薇莉萍茜蕾玉珠珍宝金银鑫瑶琳琴琪璐莹晶龙凤虎鹏飞翔燕鹰鸣骏鹿红丹青碧紫彤美丽秀英雅洁婷娟娜"
    "艳倩妍媛敏慧颖灵巧智聪睿哲思文武斌勇刚毅坚强健康宁安平和顺祥瑞福喜欢乐悦欣怡兴旺盛昌荣华富贵伟杰俊豪雄威胜凯超越远航帆扬"
    "宇天宏鸿博浩志忠诚信仁义德贤正真纯朴爱恒永圆满新歌诗画梦芝香甜柔]{1,2}"
)
_NAME_ENDING = re.compile(f"{_GIVEN_NAME.pattern}|[国军民东生兵庆磊玲凡轩涵萱彬坤柱]")
_NO_ONES_NAME = ("公安", "国安", "全新")
_DOUBLE_SURNAME = re.compile("欧阳|歐陽|司[马徒]|上官|诸葛|东方|皇甫|尉迟|[公长]孙|慕容|令狐|夏侯|宇文|端木|南宫")
_NO_NAME = re.compile(
    "[的了吗呢吧啊是这你我他她们请不没无未否或与及等]|(?:[部组科处局室队厅办院会社所站店厂员人者方]|公司|中心|集团|团队|银行)$(?<!^.方)"
    "|必填|选填|待定|待填|某|姓名|匿名|同上|字符"
)
_NOT_LATIN_NAME = re.compile(
    r"\b(?:Team|Support|Service|Sales|Inc|Ltd|Corp|Department|Group|Name|Your|The|None|Unknown|String|Required|Admin"
    r"|Optional|Server|Manager|Project|Default|Test|Example|User|Customer|Please|Us|Desk|Office|Developers|Authors"
    r"|Agent|Assistant|Bot|Speaker|System)\b"
)
_TELLING_LATIN_NAME = re.compile(  # common given names, and surnames in pinyin
    r"(?:Adam|Alex|Alice|Amy|Andrew|Anna|Anne|Ben|Bob|Brian|Carlos|Carol|Charles|Chris|Daniel|David|Elizabeth|Emily"
    r"|Emma|Eric|George|Helen|Jack|James|Jane|Jason|Jennifer|Jessica|John|Jose|Joseph|Julia|Karen|Kevin|Laura|Linda"
    r"|Lisa|Lucy|Maria|Mary|Matthew|Michael|Mike|Nancy|Olivia|Paul|Peter|Richard|Robert|Sarah|Sophia|Steven|Susan"
    r"|Thomas|Tom|William) "
    r"|.*\b(?:Wang|Li|Zhang|Liu|Chen|Yang|Zhao|Huang|Zhou|Wu|Xu|Zhu|Hu|Guo|Lin|Gao|Luo|Zheng|Liang|Xie|Wong|Lee)\b"
)


class Evidence(IntEnum):
    """How firmly the words before it promise a name."""

    WEAK = 0  # `name:`, 客户, a speaker
    ROLE = 1  # 联系人, which may be a department
    CERTAIN = 2  # 姓名


def is_name(word: str, evidence: Evidence) -> bool:
    if word[0] < "\u2e80":
        return not _NOT_LATIN_NAME.search(word) and (evidence > Evidence.WEAK or " " in word)
    if "·" in word:
        return evidence > Evidence.WEAK
    word = word.replace(" ", "")
    if _NO_NAME.search(word):
        return False
    if _DOUBLE_SURNAME.match(word):
        return len(word) > 2
    return _is_chinese_name(word[1:] if word[0] in "小老" and len(word) == 2 else word, evidence)


def is_full_name(word: str) -> bool:
    """Three characters that read as a name although the surname opens ordinary words too: 马国强, but not 高可用."""
    return len(word) == 3 and _NAME_ENDING.match(word, 2) is not None and is_name(word, Evidence.ROLE)


def is_place_or_brand(word: str) -> bool:
    import rjieba

    parts = rjieba.tag(word, False)
    return word[-1] in "井街路巷镇寺湾馆厦屯" or (len(parts) == 1 and parts[0][1] in ("ns", "nt", "nz"))


def is_telling_latin_name(word: str) -> bool:
    """Whether it is a name on its own evidence. Capitals are none: Line Feed has them too."""
    return _TELLING_LATIN_NAME.match(word) is not None


def _reads_as_given(word: str) -> bool:
    """A surname and a given name, even where the two make an everyday word such as 文静 or 高峰."""
    return bool(surname_kind(word[0]) and _GIVEN_NAME.fullmatch(word, 1) and word not in _NO_ONES_NAME)


def _is_chinese_name(word: str, evidence: Evidence) -> bool:
    if evidence > Evidence.WEAK and _reads_as_given(word):
        return True
    if evidence is not Evidence.CERTAIN and (len(word) > 3 or not surname_kind(word[0])):
        return False
    import rjieba  # its dictionary takes a while to load

    parts = rjieba.tag(word, False)
    first, tag = parts[0]
    opens_with_word = len(first) > 1 and not tag.startswith("nr") and not (len(first) == 3 and tag in ("ns", "nz"))
    if word[0] in _CLEAR_SURNAMES:
        return evidence is Evidence.CERTAIN or (len(word) <= 3 and not opens_with_word)
    if word[0] in _OTHER_SURNAMES and len(word) <= 3:
        if evidence is Evidence.WEAK:
            return len(parts) == len(word) > 1 and tag.startswith("nr")
        return not opens_with_word or (evidence is Evidence.CERTAIN and len(first) < len(word))
    return evidence is Evidence.CERTAIN and len(word) <= 3 and not opens_with_word


def is_whole_words(text: str, start: int, end: int) -> bool:
    """Whether no dictionary word reaches over either end, as 主张 does in 主张三权分立."""
    import rjieba

    left = max(0, start - 4)
    cuts = {left + cut for _, *span in rjieba.tokenize(text[left : end + 4], hmm=False) for cut in span}
    return start in cuts and end in cuts


def surname_kind(char: str) -> str:
    return "clear" if char in _CLEAR_SURNAMES else "other" if char in _OTHER_SURNAMES else ""
