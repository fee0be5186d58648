import gzip
import json
import os
import runpy
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from corpusmill.clean import CleanParams, preview
from corpusmill.collect import CollectParams, fetch
from corpusmill.core import Drop, read_folder

STAGE = Path(__file__).parents[2] / "stages" / "collect.py"
TEXT = "泵站已经完成检修，今天恢复供水。"
PAGE = (200, {"Content-Type": "text/html"}, f"<p>{TEXT}</p>".encode())
DRIP, HANG_UP = "drip", "hang up"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        replies = self.server.routes.get(self.path, [(404, {}, b"")])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if reply == DRIP:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
            while not self.server.done.wait(0.02):
                self.wfile.write(b"a")
        elif reply != HANG_UP:
            status, headers, body = reply
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(workspace, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.requests, server.done = {"/a": [PAGE]}, [], threading.Event()
        server.handle_error = lambda *arguments: None  # the client hangs up on purpose
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The waits that the stage asks for, on a clock that stands still."""
    asked = []
    monkeypatch.setattr(fetch, "time", SimpleNamespace(monotonic=lambda: 0, sleep=asked.append))
    return asked


def collect(site, *lines, **params):
    params = {"enabled": True, "allowed_domains": ["127.0.0.1"], "delay_seconds": 0} | params
    Path("params.yaml").write_text(json.dumps({"collect": params}))
    Path("data/lists").mkdir(parents=True, exist_ok=True)
    urls = (site.url + line if line.startswith("/") else line for line in lines)
    Path("data/lists/urls.txt").write_text("\r\n".join(urls), "utf-8-sig")
    runpy.run_path(str(STAGE), run_name="__main__")
    pages = json.loads(Path("data/collected/manifest.json").read_bytes())["pages"]
    return pages, list(read_folder("data/ledger/collect", Drop))


def reasons(site, *lines, **params):
    return [drop.reason for drop in collect(site, *lines, **params)[1]]


def outputs():
    return {path: path.read_bytes() for path in Path("data").rglob("*") if path.is_file()}


def redirect(target):
    return [(302, {"Location": target}, b"")]


def test_off_makes_no_request_and_still_writes_its_outputs(site):
    assert not CollectParams().enabled
    assert collect(site, "/a", enabled=False) == ([], [])
    assert not site.requests
    assert Path("data/collected/pages").is_dir()
    assert json.loads(Path("metrics/collect.json").read_bytes())["in"] == 0


def test_clean_reads_a_page_with_its_final_url(site):
    site.routes["/old"] = redirect("/a")
    (entry,), drops = collect(site, "# a comment", "", "/old#top  # another")
    (record,) = preview([Path("data/collected/pages")], CleanParams())
    assert (record.text, record.source, drops) == (TEXT, entry["file"], [])
    assert record.metadata["fields"]["url"] == entry["final_url"] == f"{site.url}/a"


def test_an_unchanged_site_gives_the_same_bytes(site):
    collect(site, "/a", "/gone")
    first = outputs()
    collect(site, "/a", "/gone")
    assert first == outputs()
    assert any(b"WARC-Date: 1970" in content for content in first.values())


def test_a_domain_that_is_not_allowed_gets_no_request_even_by_redirect(site):
    elsewhere = f"http://localhost:{site.server_port}/a"
    site.routes["/away"] = redirect(elsewhere)
    assert reasons(site, elsewhere, "/away") == ["domain_not_allowed"] * 2
    assert site.requests == ["/robots.txt", "/away"]


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("example.com", True),
        ("a.Example.com.", True),
        ("xn--fsqu00a.test", True),
        ("badexample.com", False),
        ("example.com.test", False),
    ],
)
def test_a_domain_covers_its_subdomains_and_no_more(host, allowed):
    assert CollectParams(allowed_domains=("EXAMPLE.com", "例子.test")).allows(host) is allowed


def test_robots_rules_hold_on_redirects_too(site):
    rules = b"\xef\xbb\xbfUser-agent: corpusmill\nDisallow: /*.pdf$\nDisallow: /in\n\nUser-agent: *\nDisallow: /"
    site.routes |= {"/robots.txt": [(200, {}, rules)], "/door": redirect("/inside")}
    assert reasons(site, "/a", "/x/y.pdf", "/door") == ["robots", "robots"]
    assert site.requests == ["/robots.txt", "/a", "/door"]


def test_nothing_is_fetched_while_robots_txt_fails(site):
    site.routes["/robots.txt"] = [(503, {}, b"")]
    assert reasons(site, "/a", "/b") == ["robots_unavailable"] * 2
    assert site.requests == ["/robots.txt"] * 2


@pytest.mark.parametrize(("rules", "expected"), [(b"", [2, 9, 2]), (b"User-agent: *\nCrawl-delay: 5", [5, 9, 5])])
def test_each_request_waits_for_the_longest_delay(site, pauses, rules, expected):
    site.routes |= {"/robots.txt": [(200, {}, rules)], "/a": [(429, {"Retry-After": "9"}, b""), PAGE]}
    collect(site, "/a", "/b", delay_seconds=2)
    assert pauses == expected


@pytest.mark.parametrize(
    ("replies", "expected", "tries"),
    [
        ([(500, {}, b""), PAGE], [], 2),
        ([HANG_UP, PAGE], [], 2),
        ([(500, {}, b""), (503, {}, b""), PAGE], ["http_status"], 2),
        ([HANG_UP], ["unreachable"], 2),
        ([(404, {}, b"")], ["http_status"], 1),
        ([(204, {}, b"")], ["http_status"], 1),
        ([(302, {}, b"")], ["http_status"], 1),
        ([(503, {"Retry-After": "86400"}, b"")], ["http_status"], 1),
        (redirect("/a"), ["too_many_redirects"], 11),
        (redirect("mailto:nobody"), ["invalid_url"], 1),
        ([(200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 2_000_000))], ["too_large"], 1),
        ([(200, {"Content-Length": "99"}, b"cut")], ["unreachable"], 2),
    ],
)
def test_one_retry_and_a_ledger_row_for_each_failure(site, replies, expected, tries):
    site.routes["/a"] = list(replies)
    assert reasons(site, "/a", max_page_mb=1) == expected
    assert site.requests.count("/a") == tries


def test_the_time_limit_covers_a_server_that_never_stops_sending(site):
    site.routes["/a"] = [DRIP]
    assert reasons(site, "/a", max_seconds=1) == ["timeout"]


def test_the_ledger_is_masked_and_names_each_line(site):
    with_password = site.url.replace("//", "//admin:hunter2@") + "/a"
    _, drops = collect(site, "/find?to=li%40example.org", with_password, "words", "/a", "/a#again")
    assert [(drop.reason, drop.detail["line"]) for drop in drops] == [
        ("http_status", 1),
        ("invalid_url", 2),
        ("invalid_url", 3),
        ("duplicate", 5),
    ]
    assert drops[0].source.endswith("[EMAIL_MASKED]")
    assert drops[0].detail["status"] == 404
    assert "hunter2" not in str(drops)


@pytest.mark.parametrize(
    ("lines", "params", "cause"),
    [
        (["/a"], {"allowed_domains": []}, "allowed_domains is empty"),
        (["/a"], {"allowed_domains": ["http://127.0.0.1/"]}, "bare name"),
        (["/a"], {"user_agent": "a\nb"}, "user_agent"),
        (["# nothing"], {}, "lists no URL"),
    ],
)
def test_a_wrong_setting_is_one_line(site, capsys, lines, params, cause):
    with pytest.raises(SystemExit, match="2"):
        collect(site, *lines, **params)
    assert cause in capsys.readouterr().err
    assert not site.requests


def killed_while_fetching(site, *lines):
    """Leaves the cache as a run does that is killed when it has fetched all but the last of `lines`."""
    collect(site, *lines)
    whole, site.routes[lines[-1]] = site.routes[lines[-1]], [DRIP]
    site.requests.clear()
    with subprocess.Popen([sys.executable, "-P", STAGE]) as stage:
        while lines[-1] not in site.requests and stage.poll() is None:
            time.sleep(0.01)
        stage.kill()
    site.routes[lines[-1]] = whole
    site.requests.clear()


def test_a_killed_run_goes_on_where_it_was_and_the_next_fetches_all_again(site, capsys):
    site.routes |= {"/moved": redirect("/a"), "/last": [PAGE]}
    lines = "/a", "/moved", "/gone", "/last"
    killed_while_fetching(site, *lines)
    collect(site, *lines, max_seconds=60)
    assert site.requests == ["/robots.txt", "/gone", "/last"]
    assert "2 of the pages were fetched by a run that was stopped" in capsys.readouterr().err
    resumed = outputs()
    site.requests.clear()
    collect(site, *lines)
    assert site.requests == ["/robots.txt", "/a", "/moved", "/a", "/gone", "/last"]
    assert outputs() == resumed


def test_a_killed_runs_pages_do_not_get_past_new_limits(site):
    site.routes["/last"] = [PAGE]
    killed_while_fetching(site, "/a", "/last")
    assert reasons(site, "/a", allowed_domains=["example.test"]) == ["domain_not_allowed"]


def test_a_killed_runs_page_is_fetched_again_if_its_entry_is_damaged(site):
    site.routes["/last"] = [PAGE]
    killed_while_fetching(site, "/a", "/last")
    [entry] = Path(".corpusmill/cache/jobs/collect").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert len(collect(site, "/a", "/last")[0]) == 2
    assert "/a" in site.requests
