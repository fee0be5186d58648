"""With DVC's `cache.type` set to links, an output is the very file that DVC's cache holds."""

from hashlib import md5
from pathlib import PurePosixPath

import pytest

DOCUMENT = (
    "# 会议室使用须知\n\n会议室通过内部系统预约，每次最长{}个小时。超过十五分钟无人到场的，预约自动取消，"
    "其他同事可以直接使用。离开前请关闭投影仪和空调，擦净白板，并带走自己的资料。\n"
)


@pytest.mark.parametrize("kind", ["hardlink", "symlink"])
def test_rebuilds_give_the_same_bytes_and_never_write_into_dvcs_cache(project, tmp_path, kind):
    copied = project.copy(tmp_path / "copied")
    project.run("dvc", "config", "cache.type", kind)
    project.run("dvc", "checkout", "--relink")
    for hours in "四三":
        project.run("dvc", "unprotect", "data/raw")
        project.write("data/raw/会议室.md", DOCUMENT.format(hours))
        project.repro("dataset")
    copied.write("data/raw/会议室.md", DOCUMENT.format("三"))
    copied.repro("dataset")

    assert "最长三个小时".encode() in b"".join(project.contents("data/dataset").values())
    assert project.contents("data") == copied.contents("data")
    exported = project.path / "data/dataset/pt_train.jsonl"
    digest = md5(exported.read_bytes()).hexdigest()
    assert exported.samefile(project.path / ".dvc/cache/files/md5" / digest[:2] / digest[2:])
    for name, content in project.contents(".dvc/cache/files/md5").items():
        assert md5(content).hexdigest() == PurePosixPath(name).parent.name + PurePosixPath(name).stem
