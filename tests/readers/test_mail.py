from base64 import b64encode
from email.message import EmailMessage

import pytest
from support.office import par, word
from support.reading import read

BODY = "二号泵明早检修，请提前切换到备用泵。"


def mail(body=BODY, **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "赵志强 <zhao@example.com>", "ops@example.com", "检修通知"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("charset", ["utf-8", "gb18030"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_charsets_and_transfer_encodings(tmp_path, charset, transfer):
    assert read(tmp_path / "a.eml", bytes(mail(charset=charset, cte=transfer))).texts == [f"# 检修通知\n\n{BODY}"]


@pytest.mark.parametrize(
    "subject", ["镕炉检修".encode("gbk"), b"=?gb2312?B?%s?=" % b64encode("镕炉检修".encode("gbk"))]
)
def test_gbk_that_calls_itself_gb2312_or_nothing(tmp_path, subject):
    content = b"Subject: %s\r\nContent-Type: text/plain; charset=gb2312\r\n\r\n%s" % (
        subject,
        "镕炉停用。".encode("gbk"),
    )
    assert read(tmp_path / "a.eml", content).texts == ["# 镕炉检修\n\n镕炉停用。"]


def test_the_richest_body_is_read_once(tmp_path):
    message = mail()
    message.add_alternative(f"<ul><li>{BODY}</li></ul>", subtype="html")
    assert read(tmp_path / "a.eml", bytes(message)).texts == [f"# 检修通知\n\n- {BODY}"]


def test_attachments_are_read_as_files(tmp_path):
    message = mail()
    message.add_attachment(word(par("先关阀门。")), "application", "octet-stream", filename="步骤.docx")
    message.add_attachment(b"\0", "application", "octet-stream", filename="图纸.dwg")
    message.add_attachment(mail("收到。"))
    found = read(tmp_path / "a.eml", bytes(message))
    assert [raw.member for raw in found.documents] == ["", "步骤.docx", "attachment-3.eml"]
    assert found.texts[1:] == ["先关阀门。", "# 检修通知\n\n收到。"]
    assert [(refusal.reason, refusal.member) for refusal in found.refusals] == [("unsupported", "图纸.dwg")]
    assert ("truncated", 0) in read(tmp_path / "a.eml", bytes(message)[:-80]).faults


def test_the_sender_is_masked_in_the_text_too(clean_file):
    [record], _ = clean_file("a.eml", bytes(mail(f"{BODY}\n有事找赵志强。")))
    assert "有事找[NAME_MASKED]。" in record.text
    assert "赵志强" not in str(record.metadata)
    assert "example.com" not in str(record.metadata)


@pytest.mark.parametrize(
    ("content", "reason"), [(BODY, "mislabelled"), ("To: a\nContent-Type: application/pkcs7-mime\n\nMIAG", "encrypted")]
)
def test_refusals(tmp_path, content, reason):
    assert read(tmp_path / "a.eml", content).faults == [(reason, 0)]


def test_a_page_that_was_saved_as_one_file(tmp_path):
    assert read(tmp_path / "a.mht", bytes(mail(f"<p>{BODY}</p>", subtype="html"))).texts == [BODY]
