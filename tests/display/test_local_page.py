"""The page of `clio serve` in a browser, before a pipeline that goes by keywords."""

import csv
import io
import json
import re
import socket
import threading
import zipfile
from types import SimpleNamespace

import pytest

from modeling_clio.errors import ClioError
from modeling_clio.formats.schema import schema_path
from modeling_clio.model.schema_clio import EventSchema

LocalPage = pytest.importorskip("modeling_clio.display.local.server", reason="no serve extra").LocalPage
expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect
pytestmark = pytest.mark.slow

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> <b>&amp;</b> {{7*7}}"
OWN = {
    "Conflict.Attack.Unspecified": {"examples": ["shelled", "destroyed"], "roles": ["Attacker", "Target"]},
    "Justice.Arrest.Unspecified": {"examples": ["arrested"], "roles": ["Jailer"]},
}
TRIGGERS = "article mark.trigger"


class KeywordPipeline:
    """Each line is a window. A type's example is a trigger, and what stands before it fills the first role.

    The first type scores 0.9 and any other 0.6. A line that says `wait` waits for the gate.
    """

    def __init__(self, reads_schemas=True):
        self.reads_schemas, self.schema = reads_schemas, EventSchema.from_dict(OWN)
        thresholds = {"event_threshold": 0.5, "argument_threshold": 0.3, "schema_thresholds": [0.45, 0.25]}
        self.model = SimpleNamespace(config=SimpleNamespace(event_schema=self.schema, **thresholds))
        self.processor = SimpleNamespace(windows=lambda encoded: list(re.finditer(".+", encoded.text)), inputs=list)
        self.gate, self.lines_read, self.calls = threading.Event(), [], []

    def __call__(self, documents, **parameters):
        self.calls.append(parameters)
        return [list(self.read(SimpleNamespace(text=document["text"]), **parameters)) for document in documents]

    def read(self, encoded, schema, threshold, argument_threshold):
        for line in self.processor.windows(encoded):
            self.processor.inputs([(encoded, line)])
            self.lines_read.append(line[0])
            if line[0] == "wait":
                self.gate.wait(60)
            for rank, kind in enumerate((schema or self.schema).types):
                found = re.match(f"(.+) ({'|'.join(kind.examples)})", line[0])
                if found and (score := 0.6 if rank else 0.9) >= threshold:
                    before, trigger = (
                        {"text": found[n], "start": line.start() + found.start(n), "end": line.start() + found.end(n)}
                        for n in (1, 2)
                    )
                    arguments = [{"role": kind.roles[0].name, **before, "score": 0.4}] * (argument_threshold <= 0.4)
                    yield {"type": kind.name, "score": score, "trigger": trigger, "arguments": arguments}


class Server:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self, reads_schemas=True, **options):
        self.pipe = KeywordPipeline(reads_schemas)
        self.served = LocalPage(self.pipe, **options)
        self.address = self.served.launch(port=self.port)


@pytest.fixture(scope="module")
def server():
    server = Server()
    yield server
    server.served.close()


@pytest.fixture
def page(page, server):
    server.pipe.gate.clear()
    server.pipe.lines_read.clear()
    page.goto(server.address)
    yield page
    server.pipe.gate.set()


def extract(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_text("Extract events").click()


def upload(page, files):
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(given)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_text(label, exact=True).click()
    return started.value.path().read_bytes()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_it_opens_on_what_the_model_can_find(page, server):
    assert server.address == f"http://127.0.0.1:{server.port}/"
    assert page.locator("#outline li").all_text_contents() == ["Attack Attacker, Target", "Arrest Jailer"]
    assert page.locator("#ready option").all_text_contents()[1:] == ["company-news", "disasters", "courts", "politics"]
    page.get_by_text("Extract events").click()
    expect(page.locator(TRIGGERS).first).to_be_visible()
    assert server.pipe.calls[-1] == {"schema": None, "threshold": 0.5, "argument_threshold": 0.3}


def test_a_schema_from_editing_to_the_table(page):
    page.get_by_label("Schema", exact=True).fill("Recall:\n  exampels: [recalled]")
    expect(page.locator("#schema-fault")).to_contain_text(re.compile("Line 2 .* did you mean examples"))
    schema = "Recall:\n  examples: [recalled]\n  roles: [Company, Product]"
    page.get_by_label("Schema", exact=True).fill(schema)
    expect(page.locator("#outline li")).to_have_text(["Recall Company, Product"])
    assert page.get_by_label("Event threshold").input_value() == "0.45"
    page.locator("#ready").select_option("company-news")
    expect(page.locator("#outline")).to_contain_text("Layoff Company, Jobs, Place")
    page.locator("#ready").select_option("Your edits")
    assert download(page, "Save").decode() == schema

    extract(page, "Norvik recalled its kettles.")
    expect(page.locator(".record td")).to_contain_text(["Recall", "happened", "Norvik"])
    [row] = rows_of(download(page, "Download table (CSV)"))
    assert (row["type"], row["Company"], row["Product"]) == ("Recall", "Norvik", "")
    assert b"Recall" in zipfile.ZipFile(io.BytesIO(download(page, "Download table (Excel)"))).read("xl/workbook.xml")
    assert b"Norvik recalled its kettles." in download(page, "Download report")


def test_a_slider_reads_the_text_that_is_there_now_and_markup_stays_text(page):
    extract(page, "Police arrested two men.")
    expect(page.locator(TRIGGERS)).to_have_text(["arrested"])
    attacker = f"=1+1 😀 {MARKUP}"
    page.get_by_label("Text", exact=True).fill(f"{attacker} shelled Varn.\nPolice arrested him.")
    page.get_by_label("Event threshold").fill("0.7")
    expect(page.locator("article mark")).to_have_text([attacker, "shelled"])
    [row] = rows_of(download(page, "Download CSV"))
    assert (row["trigger"], row["argument"], row["end"]) == ("shelled", f"'{attacker}", str(len(attacker)))
    assert (page.title(), page.locator("img, b").count()) == ("CLIO", 0)
    page.get_by_label("Argument threshold").fill("0.5")
    expect(page.locator("article mark")).to_have_text(["shelled"])


def test_a_long_run_shows_progress_disables_downloads_and_stops(page, server):
    extract(page, "Police arrested two men.")
    expect(page.get_by_text("Download CSV")).to_be_enabled()
    extract(page, "\n".join(["word " * 5000] * 2 + ["wait", "word " * 10_000]))
    expect(page.locator("#stage")).to_contain_text("50%")
    assert all(button.is_disabled() for button in page.get_by_text("Download ").all())
    page.get_by_text("Stop", exact=True).click()
    expect(page.locator("#message")).to_have_text("Stopped.")

    extract(page, "Rebels shelled Varn.")
    expect(page.locator("#stage")).to_contain_text("Waiting")
    server.pipe.gate.set()
    expect(page.locator(TRIGGERS)).to_have_text(["shelled"])
    assert server.pipe.lines_read[-2:] == ["wait", "Rebels shelled Varn."]


def test_several_files_give_their_documents_with_their_own_offsets(page):
    table = b"id,text,post\nnews,Police arrested him.,x\n"
    lines = b'{"id": "j", "text": "Calm.", "post": 1234567890123456789}'
    upload(page, {"news.txt": b"\xef\xbb\xbfNews\r\n\r\nThey shelled it.", "more.csv": table, "j.jsonl": lines})
    expect(page.locator("article h3")).to_have_text(["news", "more.csv#news", "j"])
    first, _, last = map(json.loads, download(page, "Download JSON Lines").splitlines())
    assert (first["text"], first["events"][0]["trigger"]["start"]) == ("News\r\n\r\nThey shelled it.", 13)
    assert last["post"] == 1234567890123456789
    extract(page, "Rebels destroyed it.")
    expect(page.locator("article h3")).to_have_text(["text"])


def test_a_failed_upload_is_explained_in_the_terms_of_the_page(page, in_view):
    latin = "Café owners shelled it.".encode("latin-1")
    upload(page, {"latin.txt": latin, "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(40), "t.csv": b"body\nCalm.\n"})
    problems = page.locator("#problems li")
    expect(problems).to_have_count(3)
    assert problems.first.text_content() == "latin.txt: is not utf-8 text; name its encoding under File options"
    assert not re.search("--|clio-", "".join(problems.all_text_contents()))
    assert in_view(page.locator("#text")) and page.locator("#text").is_editable()
    page.get_by_label("Encoding").fill("windows-1252")
    page.keyboard.press("Tab")
    expect(page.locator("article mark")).to_have_text(["Café owners", "shelled"])
    expect(problems).to_have_count(2)


def test_on_a_phone_the_result_comes_into_view_in_whole_words(page, phone, in_view, broken_words):
    extract(page, "Paramilitaries destroyed the telecommunications headquarters.")
    expect(page.locator(TRIGGERS)).to_have_text(["destroyed"])
    assert in_view(page.locator(".record"))
    assert broken_words(page.locator("#result")) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_slider_has_a_focus_ring_and_no_text_gets_a_request(page, in_view):
    extract(page, " \n")
    expect(page.locator("#message")).to_have_text("Paste some text, or upload files, first.")
    assert in_view(page.locator("#message"))
    page.get_by_text("Extract events").press("Tab")
    slider = page.get_by_label("Event threshold")
    expect(slider).to_be_focused()
    expect(slider).to_have_css("outline-style", "solid")


def test_a_restart_and_a_model_that_reads_no_schemas(page, server):
    """It comes last, since it leaves another server behind."""
    with pytest.raises(ClioError, match=f"cannot listen on 127.0.0.1:{server.port}"):
        LocalPage(server.pipe).launch(port=server.port)
    upload(page, {"a.txt": b"Rebels shelled Varn.\nPolice arrested them."})
    expect(page.locator(TRIGGERS)).to_have_count(2)
    server.served.close()
    page.get_by_label("Event threshold").fill("0.8")
    expect(page.locator("#message")).to_contain_text("The server does not answer")
    server.start(reads_schemas=False)
    page.get_by_label("Event threshold").fill("0.7")
    expect(page.locator(TRIGGERS)).to_have_text(["shelled"])

    page.reload()
    assert (page.locator("#outline li").count(), page.locator("#schema, #ready").count()) == (2, 0)
    extract(page, "Police arrested two men.")
    expect(page.locator(TRIGGERS)).to_have_text(["arrested"])

    server.served.close()
    server.start(schema="courts")
    page.reload()
    assert page.locator("#ready option").all_text_contents()[:2] == ["courts", "The model's own"]
    assert "Attack" not in page.locator("#outline strong").all_text_contents()
    assert page.locator("#schema").input_value() == schema_path("courts").read_text(encoding="utf-8")
