import pytest
from support.training import tokenizer_in

from corpusmill.clean import MaskParams
from corpusmill.core import Markers
from corpusmill.evaluate.answers import Examiner


@pytest.mark.parametrize(
    ("answer", "problems"),
    [
        ("先核对波特率和校验方式，再检查两根线是否接反。", []),
        ("国内订单在三个工作日内发货，海外订单在七个工作日内发货，偏远地区另行通知。", []),
        ("| a | b |\n|------------------|------------------|\n| 1 | 2 |", []),
        ("It holds 1000000000000000 bytes.\n\n```lua\nif a then\n                x()\nend\n```", []),
        ("Write `<h2>` for a heading:\n```html\n<h2>Title</h2>\n```", []),
        ("我们的产品，我们的产品，我们的产品，我们的产品", ["repetition"]),
        (
            "1. Check the cable.\n2. Check the cable.\n3. Check the cable.\n4. Check the cable.\n5. Check the cable.",
            ["repetition"],
        ),
        ("好的" + "！" * 20, ["repetition"]),
        ("- [LIST]重启网关", ["leaked_markers"]),
        ("见[REF: 第三", ["leaked_markers"]),
        ("Done.<|im_start|>user", ["leaked_markers"]),
        ("请拨打[PHONE_MASKED]", ["leaked_markers"]),
        ("已发到[EMAIL_MASKED]", []),
        (" \n", ["empty"]),
    ],
)
def test_problems(tmp_path, answer, problems):
    examiner = Examiner(tokenizer_in(tmp_path), {1}, Markers(), MaskParams())
    assert examiner.problems("请发到[EMAIL_MASKED]", answer) == problems
