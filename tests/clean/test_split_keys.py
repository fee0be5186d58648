import base64
import json
import random

import pytest

BEGIN, END = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"
LINES = base64.encodebytes(random.Random(0).randbytes(232)).decode().split()
GAPS = ["\n", "\n\n", "\r\n\r\n", "\n\n\n  ", "\n> ", "\n# ", "\\r\\n", '\\n" +\n  "']


def shown(records):
    text = "\n".join(record.text for record in records)
    return [line[:12] for line in LINES if line[:12] in text or line[-12:] in text]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.jsonl"])
@pytest.mark.parametrize("seed", range(8))
def test_no_gap_lets_a_part_of_a_key_through(clean_file, name, seed):
    chance = random.Random(seed)
    key = "".join(line + chance.choice([GAPS[seed], "\n", "\n\n"]) for line in (BEGIN, *LINES)) + END
    text = f"网关的私钥如下。\n\n{key}\n\n请妥善保管。\n\n{key}\n"
    [record], _ = clean_file(name, json.dumps({"text": text}) if name.endswith(".jsonl") else text)
    assert shown([record]) == []
    assert record.metadata["masks"] == {"secret": 2}
    assert "请妥善保管。" in record.text


@pytest.mark.parametrize(
    "key",
    [
        f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n{{}}\n{END}",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: GnuPG v2\n\n{}\n=AbCd\n-----END PGP PRIVATE KEY BLOCK-----",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_key_with_headers(clean_file, name, key):
    [record], _ = clean_file(name, key.format("\n".join(LINES)))
    assert shown([record]) == []
    assert "[SECRET_MASKED]" in record.text


def test_text_after_a_key_with_no_end_stays(clean_file):
    [record], _ = clean_file("a.txt", f"{BEGIN}\n{LINES[0]}\n\n{LINES[1]}\n\nKeep the file safe.")
    assert record.text.endswith("[SECRET_MASKED]\n\nKeep the file safe.")


def test_keys_stay_if_secrets_are_not_masked(clean_file):
    records, _ = clean_file("a.txt", "\n\n".join((BEGIN, *LINES, END)), mask={"types": ["phone"]})
    assert len(shown(records)) == len(LINES)
