"""The page of `clio serve` in a browser, before a pipeline that goes by keywords."""

import io
import json
import re
import socket
import threading
import zipfile
from types import SimpleNamespace

import pytest

from modeling_clio import merge_events
from modeling_clio.errors import ClioError
from modeling_clio.formats.schema import parse_schema, schema_path
from modeling_clio.model.schema_clio import EventSchema
from modeling_clio.tables.coded import read_coded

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
        config = SimpleNamespace(event_schema=self.schema, reader_config=None, thresholds_for=self.thresholds_for)
        self.model = SimpleNamespace(config=config)
        self.processor = SimpleNamespace(windows=lambda encoded: list(re.finditer(".+", encoded.text)), inputs=list)
        self.gate, self.lines_read, self.calls = threading.Event(), [], []

    def thresholds_for(self, schema):
        return (0.5, 0.3) if schema in (None, self.schema) else (0.45, 0.25)

    def __call__(self, documents, **parameters):
        self.calls.append(parameters)
        return [list(self.read(SimpleNamespace(text=document["text"]), **parameters)) for document in documents]

    def read(self, encoded, schema, threshold=None, argument_threshold=None):
        usual = self.thresholds_for(schema)
        threshold, argument_threshold = threshold or usual[0], argument_threshold or usual[1]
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
                    yield {
                        "type": kind.name,
                        "score": score,
                        "trigger": trigger,
                        "arguments": arguments,
                        "status": "happened",
                    }


class Server:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self, reads_schemas=True, **options):
        self.pipe = KeywordPipeline(reads_schemas)
        self.served = LocalPage(self.pipe, self.teach, **options)
        self.address = self.served.launch(port=self.port)

    def teach(self, table, schema, output, *, documents):
        self.taught = {
            one.document["text"]: [row.cells for row in one.rows] for one in read_coded(table, schema, documents)
        }
        output.mkdir()
        (output / "config.json").write_text("taught")
        figures = {
            "type": "Attack",
            "role": "Attacker",
            "found": 1,
            "values": 2,
            "before": 41.2,
            "after": 77.0,
            "kept": True,
        }
        return SimpleNamespace(
            columns=[SimpleNamespace(**figures), SimpleNamespace(**figures | {"before": None, "kept": False})]
        )


@pytest.fixture(scope="module")
def server():
    server = Server()
    yield server
    server.served.close()


@pytest.fixture
def page(page, server):
    server.pipe.gate.clear()
    server.pipe.lines_read.clear()
    visit(page, server.address)
    yield page
    server.pipe.gate.set()
    page.evaluate("import('keeping.js').then(({ forgetAll }) => forgetAll()).then(() => localStorage.clear())")


def visit(page, address=None):
    page.goto(address) if address else page.reload()
    expect(page.locator("body")).not_to_have_attribute("inert", "")


def extract(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_text("Extract events").click()


def upload(page, files):
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("#files").set_input_files(given)


def test_it_opens_on_what_the_model_can_find(page, server):
    assert server.address == f"http://127.0.0.1:{server.port}/"
    assert page.locator("#outline summary").all_text_contents() == ["Attack Attacker, Target", "Arrest Jailer"]
    assert page.locator("#ready option").all_text_contents()[1:] == ["company-news", "disasters", "courts", "politics"]
    page.get_by_text("Extract events").click()
    expect(page.locator(TRIGGERS).first).to_be_visible()
    assert server.pipe.calls[-1] == {"schema": None}


def test_a_schema_from_editing_to_the_table(page, download, rows_of):
    page.get_by_label("Schema", exact=True).fill("Recall:\n  exampels: [recalled]")
    expect(page.locator("#schema-fault")).to_contain_text(re.compile("Line 2 .* did you mean examples"))
    schema = "Recall:\n  examples: [recalled]\n  roles: [Company, Product]"
    page.get_by_label("Schema", exact=True).fill(schema)
    expect(page.locator("#outline summary")).to_have_text(["Recall Company, Product"])
    assert page.get_by_label("Event threshold").input_value() == "0.45"
    page.locator("#ready").select_option("company-news")
    expect(page.locator("#outline")).to_contain_text("Layoff Company, Jobs, Place")
    page.locator("#ready").select_option("Your schema")
    assert download("Save").decode() == schema

    extract(page, "Norvik recalled its kettles.")
    expect(page.locator(".record td")).to_contain_text(["Recall", "happened", "Norvik"])
    [row] = rows_of(download("Download table (CSV)"))
    assert (row["type"], row["Company"], row["Product"]) == ("Recall", "Norvik", "")
    assert b"Recall" in zipfile.ZipFile(io.BytesIO(download("Download table (Excel)"))).read("xl/workbook.xml")
    assert b"Norvik recalled its kettles." in download("Download report")


def test_a_slider_reads_the_text_that_is_there_now_and_markup_stays_text(page, download, rows_of):
    extract(page, "Police arrested two men.")
    expect(page.locator(TRIGGERS)).to_have_text(["arrested"])
    attacker = f"=1+1 😀 {MARKUP}"
    page.get_by_label("Text", exact=True).fill(f"{attacker} shelled Varn.\nPolice arrested him.")
    page.get_by_label("Event threshold").fill("0.7")
    expect(page.locator("article mark")).to_have_text([attacker, "shelled"])
    [row] = rows_of(download("Download CSV"))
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
    assert page.locator(TRIGGERS).all_inner_texts() == ["arrested"] and page.locator(".record").is_visible()

    extract(page, "Rebels shelled Varn.")
    expect(page.locator("#stage")).to_contain_text("Waiting")
    server.pipe.gate.set()
    expect(page.locator(TRIGGERS)).to_have_text(["shelled"])
    assert server.pipe.lines_read[-2:] == ["wait", "Rebels shelled Varn."]


def test_several_files_give_their_documents_with_their_own_offsets(page, download):
    table = b"id,text,post\nnews,Police arrested him.,x\n"
    lines = b'{"id": "j", "text": "Calm.", "post": 1234567890123456789}'
    upload(page, {"news.txt": b"\xef\xbb\xbfNews\r\n\r\nThey shelled it.", "more.csv": table, "j.jsonl": lines})
    expect(page.locator("article h3")).to_have_text(["news", "more.csv#news", "j"])
    first, _, last = map(json.loads, download("Download JSON Lines").splitlines())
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


RECALL = "Recall:\n  examples: [recalled]\n  roles: [Company, Product]\n"


def test_the_work_survives_a_reload_and_going_back_until_the_user_starts_over(page, server):
    schema = page.get_by_label("Schema", exact=True)
    schema.fill(RECALL)
    page.get_by_label("Written on").fill("2024-03-06")
    page.get_by_label("Event threshold").fill("0.7")
    extract(page, "Norvik recalled its kettles.")
    expect(page.locator(TRIGGERS)).to_have_text(["recalled"])
    for leave in (lambda: visit(page), lambda: (page.goto("about:blank"), page.go_back())):
        leave()
        expect(page.locator("#outline summary")).to_have_text(["Recall Company, Product"])
        held = [page.locator(one).input_value() for one in ("#schema", "#ready", "#text", "#date", "[name=threshold]")]
        assert held == [RECALL, "Your schema", "Norvik recalled its kettles.", "2024-03-06", "0.7"]
        assert (
            page.locator(TRIGGERS).all_text_contents() == ["recalled"] and page.get_by_text("Download CSV").is_enabled()
        )
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Start over").click()
    expect(page.locator("#text")).to_have_value(re.compile("^Rebels"))
    expect(page.locator("#ready option")).to_have_count(5)


def test_a_saved_schema_opens_and_an_edit_of_a_ready_one_overwrites_nothing(page):
    schema = page.get_by_label("Schema", exact=True)
    page.locator("#schema-file").set_input_files(
        {"name": "a.yaml", "mimeType": "text/plain", "buffer": RECALL.encode("utf-16")}
    )
    expect(schema).to_have_value(RECALL)
    upload(page, {"b.yml": b"Fine: [Amount]"})
    expect(page.locator("#outline summary")).to_have_text(["Fine Amount"])
    page.locator("#ready").select_option("courts")
    schema.press("Space")
    assert page.locator("#ready option").all_text_contents()[5:] == ["a.yaml", "b.yml", "courts, edited"]
    page.locator("#ready").select_option("a.yaml")
    assert schema.input_value() == RECALL and page.locator("#problems li").count() == 0


def test_the_keys_of_a_schema_can_be_set_from_its_outline(page):
    other = "\n# as it was\nFine:   [Amount]\n"
    page.get_by_label("Schema", exact=True).fill(
        "Fall:  # at work\n  roles:\n    Height: 'in #feet'\n    Outcome:\n" + other
    )
    page.locator("#outline summary", has_text="Fall").click()
    page.get_by_label("One row for each document").first.check()
    page.get_by_label("Kind of Height").select_option("number")
    page.get_by_label("Several in Outcome").check()
    page.get_by_label("Kind of Outcome").select_option("choices")
    page.get_by_label("Choices of Outcome").fill("fatal; no")
    page.keyboard.press("Enter")
    expect(page.locator("#schema")).to_have_value(re.compile("fatal"))
    text = page.locator("#schema").input_value()
    roles = {
        "Height": {"description": "in #feet", "kind": "number"},
        "Outcome": {"several": True, "choices": ["fatal", "no"]},
    }
    assert parse_schema(text) == EventSchema.from_dict(
        {"Fall": {"per": "document", "roles": roles}, "Fine": ["Amount"]}
    )
    assert text.startswith("# at work\nFall:") and text.endswith(other)


def test_a_broken_schema_is_explained_in_plain_words_until_it_is_mended(page):
    for text, words in {
        "Fall: [Height\nFine: [Amount]": "Line 1 of the schema: a bracket is not closed, or a comma is missing",
        "Fall:\n\troles: [Height]": "Line 2 of the schema: indent with spaces, not tabs",
        'Fall:\n  description: "A fall\n': "Line 2 of the schema: a quotation mark is not closed",
    }.items():
        page.get_by_label("Schema", exact=True).fill(text)
        page.get_by_text("Extract events").click()
        expect(page.locator("#message")).to_have_text(words)
    page.get_by_label("Schema", exact=True).fill(RECALL)
    expect(page.locator("#schema-fault, #message")).to_have_text(["", ""])


def test_a_result_is_out_of_date_while_the_text_or_the_schema_differs(page):
    extract(page, "Police arrested two men.")
    expect(page.get_by_text("Download CSV")).to_be_enabled()
    for field in (page.locator("#text"), page.locator("#schema")):
        before = field.input_value()
        field.fill(before + " ")
        assert page.get_by_text("out of date").is_visible() and page.get_by_text("Download CSV").is_disabled()
        field.fill(before)
        assert page.get_by_text("out of date").is_hidden() and page.get_by_text("Download CSV").is_enabled()


def test_a_date_column_or_an_encoding_is_for_the_files_that_need_it(page):
    pdf = page.context.browser.new_page()
    pdf.set_content("<p>Łódź guards arrested him.</p>")
    files = {
        "a.csv": "id,day,text\nc,06/03/2024,Café owners shelled it.".encode("cp1252"),
        "b.txt": "Gdańsk shelled it.".encode(),
    }
    upload(page, files | {"c.pdf": pdf.pdf()})
    pdf.close()
    expect(page.locator("#problems li")).to_have_count(1)
    page.get_by_label("Encoding").fill("windows-1252")
    page.get_by_label("Date column").fill("dya")
    page.keyboard.press("Tab")
    expect(page.locator("#problems li")).to_contain_text(["there is no 'dya'"])
    page.get_by_label("Date column").fill("day")
    page.keyboard.press("Tab")
    expect(page.locator("#warnings")).to_contain_text("pick their order under File options")
    page.get_by_label("Dates such as").select_option("day-first")
    expect(page.locator(".record", has_text="Café owners")).to_contain_text("reported 2024-03-06")
    assert page.locator("article mark:not(.trigger)").all_text_contents() == ["Café owners", "Gdańsk", "Łódź guards"]
    assert page.locator("#problems li").count() == 0


def test_uploads_add_up_and_the_day_of_writing_dates_those_that_have_none(page):
    upload(page, {"a.txt": b"Varn shelled it."})
    expect(page.locator("article h3")).to_have_text(["a"])
    upload(page, {"b.csv": b"id,date,text\nb,2020-01-02,Oslo arrested him.", "a.txt": b"Kiel shelled it."})
    expect(page.locator("article h3")).to_have_text(["a", "b", "a.txt#a"])
    page.get_by_label("Remove a.txt").last.click()
    expect(page.locator("article h3")).to_have_text(["a", "b"])
    visit(page)
    page.get_by_label("Written on").fill("2024-03-06")
    page.get_by_text("Extract events").click()
    expect(page.locator(".record time")).to_have_text(["2024-03-06", "2020-01-02"])


def correct_three_documents(page, select_words):
    upload(
        page,
        {
            "a.txt": b"Rebels shelled old Varn.",
            "b.txt": b"Police arrested him.",
            "c.txt": b"Hail hit Kiel.",
            "d.txt": b"Oslo shelled it.",
        },
    )
    page.locator(".record", has_text="Rebels").click()
    select_words(page.locator("article .text").first, "old Varn")
    page.locator("#picking").get_by_text("Target").click()
    page.get_by_label("Attacker", exact=True).fill("40 militiamen")
    page.get_by_label("Status of the row").select_option("possible")
    page.locator(".record", has_text="Police").click()
    page.keyboard.press("x")
    page.locator("article", has_text="Hail").get_by_label("Add a row").select_option(label="Attack")
    page.get_by_label("Target", exact=True).fill("Kiel")
    page.get_by_label("Date", exact=True).fill("2023")


CORRECTED = {
    "a": ("possible", "", "40 militiamen", "old Varn"),
    "c": ("happened", "2023", "", "Kiel"),
    "d": ("happened", "", "Oslo", ""),
    "b": ("none", "", "", ""),
}


def test_every_download_follows_the_corrections_which_outlast_a_run_and_come_back_in_json_lines(
    page, download, rows_of, select_words, tmp_path
):
    def said(content):
        return {
            row["document_ids"]: (row["status"], row["date"], row["Attacker"], row["Target"])
            for row in rows_of(content)
        }

    correct_three_documents(page, select_words)
    visit(page)
    page.get_by_label("Event threshold").fill("0.5")
    expect(page.get_by_text("Download CSV")).to_be_enabled()
    assert said(download("Download table (CSV)")) == CORRECTED
    (tmp_path / "records.xlsx").write_bytes(download("Download table (Excel)"))
    coded = read_coded(tmp_path / "records.xlsx", OWN, needs_texts=False)
    assert {one.document["id"]: [row.cells["Target"] for row in one.rows] for one in coded} == {
        "a": [["old Varn"]],
        "b": [],
        "c": [["Kiel"]],
        "d": [[]],
    }
    assert [row["argument"] for row in rows_of(download("Download CSV"))] == ["old Varn", "Kiel", "Oslo"]
    lines, report = download("Download JSON Lines"), download("Download report")
    assert merge_events(map(json.loads, lines.splitlines()))[0]["roles"]["Attacker"][0]["number"] == 40

    upload(page, {"events.jsonl": lines})
    expect(page.locator("#warnings")).to_contain_text("4 of the documents")
    assert (page.locator(".record").count(), said(download("Download table (CSV)"))) == (3, CORRECTED)
    (tmp_path / "report.html").write_bytes(report)
    address = page.url
    page.goto((tmp_path / "report.html").as_uri())
    assert said(download("Export CSV")) == CORRECTED
    visit(page, address)


def test_a_corrected_row_stays_when_the_model_no_longer_finds_it(page, download, rows_of):
    extract(page, "Police arrested two men.")
    page.locator(".record").click()
    page.get_by_label("Jailer", exact=True).fill("two men")
    page.get_by_label("Event threshold").fill("0.8")
    expect(page.locator(TRIGGERS)).to_have_count(0)
    assert [row["Jailer"] for row in rows_of(download("Download table (CSV)"))] == ["two men"]


def test_one_button_teaches_from_the_checked_documents_and_offers_the_model(
    page, server, download, select_words, cells
):
    correct_three_documents(page, select_words)
    page.get_by_text("Teach from 3 checked documents").click()
    model = zipfile.ZipFile(io.BytesIO(download("Download the model")))
    assert model.read("model/config.json") == b"taught"
    assert server.taught == {
        "Rebels shelled old Varn.": [{"Attacker": ["40 militiamen"], "Target": ["old Varn"]}],
        "Police arrested him.": [],
        "Hail hit Kiel.": [{"Attacker": [], "Target": ["Kiel"]}],
    }
    assert [row[1:] for row in cells(page.locator("#lesson tbody tr"))] == [
        ["Attacker", "1 of 2", "41", "77", "used"],
        ["Attacker", "1 of 2", "–", "77", "not used"],
    ]


def test_a_restart_and_a_model_that_reads_no_schemas(page, server, monkeypatch):
    """It comes last, since it leaves another server behind."""
    with pytest.raises(ClioError, match=f"cannot listen on 127.0.0.1:{server.port}"):
        LocalPage(server.pipe, server.teach).launch(port=server.port)
    upload(page, {"a.txt": b"Rebels shelled Varn.\nPolice arrested them."})
    expect(page.locator(TRIGGERS)).to_have_count(2)
    server.served.close()
    page.get_by_label("Event threshold").fill("0.8")
    expect(page.locator("#message")).to_contain_text("The server does not answer")
    server.start(reads_schemas=False)
    expect(page.locator("#message")).to_be_empty()
    page.get_by_label("Event threshold").fill("0.7")
    expect(page.locator(TRIGGERS)).to_have_text(["shelled"])

    visit(page)
    assert (page.locator("#outline li").count(), page.locator("#schema, #ready").count()) == (2, 0)
    extract(page, "Rebels destroyed it.")
    expect(page.locator(TRIGGERS)).to_have_text(["destroyed"])

    server.served.close()
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{server.port}/nothing")
    server.start(schema="courts")
    visit(page)
    assert page.locator("#ready option").all_text_contents()[:2] == ["courts", "The model's own"]
    assert "Attack" not in page.locator("#outline strong").all_text_contents()
    assert page.locator("#schema").input_value() == schema_path("courts").read_text(encoding="utf-8")
