"""Push, pull, the browser and doccano-client, against a real doccano."""

import os
import re
import shutil
import socket
import subprocess
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

import pytest
from browser import browser, page  # noqa: F401
from conftest import PROMPT, ROOT
from doccano_helpers import command, read_lines, write_lines
from doccano_server import ENVIRONMENTS, Doccano
from spacy.cli.project.run import project_run

from spacy_essay import EssayError
from spacy_essay.corpus.record import read_corpus
from spacy_essay.doccano import Server, export_essays, import_exports, pull, push, to_task
from spacy_essay.doccano.server import checked_url
from spacy_essay.files.essay import Essay
from spacy_essay.labels import LABELS
from spacy_essay.segmentation import segment

ODD_TEXTS = [
    "  \n Lead and trail.  \n",
    "One.\r\n\r\nTwo.",
    "A\0B.",
    "Hi 😀. Next 🎉.",
    "Cafe\u0301. £5.",
    "\ufeffA\u2028B\x85C.",
]


@pytest.fixture(scope="module")
def doccano(tmp_path_factory):
    if not (ENVIRONMENTS / "server/bin/doccano").exists():
        pytest.skip("doccano is not installed: run scripts/install-doccano.sh")
    with Doccano(tmp_path_factory.mktemp("doccano")).running() as running:
        yield running


@pytest.fixture
def server(doccano):
    return Server(doccano.url, "admin", doccano.password, timeout=60)


@pytest.fixture
def credentials(doccano):
    return {"DOCCANO_URL": doccano.url, "DOCCANO_USERNAME": "admin", "DOCCANO_PASSWORD": doccano.password}


def tasks_of(texts):
    records = ({"id": f"e{at}", "prompt": PROMPT if at else None, "text": text} for at, text in enumerate(texts))
    return [to_task(record | {"model": "m-1", "sentences": all_reasons(record["text"])}) for record in records]


def all_reasons(text):
    return [{"start": start, "end": end, "label": "RS"} for group in segment(text) for start, end in group]


def bare(record):
    return [{key: sentence.get(key) for key in ("start", "end", "label")} for sentence in record["sentences"]]


def test_from_essays_to_an_adjudicated_corpus(doccano, credentials, zoos, tmp_path):
    run, tasks, corpus = partial(command, env=credentials), tmp_path / "tasks.jsonl", tmp_path / "corpus.jsonl"
    run("export", write_lines(tmp_path / "essays.jsonl", zoos[:3]), "-o", tasks)
    pushing = ("push", tasks, "--project", "loop", "--annotator", "ann1,ann2")
    said = run(*pushing).output
    ann1, ann2 = doccano.desk("loop", "ann1"), doccano.desk("loop", "ann2")
    assert list(ann1.types) == list(LABELS)
    assert "**MC, main claim.**" in ann1.project["guideline"]
    assert len(ann1.spans(ann1.examples()[0])) == len(read_lines(tasks)[0]["label"])

    for desk, labels in ((ann1, ["TST", "TST", "TST"]), (ann2, ["TST", "IRL", "IRL"])):
        for index, label in enumerate(labels):
            desk.relabel(desk.examples()[0], index, label)
        desk.confirm(desk.examples()[0])
    ann1.confirm(ann1.examples()[1])
    assert "ann1: 0 essays added, 3 already there" in run(*pushing).output

    pulling = ("pull", "--project", "loop", "-o", corpus, "--essays", tmp_path / "tasks.essays.jsonl")
    said += run(*pulling).output
    assert "ann1: 2 of 3 essays confirmed" in said
    assert [(record["id"], record["meta"]) for record in read_corpus(corpus)] == [
        (r["id"], r["meta"]) for r in zoos[:2]
    ]

    run("adjudicate", corpus, "-o", tmp_path / "third.jsonl")
    with pytest.raises(EssayError, match="Name a third annotator"):
        run("push", tmp_path / "third.jsonl", "--project", "loop", "--annotator", "ann1")
    for _ in range(2):
        run("push", tmp_path / "third.jsonl", "--project", "loop", "--annotator", "ann3")
    third = doccano.desk("loop", "ann3")
    (example,) = third.examples()
    assert [span["label"] for span in third.spans(example)] == [third.types["?"]] * 2
    third.relabel(example, 0, "IRL")
    third.relabel(example, 1, "CS")
    third.confirm(example)

    run(*pulling)
    sentences = next(read_corpus(corpus))["sentences"]
    assert [(s.get("label"), s["source"], "suggested_by" in s) for s in sentences[:4]] == [
        *[("TST", "ann1+ann2", False), ("IRL", "majority: ann2+ann3", False), (None, "disputed", False)],
        (read_lines(tasks)[0]["label"][3][2], "ann1+ann2", True),
    ]
    assert doccano.password not in said + "".join(path.read_text() for path in tmp_path.iterdir())


def test_odd_texts_pass_through_and_unconfirmed_suggestions_are_not_gold(doccano, server):
    push(server, tasks_of(ODD_TEXTS), "odd", ["ann1"])
    with pytest.raises(EssayError, match="confirmed yet"):
        pull(server, "odd")
    desk = doccano.desk("odd", "ann1")
    desk.relabel(desk.examples()[3], 1, "CC")
    pulled = pull(server, "odd", unconfirmed=True)
    assert [(record["text"], record["prompt"]) for record in pulled.records] == [
        (text, PROMPT if at else None) for at, text in enumerate(ODD_TEXTS)
    ]
    assert not pulled.problems
    emoji = pulled.records.pop(3)
    assert [(s["start"], s["end"], s["label"], s["source"]) for s in emoji["sentences"]] == [
        *[(0, 5, "RS", "predicted"), (6, 13, "CC", "ann1")]
    ]
    assert all(bare(record) == all_reasons(record["text"]) for record in pulled.records)
    assert {s["source"] for record in pulled.records for s in record["sentences"]} == {"predicted"}


def test_an_essay_edited_on_the_server_is_reported_and_not_pushed_again(doccano, server):
    tasks = tasks_of(["   First one. Second one."])
    push(server, tasks, "edited", ["ann1"])
    desk = doccano.desk("edited", "ann1")
    (example,) = desk.examples()
    doccano.call("admin", "PATCH", f"projects/{desk.project['id']}/examples/{example['id']}", text=example["text"])
    desk.confirm(example)
    assert push(server, tasks, "edited", ["ann1"])[0].added == 0
    pulled = pull(server, "edited")
    assert [problem.kind for problem in pulled.problems] == ["altered text"]
    assert bare(pulled.records[0]) == all_reasons("First one. Second one.")


def test_more_essays_than_doccano_saves_at_once_or_lists_on_a_page(server):
    tasks = tasks_of(f"Essay {number}." for number in range(1002))
    assert push(server, tasks[:2], "many", ["ann1"])[0][2:] == (2, 0)
    assert push(server, tasks, "many", ["ann1"])[0][2:] == (1000, 2)
    assert push(server, tasks + tasks, "many", ["ann1"])[0][2:] == (0, 1002)


def test_essays_are_shared_among_all_pairs(doccano, server):
    tasks, names = tasks_of(f"Essay {number}." for number in range(6)), ["ann1", "ann2", "ann3"]
    assert [pushed.added for pushed in push(server, tasks, "pairs", names, per_essay=2)] == [4, 4, 4]
    assert [pushed.added for pushed in push(server, tasks[::-1], "pairs", names, per_essay=2)] == [0, 0, 0]
    texts = [{example["text"] for example in doccano.desk("pairs", name).examples()} for name in names]
    assert [len(texts[at] & texts[at - 1]) for at in range(3)] == [2, 2, 2]


class Interrupting(Server):
    """Stops, as Ctrl-C would, once the server has carried out a call that matches."""

    after = "nothing"

    def send(self, method, path, *arguments, **options):
        response = super().send(method, path, *arguments, **options)
        if re.fullmatch(self.after, f"{method} {path}"):
            raise KeyboardInterrupt
        return response


def test_a_push_interrupted_at_any_step_can_be_repeated(doccano, server):
    tasks = tasks_of(["One. Two.", "Three."])
    interrupting = Interrupting(doccano.url, "admin", doccano.password, timeout=5)
    for step in ("projects", ".*members", ".*span-types", "fp/process/", ".*tags", ".*upload"):
        interrupting.after = f"POST {step}"
        with pytest.raises(KeyboardInterrupt):
            push(interrupting, tasks, "interrupted", ["ann1"])
    push(server, tasks, "interrupted", ["ann1"])
    desk = doccano.desk("interrupted", "ann1")
    assert [len(desk.spans(example)) for example in desk.examples()] == [2, 1]
    assert (list(desk.types), desk.call("GET", "tags")) == (list(LABELS), [])


def test_a_missing_worker_is_named_and_its_late_work_is_not_repeated(doccano, server):
    tasks, impatient = tasks_of(["One. Two."]), Server(doccano.url, "admin", doccano.password)
    impatient.timeout = 8
    with doccano.without_worker():
        for action in (partial(push, impatient, tasks, "late", ["ann1"]), partial(pull, impatient, "late")):
            with pytest.raises(EssayError, match="Start it with `doccano task`"):
                action()
    assert push(server, tasks, "late", ["ann1"])[0][2:] == (0, 1)
    assert len(doccano.desk("late", "ann1").examples()) == 1


def test_mistakes_are_named_before_anything_is_made(doccano, server, credentials, tmp_path):
    (task,) = tasks_of(["One. Two."])
    with pytest.raises(EssayError, match="no user ann\\."):
        push(server, [task], "mistaken", ["ann1", "ann"])
    for spans in ([[0, 4, "Rs"]], [[0, 6, "RS"], [5, 9, "RS"]]):
        with pytest.raises(EssayError, match="changed after it was exported"):
            push(server, [task | {"label": spans}], "mistaken", ["ann1"])
    with pytest.raises(EssayError, match="administrators"):
        push(Server(doccano.url, "ann1", doccano.password), [task], "mistaken", ["ann1"])
    with pytest.raises(EssayError, match="no project named mistaken"):
        pull(server, "mistaken")
    pulling = ("pull", "--project", "loop", "-o", tmp_path / "corpus.jsonl")
    with pytest.raises(EssayError, match="refused the user name or the password") as refusal:
        command(*pulling, env=credentials | {"DOCCANO_PASSWORD": "hunter2"})
    assert "hunter2" not in str(refusal.value)
    with pytest.raises(EssayError, match="Set DOCCANO_USERNAME and DOCCANO_PASSWORD"):
        command(*pulling, env=credentials | {"DOCCANO_PASSWORD": None})


def test_a_dead_and_a_silent_server():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(EssayError, match="cannot be reached"):
            Server(url, "admin", "secret", timeout=5)
        port.listen()
        with pytest.raises(EssayError, match=r"did not answer in 0\.2 s"):
            Server(url, "admin", "secret", timeout=0.2)


@pytest.mark.parametrize(("status", "message"), [(307, "redirects to /elsewhere"), (200, "not answer as doccano does")])
def test_another_kind_of_server_gets_one_request(status, message):
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            paths.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(b"<html>")

    with HTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.handle_request).start()
        with pytest.raises(EssayError, match=message):
            Server(f"http://127.0.0.1:{other.server_port}", "admin", "secret", timeout=5)
    assert paths == ["/v1/auth/login/"]


def test_a_server_that_drops_kept_connections_is_no_trouble():
    class Handler(BaseHTTPRequestHandler):
        protocol_version, answered = "HTTP/1.1", False

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.close_connection, self.answered = self.answered, True
            if not self.close_connection:
                self.send_response(200)
                self.send_header("Content-Length", "12")
                self.end_headers()
                self.wfile.write(b'{"key": "k"}')

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        try:
            assert Server(f"http://127.0.0.1:{mock.server_port}", "admin", "secret").post("projects") == {"key": "k"}
        finally:
            mock.shutdown()


def test_addresses_are_checked_without_a_connection():
    assert checked_url("https://school.example/doccano/projects/3/dataset?q=1") == "https://school.example/doccano"
    assert checked_url("http://school.example/", allow_http=True) == "http://school.example"
    refused = {"http://school.example": "unencrypted", "school.example": "must begin", "https://a:secret@b": "Leave"}
    for url, message in refused.items():
        with pytest.raises(EssayError, match=message) as refusal:
            checked_url(url)
        assert "secret" not in str(refusal.value)


_PLACE_OF = """words => {
    const node = [...document.querySelectorAll("svg text")].find(line => line.textContent.includes(words)).firstChild;
    const range = document.createRange();
    range.setStart(node, node.data.indexOf(words));
    range.setEnd(node, node.data.indexOf(words) + words.length);
    return range.getBoundingClientRect().toJSON();
}"""


def test_a_sentence_after_emoji_selected_with_the_mouse(doccano, server, page):  # noqa: F811
    text = "I like 😀 and 🎉🎉🎉 a lot. Zoos keep animals alive. The end."
    push(server, [to_task({"id": "e1", "prompt": PROMPT, "text": text})], "mouse", ["ann1"])
    desk = doccano.desk("mouse", "ann1")
    # doccano's pages ask other hosts for fonts.
    page.route(lambda url: not url.startswith(doccano.url), lambda route: route.abort())
    page.set_default_timeout(60_000)
    page.goto(f"{doccano.url}/auth")
    page.fill("input[name=username]", "ann1")
    page.fill("input[name=password]", doccano.password)
    page.click(".v-card button:has-text('Login')")
    page.wait_for_url("**/projects")
    page.goto(f"{doccano.url}/projects/{desk.project['id']}/sequence-labeling?page=1")
    page.wait_for_selector("svg text:has-text('Zoos keep')")
    page.get_by_text(PROMPT).wait_for()

    page.keyboard.press("3")
    box = page.evaluate(_PLACE_OF, "Zoos keep animals alive.")
    page.mouse.move(box["left"] + 1, middle := (box["top"] + box["bottom"]) / 2)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=5)
    with page.expect_response(lambda response: response.request.method == "POST" and "/spans" in response.url):
        page.mouse.up()
    with page.expect_response(lambda response: response.request.method == "POST" and "/states" in response.url):
        page.locator(".toolbar-control button:visible").first.click()

    (stored,) = desk.spans(desk.examples()[0])
    start = text.index("Zoos")
    assert (stored["start_offset"], stored["end_offset"]) == (start + 4, start + 4 + 24)
    (record,) = pull(server, "mouse").records
    assert [(text[s["start"] : s["end"]], s["label"]) for s in record["sentences"] if "label" in s] == [
        ("Zoos keep animals alive.", "RS")
    ]


def test_the_documented_lines_for_doccano_client(doccano, credentials, nlp, tmp_path):
    python = ENVIRONMENTS / "client/bin/python"
    if not python.exists():
        pytest.skip("doccano-client is not installed: run scripts/install-doccano.sh")
    exported = export_essays([Essay(f"e{at}", text, PROMPT) for at, text in enumerate(ODD_TEXTS)], nlp)
    exported.write(tmp_path / "tasks.jsonl")
    manual = (ROOT / "docs/doccano.md").read_text(encoding="utf-8")
    upload, download = re.findall(r"```py\n(.*?)```", manual, re.DOTALL)
    confirm = "for e in list(client.list_examples(project.id))[1:]: client.update_example_state(project.id, e.id)\n"
    script = upload + confirm + download
    result = subprocess.run([python, "-c", script], cwd=tmp_path, env=os.environ | credentials, capture_output=True)
    assert result.returncode == 0, result.stderr

    imported = import_exports([tmp_path / "ann1.zip"], confirmed=True)
    assert not imported.problems
    assert [to_task(record | {"model": record["suggested_by"]}) for record in imported.records] == exported.tasks[1:]
    assert {s["source"] for record in imported.records for s in record["sentences"]} == {"ann1"}


def test_the_projects_loop_ends_in_a_comparison(doccano, credentials, zoos, tmp_path, monkeypatch):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    write_lines(tmp_path / "essays.jsonl", zoos)
    for name, value in credentials.items():
        monkeypatch.setenv(name, value)
    run = partial(project_run, tmp_path, overrides={"vars.essays": "essays.jsonl", "vars.least_sure": 4})

    run("annotate")
    for name, label in (("ann1", "TST"), ("ann2", "IRL")):
        desk = doccano.desk("round1", name)
        for example in desk.examples():
            if desk.spans(example):
                desk.relabel(example, 0, label)
            else:
                span = {"start_offset": 0, "end_offset": len(example["text"]), "label": desk.types["ED"]}
                desk.call("POST", f"examples/{example['id']}/spans", **span)
            desk.confirm(example)
    run("adjudicate")
    third = doccano.desk("round1", "ann3")
    for example in third.examples():
        third.relabel(example, 0, "IRL")
        third.confirm(example)
    run("retrain")

    sources = [record["sentences"][0]["source"] for record in read_corpus(tmp_path / "annotation/round1/gold.jsonl")]
    assert sorted(sources) == ["ann1+ann2", *["majority: ann2+ann3"] * 4]
    assert "round1/model-best" in (comparison := (tmp_path / "metrics/round1.json").read_text())
    assert "spacy_essay" in comparison
