"""In the tables, «type:value» marks what must be masked. All else must stay."""

import random
import re
from collections import Counter

import pytest

from corpusmill.clean import CleanParams, MaskParams, mask_text
from corpusmill.core import UsageError, table_block, table_rows
from corpusmill.core.params import convert_params

MARK = re.compile(r"«(\w+):(.*?)»", re.DOTALL)
KEY = "Zq3" * 12

MASKED = [
    "夜间找«phone:13912345678»即可",
    "«phone:139-1234-5678»或«phone:139 1234 5678»或«phone:139.1234.5678»或«phone:139–1234–5678»",
    "«phone:+8613912345678»，«phone:(+86) 139 1234 5678»，«phone:0086-139-1234-5678»，«phone:8613912345678»",
    "«phone:139 1234 5678» «phone:137 1234 5678» «phone:13912345678»/«phone:13712345678»",
    "«phone:１３９１２３４５６７８»和«phone:139\u200b1234\u200b5678»和«phone:139\u00a01234\u00a05678»",
    "tel«phone:13912345678» user_«phone:13912345678».txt 20240315-«phone:13712345678»",
    "1.«phone:13912345678»",
    '"备注\\n«phone:13912345678»"',
    "电话：«phone:13912345678» 9:00-18:00",
    "电话 «phone:+86 139 1234 5678» 2024-03-15 回访",
    "订单号202401010001，手机«phone:13912345678»",
    "«phone:0755-5555 0123»，«phone:（0571）55550123»，«phone:020-55550123转802»，«phone:010 55550123»",
    "电话是«phone:55550123»、«phone:55550124»，传真«phone:02155550123»",
    "«phone:400-555-0123»，«phone:(415) 555-0123»，«phone:415-555-0123»，«phone:+1 415 555 0123»",
    "«phone:+44 20 7946 0958»; «phone:+852 5555 0123»; «phone:+81-3-5555-0123»; «phone:+442079460958»",
    "«phone:0912-345-678»",
    "他的号码«id_card:440305199003071232»，她的«id_card:44030519900307123x»",
    "«id_card:440305 19900307 1232»",
    "身份证：«id_card:440305900307123»；证件号码为«id_card:123456789012345678»",
    "香港身份证 «id_card:A123456(3)»，SSN: «id_card:078-05-1120»",
    "«bank_card:5555555555554444»，«bank_card:5555-5555-5555-4444»，«bank_card:3782 822463 10005»",
    "打到«bank_card:6222 0212 3456 7890 123»上",
    "银行卡号：«bank_card:6222021234567890123»，对公账户 «bank_card:110912345610801»",
    "卡号 «bank_card:5555 5555 5555 4444» 12/28",
    "IBAN «bank_card:GB82 WEST 1234 5698 7654 32».",
    "护照号：«passport:E12345678»，Passport No. «passport:548123456»",
    "持«passport:E12345678»入境，另一本是«passport:EA1234567»",
    "写给«email:li.na+hr@mail.example.com.cn»。Or «email:o'neil@example.org».",
    "«email:13912345678@example.com»，«email:li＠example.com»，«email:li[at]example.com»",
    "回信_«email:li@example.com».eml",
    "<«email:li@example.com»>: hi, https://example.com/u?mail=«email:li%40example.com»",
    "微信号：«account:lina_1990»，QQ：«account:123456789»，加微信«phone:13912345678»",
    f'key = "«secret:sk-{KEY}»" «secret:ghp_{KEY}» «secret:AKIA{"Q3" * 8}»',
    f"Authorization: Bearer «secret:{KEY}»",
    f"«secret:eyJ{KEY}.eyJ{KEY}.{KEY}»",
    f'api_key: «secret:{KEY}»\n"accessToken": "«secret:{KEY}»"',
    f"AWS_SECRET_ACCESS_KEY=«secret:{KEY}»",
    '密码：«secret:Tr0ub4dor!»，password = "«secret:horsebattery»"',
    "postgres://app:«secret:s3cr3tpw»@db.example.com/main",
    f"-----BEGIN RSA PRIVATE KEY-----\n«secret:{KEY}\n{KEY}\nab==»\n-----END RSA PRIVATE KEY-----",
    "联系人：«name:张三»，电话另告",
    "联系人：«name:文静»\n收件人：«name:高峰»\n姓名：«name:白雪»\n经办人：«name:黄河»\n负责人：«name:江山»",
    "参会人员：«name:方圆»、«name:杨柳»、«name:安宁»",
    "联系人：«name:欧阳明月» 收件人:«name:高建国»先生",
    "姓　名：«name:仉督»\n**负责人**：«name:王经理»\n【联系人】«name:李娜»",
    "联系人«name:赵小雨»电话«phone:13912345678»",
    "联系人：«name:王小明»负责对接",
    "你好，我叫«name:陈静»，想改地址",
    "姓名：«name:阿依古丽·买买提»",
    "参会人员：«name:刘洋»（产品）、«name:方远»、«name:周晓»等",
    "Contact: «name:Mary O'Neil», Sales\nName: «name:John Smith»",
    "收货地址：«address:浙江省杭州市西湖区示例路 18 号 3 幢 502»，请尽快",
    "请寄到«address:上海市徐汇区示例路100弄5号»谢谢",
    "住址：«address:示例小区3栋2单元» 电话：«phone:13912345678»",
    "收货信息：«name:张三»，«phone:13912345678»，«address:北京市朝阳区示例路88号A座15F»",
    "联系人：«name:张三»和«name:李四»，电话«phone:13912345678»秒回",
    "For ssh access mail «email:admin@example.com»，或 «email:张三@example.com»",
    '{"name": "«name:John Smith»"} «phone:86 10 55550123»',
    "Address: «address:12 Sample Street, Springfield, IL 62701»",
    "«name:王建国» «phone:139 1234 5601» «address:杭州市西湖区示例路259号3幢502室»",
    "«name:马国强»，«phone:13912345678»；«phone:13712345678» «name:李秀英»收",
    "«name:张伟明»_«phone:13912345605»_证明.txt\n«name:刘洋»(«phone:13912345678»)",
    "«name:John Smith», «phone:415-555-0123»",
    "王府井 «phone:010-55550123»，客服 «phone:13912345678»，周末 «phone:13712345678» 谢谢，白天«phone:13612345678»",
    "操作人：«name:孙志强»\n主持：«name:周明远»\n参会：«name:吴晓燕»、«name:郑凯»\n开户人是«name:李秀英»",
    "甲方：«name:马国强»\n乙方（签字）：«name:高建军»\n主  持：«name:周明远»\n联 系 人：«name:张三»",
    "电  话：«phone:88886666»  传　真：«phone:88886667» 订 单 号：13912345678",
    "手机«phone:1391234 5602»，电话 «phone:13 91 23 45 602»，手机：«phone:1.3912345604E10»",
    "联系方式：«phone:139-1234-5606»、«phone:(0571)88881234»、«phone:057188881235»",
    "微信 «account:liu_yang1988»，vx：«account:liu_yang»，VX是 «account:liuyang88»，加微信«account:wxid_a1b2c3»",
    "root 密码 «secret:Test@9981»，密码«secret:ly880312»，密码改成 «secret:880312»，密  码：«secret:Test@9981»",
    "The password is «secret:Test@9981». Or use --password «secret:Adm1n2024»",
    "mysql -uroot -p«secret:Root#8899» wms < init.sql; mysqldump -h db -p'«secret:horsebattery»' wms",
    "curl -u admin:«secret:Adm1n2024» http://localhost:8080\n  --user 'admin:«secret:Adm1n2024»' \\",
    "redis-cli -p 6379 -a «secret:Rds9x8y7z» ping && sshpass -p «secret:Adm1n2024» ssh -p 2222 db",
    "docker login -u ops -p «secret:Adm1n2024»\nsqlcmd -U sa -P «secret:Adm1n2024»",
    "主持：«name:周明远»参会：«name:郑凯»记录人：«name:吴晓燕»",
    "兹证明«name:张伟明»（男）在职。«name:王建国»的电话是«phone:13912345678»，前台的电话是«phone:55550123»",
]
KEPT = [
    "修改密码 Ctrl+F12，密码 HTTP401 错误，密码 ER_1045\ndocker run -u app:app1 x\nrsync -u host1:data2024 .",
    "mysql -u root -p\nmysql -u root -p wms2024\nmysql -p<password> -P4000\nmysql -p${PASS} -p'[password]' -ppassword",
    "docker run --name mysql -p3306:3306 -u 1000:1000\nfind /var/lib/mysql -print\nmysql -V; ssh -p2222x db",
    "curl -u user:password -u admin:$TOKEN -u admin:<password>\nredis-cli -a yourpassword\nls -a backup2024",
    "密码 SHA-256 加密，密码 8-20 位，密码 Base64 编码",
    "password caching_sha2_password，密码 v1.2.3，密码 2024-03-15 过期",
    "微信 Android 版，微信 access_token，微信 iphone15，微信 OAuth2，wx:for-item wx.login wx1234567890abcdef",
    "甲方：杭州示例科技有限公司\n乙方：马国强科技有限公司\n甲方：华为\n审核：通过\n记录：高可用\n操作人：管理员",
    "订单号13912345678，运单号：SF1391234567890，单号 5555555555554444、4012888888881881",
    '{"order_id": 13912345678, "total": 13912345678}',
    "营收13912345678元，预算 15000000000，共 13,912,345,678 人次，¥13912345678.00",
    "1712345678 1712345678901 20240315103000 2024-03-15 10:30:00 449012345678901234",
    "a3f13912345678bc 550e8400-e29b-41d4-a716-13912345678a 0.13912345678 13912345678.25",
    "v1.20.13 192.168.100.200:30080 ISBN 978-7-111-12345-6 GB/T 12345-2020 +0800 +1.2345678901",
    "1234 5678 9012 3456 和 100 200 3000，2019-2024，HT-2024-010-55550123",
    "请拨打 110 或 12345，电话 2024-03-15 已回访，手机 256 GB",
    "统一社会信用代码 91110108MA01234567，错误码 E12345678，工单 G20240315",
    "ssh root@db.example.com; scp -P 22 a.txt ops@db.example.com:/tmp; git@example.com:a/b.git",
    "lodash@4.17.21 logo@2x.png getty@tty1.service root@localhost @types/node a@b.transpose()",
    "password: <your password> token = get_token() api_key=${API_KEY} secret: tls-secret-name",
    'password = "xxxxxx" token: String password: ****** 密码：至少八位 sk-learn-is-a-python-package',
    "password = self.password\npwd = os.getcwd()\ntoken = sha256(data)",
    "IP 地址：10.0.0.1，下载地址：https://example.com，地址：见附件，MAC地址是网卡的编号",
    "应当载明姓名、住址和联系方式；住所地在本省市的，送到区人民法院。",
    "负责人：全体\n联系人：房东\n负责人：华东\n值班人：门卫\n姓名 单位 时间\n她很文静，避开了早高峰",
    "负责人：财务部\n联系人：无\n姓名：必填\n申请人：单位或个人\n联系人：技术支持\n负责人是高级工程师",
    "姓名： 性别： 年龄：",
    "name: Build Image\nname: nginx\nname: 高可用\nContact: Support Team\n客户：谢谢\n客户：马上",
    "主持人：高兴见到大家\n我叫了外卖\n联系人列表很长",
]


def masked(text, **params):
    return mask_text(text, MaskParams(**params), Counter())


def check(marked):
    expected = MARK.sub(lambda mark: f"[{mark[1].upper()}_MASKED]", marked)
    counts = Counter()
    assert mask_text(MARK.sub(r"\2", marked), MaskParams(), counts) == expected
    assert counts == Counter(mark[1] for mark in MARK.finditer(marked))
    assert masked(expected) == expected


@pytest.mark.parametrize("marked", MASKED + KEPT)
def test_exactly_the_personal_data_is_masked(marked):
    check(marked)


@pytest.mark.parametrize(
    "rows",
    [
        [["姓名", "单位", "电话（办公）", "订单号"], ["«name:高峰»", "周报组", "«phone:55550123»", "13912345678"]],
        [["姓名", "«name:李娜»", "性别", "女"], ["学历", "本科", "住址", "«address:示例市示例路8号»"]],
        [["项目", "内容"], ["联系人", "«name:王芳»"], ["a|b", "«phone:13912345678»"]],
        [["Name", "Phone"], ["«name:Jane Doe»", "«phone:555 0123»"]],
        [["Name", "Code"], ["Line Feed", "10"], ["«name:Wei Zhang»", "11"]],
        [["name", "地址"], ["白名单", "10.0.0.1"]],
    ],
)
def test_a_header_or_the_cell_to_the_left_is_a_label(rows):
    check(f"名单如下\n\n{table_block(rows).text}\n\n完")


def test_allowed_values_stay_in_any_spelling():
    allow = ("400-555-0123", 1055550100, "@example.org")
    text = "热线 400 555 0123，电话 +86 10 5555 0100，(010)55550100，HR@example.org"
    assert masked(text, allow=allow) == text
    assert masked("400-555-0124 a@example.com", allow=allow) == "[PHONE_MASKED] [EMAIL_MASKED]"


def test_only_the_listed_types_are_masked():
    assert masked("13912345678 a@example.com", types=("email",)) == "13912345678 [EMAIL_MASKED]"


def test_own_patterns_never_match_a_mask():
    patterns = {"staff": r"工号(?P<value>\d+)", "code": "[A-Z]{4,}"}
    once = masked("工号1024，ABCD，13912345678", patterns=patterns)
    assert once == "工号[STAFF_MASKED]，[CODE_MASKED]，[PHONE_MASKED]"
    assert masked(once, patterns=patterns) == once


@pytest.mark.parametrize(
    ("patterns", "message"), [({"a": "("}, "no regular expression"), ({"a": "x*"}, "empty"), ({"工号": "x"}, "Latin")]
)
def test_a_bad_pattern_is_named(patterns, message):
    with pytest.raises(UsageError, match=message):
        convert_params("clean", {"mask": {"patterns": patterns}}, CleanParams)


def shuffled_texts(seed, count):
    rng = random.Random(seed)
    pieces = [piece for text in MASKED + KEPT for piece in re.split(r"«\w+:|»|，", text)]
    pieces += [*" -.@|\n\\(（:0\u200b", "\ud83d", "[PHONE_MASKED]", "\n| --- |\n"]
    for _ in range(count):
        chosen = rng.choices(pieces, k=rng.randint(1, 6))
        yield "".join(piece[rng.randrange(4) :] if rng.random() < 0.2 else piece for piece in chosen)


def test_masking_twice_changes_nothing():
    for text in shuffled_texts(1, 3000):
        once = masked(text)
        assert masked(once) == once, text


def test_a_masked_table_keeps_its_shape():
    texts = shuffled_texts(2, 1800)
    for _ in range(200):
        table = table_block([[next(texts) for _ in range(3)] for _ in range(3)])
        table.text = masked(table.text)
        assert [len(row) for row in table_rows(table)] == [3, 3, 3]
        assert masked(table.text) == table.text


def test_a_long_list_is_masked_whole():
    assert masked(" ".join(["13912345678"] * 2000)) == " ".join(["[PHONE_MASKED]"] * 2000)
