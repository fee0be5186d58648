from support.office import epub
from support.reading import read

CHAPTERS = {"a": "<h1>停机</h1><p>先关阀门。</p>", "b": "<h1>启动</h1><ul><li>检查油位</li></ul>"}
LOCKED = '<encryption><CipherReference URI="{}"/></encryption>'


def test_chapters_follow_the_spine(tmp_path):
    found = read(tmp_path / "a.epub", epub(CHAPTERS, order="ba"))
    assert found.texts == ["# 启动\n\n- 检查油位\n\n# 停机\n\n先关阀门。"]
    assert found.documents[0].title == "泵房手册"


def test_contents_and_the_marks_of_notes_and_pages_go(tmp_path):
    contents = '<h1>目录</h1><p><a href="a.xhtml">停机</a></p><p><a href="a.xhtml#b">启动</a></p>'
    body = '<p>先关<a epub:type="noteref">1</a>阀<i epub:type="pagebreak">9</i>门，见<a href="c.xhtml">目录</a>。</p>'
    assert read(tmp_path / "a.epub", epub({"c": contents, "a": body})).texts == ["先关阀门，见目录。"]


def test_a_missing_chapter_costs_itself_alone(tmp_path):
    found = read(tmp_path / "a.epub", epub(CHAPTERS | {"b": ""}))
    assert found.texts == ["# 停机\n\n先关阀门。"]
    assert [(refusal.reason, refusal.member) for refusal in found.refusals] == [("damaged", "book/b.xhtml")]


def test_drm_is_named_but_an_encrypted_font_is_no_obstacle(tmp_path):
    def faults(part):
        return read(tmp_path / "a.epub", epub(CHAPTERS, extra={"META-INF/encryption.xml": LOCKED.format(part)})).faults

    assert (faults("book/a.xhtml"), faults("book/song.otf")) == ([("encrypted", 0)], [])
