"""docs/sharing.md, against an S3 server. Each DVC command costs seconds, so each test tells a whole story."""

from support.commands import call
from support.generating import scripted_server
from support.guides import run_script, workflow_steps

from corpusmill.core.cache import load_entry

UNMASKED = b"13800138009"  # in one of the sample's documents
SOURCE = "notes/变化上报-随手记.txt"
TRACES = ("百分比死区在零附近不好用".encode(), SOURCE.rpartition("/")[2].encode())


def test_a_clone_gets_the_outputs_and_the_replies_but_no_raw_document(team):
    author = team.author
    raw = set(author.contents("data/raw").values()) - {b""}
    assert any(UNMASKED in content for content in raw)
    team.follow("Push")
    stored = team.stored("team-data")
    assert raw.isdisjoint(stored)
    assert not any(UNMASKED in content for content in stored)
    assert not author.run("git", "log", "--all", "--format=%h", "--", "data/raw", "data/collected").stdout

    clone = team.clone()
    output = team.follow("Pull", clone).stdout
    assert "Running stage" not in output
    assert "is cached" not in output
    assert not clone.contents("data/raw")
    for folder in ("data/cleaned", "data/ledger", "data/wiki", "data/dataset", "models", "reports"):
        assert clone.contents(folder) == author.contents(folder)
    call(clone.path, "check")

    with scripted_server(lambda request: "# 记录\n\n## 要点\n\n网关已经恢复。") as server:
        author.set_param("llm", server.llm | {"limit": 3})
        author.repro("--single-item", "wiki")
        author.commit()
        author.run("dvc", "push", "data/replies/wiki")
        assert server.requests
        server.requests.clear()

        clone.run("git", "pull")
        clone.run("dvc", "pull", "data/replies/wiki")
        assert "Running stage 'wiki'" in clone.run("dvc", "repro", "--force", "--single-item", "wiki").stdout
        assert not server.requests
    assert clone.contents("data/wiki") == author.contents("data/wiki")


def test_a_source_is_shared_with_few_then_removed_reviewed_and_purged(team, tmp_path):
    author = team.author
    team.follow("Push")
    team.follow("A restricted remote")
    assert set(author.contents("data/raw").values()) <= set(team.stored("team-raw"))
    assert not any(UNMASKED in content for content in team.stored("team-data"))
    before = files_with_traces(author)
    for place in ("data/cleaned", "data/wiki", "data/dataset", ".corpusmill/cache/jobs/clean", ".dvc/cache"):
        assert any(name.startswith(place) for name in before), place

    (author.path / "data/raw" / SOURCE).unlink()
    team.follow("Remove a source")
    assert {name for name in files_with_traces(author) if not name.startswith(".dvc/cache/")} == set()
    assert all(any(map(has_trace, team.stored(bucket))) for bucket in ("team-data", "team-raw"))

    clone = team.clone()
    comment = review_as_the_workflow_does(clone, tmp_path)
    assert all(words in comment for words in ("Gates: 0 failed", "deleted file", "随手记"))
    assert not (clone.path / "data/cleaned").exists()

    team.follow("Purge old versions")
    assert files_with_traces(author) == set()
    assert not has_trace(author.run("git", "-c", "core.quotePath=false", "log", "--all", "--patch").stdout.encode())
    assert not any(map(has_trace, team.stored("team-data") + team.stored("team-raw")))

    clone.run("dvc", "pull")
    assert clone.repro() == []
    assert clone.contents("data") == author.contents("data")


def test_the_read_cache_forgets_a_source_even_when_the_version_was_built_before(project):
    entries, text = project.path / ".corpusmill/cache/jobs/clean", "这份记录只在收件箱里放了一天"
    project.write("data/raw/记录.txt", text)
    project.repro("clean")
    assert any(text.encode() in (load_entry(entry) or entry.read_bytes()) for entry in entries.iterdir())

    (project.path / "data/raw/记录.txt").unlink()
    project.repro("clean")
    assert not any(text.encode() in (load_entry(entry) or entry.read_bytes()) for entry in entries.iterdir())


def has_trace(content):
    return any(trace in content for trace in TRACES)


def files_with_traces(project):
    files = (path for path in project.path.rglob("*") if path.is_file())
    found = (path for path in files if has_trace(load_entry(path) or path.read_bytes()))
    return {path.relative_to(project.path).as_posix() for path in found}


def review_as_the_workflow_does(clone, scratch):
    """The comment that it posts on the last commit."""
    clone.environment |= {
        "BASE": clone.run("git", "rev-parse", "HEAD~").stdout.strip(),
        "RUNNER_TEMP": str(scratch),
        "GITHUB_STEP_SUMMARY": str(scratch / "summary.md"),
        "GITHUB_REPOSITORY": "team/data",
        "PULL_REQUEST": "7",
        "FROM_A_FORK": "false",
    }
    steps = workflow_steps()
    run_script(clone, steps["Check the gates"])
    run_script(clone, steps["Compare the data"])
    posted = run_script(clone, 'gh() { echo "$@"; cat comment.md; }\n' + steps["Post the verdicts and the diff"]).stdout
    command, _, comment = posted.partition("\n")
    assert command.startswith("pr comment 7 --repo team/data --body-file comment.md")
    assert comment == (scratch / "summary.md").read_text("utf-8")
    return comment
