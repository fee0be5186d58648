"""A project for the wiki and samples stages, and a scripted model server on loopback."""

import json
import runpy
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from corpusmill.core import Block, Markers, Record, Sample, make_id, read_folder
from corpusmill.core.blocks import lay_out
from corpusmill.core.shards import encode_rows

ROOT = Path(__file__).parents[2]


def turns(*texts):
    sides = (("用户", "user"), ("客服", "assistant"))
    return [Block("turn", text, 0, *sides[place % 2]) for place, text in enumerate(texts)]


def document(name, blocks, source="support/chats.jsonl", kind="dialogue", language="zh", **metadata):
    return Record.from_blocks(make_id(name), blocks, {"source": source, "kind": kind, "language": language} | metadata)


def chunk(name, blocks, grade="A", **metadata):
    text, spans = lay_out(blocks, Markers().syntax, "[SECTION: 手册]\n")
    known = {"source": "manuals/a.md", "document": "d", "title": "打印机手册", "language": "zh", "headings": []}
    return Record(make_id(name), text, known | {"grade": grade} | metadata, spans)


def warranty_chat(months):
    answer = f"主机保修{months}个月，配件不在保修范围内。"
    return document(f"chat {months}", turns(f"P{months} 打印机保修多久？", answer, "谢谢", "不客气"))


def warranty_article(prompt):
    """A faithful reply to the prompt that a `warranty_chat` gives."""
    months = prompt.partition("主机保修")[2].partition("个月")[0]
    return f"# P{months} 打印机的保修\n\n## 保修范围\n\n主机的保修期限为{months}个月。配件不保修。"


def write_rows(folder, rows):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "shard.jsonl").write_bytes(encode_rows(rows))


def set_params(**sections):
    Path("params.yaml").write_text(json.dumps(sections))
    if not Path("prompts").exists():
        shutil.copytree(ROOT / "prompts", "prompts")


def run_stage(name):
    """Run a stage's real script in the working folder, and return its metrics."""
    runpy.run_path(str(ROOT / "stages" / f"{name}.py"), run_name="__main__")
    return json.loads(Path("metrics", f"{name}.json").read_text())


def read_lines(*paths):
    return [json.loads(line) for path in paths for line in Path(path).read_text("utf-8").splitlines()]


def pages():
    return read_lines(*sorted(Path("data/wiki/generated").glob("*.jsonl")))


def samples(kind=None):
    return [sample for sample in read_folder("data/samples", Sample) if kind in (None, sample.kind)]


def said(sample):
    return [message.content for message in sample.messages]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request |= {"prompt": request["messages"][-1]["content"], "authorization": self.headers["Authorization"]}
        self.server.requests.append(request)
        reply = self.server.script(request)
        status, body = reply if isinstance(reply, tuple) else (200, completion(reply))
        try:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())
        except ConnectionError:  # the client has timed out, or was killed
            pass

    def log_message(self, *_):
        pass


def completion(text, finish="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return json.dumps({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}})


@contextmanager
def scripted_server(script):
    """`script(request)` gives a reply's text, or a status and a body. `server.llm` is the params that reach it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests = script, []
        server.llm = {"backend": "openai", "base_url": f"http://127.0.0.1:{server.server_port}/v1", "retries": 1}
        server.llm["check_model"] = ""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
