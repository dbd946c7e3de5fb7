"""Web pages, PDFs, Word documents and workbooks, alone and in folders."""

import datetime
import gzip
import io
import sys
import zipfile
import zlib
from email.message import EmailMessage

import docx
import openpyxl
import pytest
import xlsxwriter

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.inputs.corpus import open_corpus
from modeling_clio.formats.inputs.items import InputOptions
from modeling_clio.formats.pages import page_of

PARAGRAPHS = [
    "Norvik Steel cuts 1,200 jobs",
    "Norvik Steel said today that it would cut about 1,200 jobs in Malmö, after orders fell by half.",
    "The union’s leader called the plan a betrayal, and said that workers would vote on a strike next week.",
    "Shares in the company rose by four per cent, while its rivals & suppliers lost ground on the Stockholm exchange.",
]
PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>Norvik Steel cuts 1,200 jobs | The Courier</title>
<meta property="article:published_time" content="2024-03-05T23:30:00-05:00"><script>track("Police arrested");</script>
<link rel="canonical" href="https://example.org/steel"><style>p {{color: red}}</style></head><body>
<nav><a href="/">Home</a> <a href="/war">Rebels attack</a></nav>
<article><h1>{}</h1><p>{}</p><p>{}</p><p>{}</p></article>
<footer>© 2031 The Courier</footer></body></html>"""
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(50)
SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


def page(charset="utf-8"):
    written = (text.replace("&", "&amp;").replace(" that ", "\n  that ") for text in PARAGRAPHS)
    return PAGE.format(charset, *written).replace("a strike", '<a href="https://example.org/union">a strike</a>')


def single_file_page():
    message = EmailMessage()
    message.add_related(page(), subtype="html", cte="quoted-printable")
    message.add_related(PICTURE, "image", "png")
    return message.as_bytes()


def lines(*texts):
    return "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({text}) Tj T*" for text in texts) + " ET"


def pdf(*pages, trailer="", catalog="", on_page=""):
    font = "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>" + on_page
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [f"<</Type /Catalog /Pages 2 0 R {catalog}>>", f"<</Type /Pages /Count {len(pages)} /Kids [{kids}]>>"]
    for content in pages:
        objects.append(f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {font} /Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {trailer}>>\n%%EOF".encode()


def word(*paragraphs, xml=""):
    document, saved = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for element in docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{xml}</w:body>"):
        document.element.body.append(element)
    document.save(saved)
    return saved.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def zipped(name, content):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return saved.getvalue()


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content)
    with open_corpus(path, InputOptions(**options)) as corpus:
        return [str(entry) if isinstance(entry, InputError) else entry.document for entry in corpus]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", page().encode()),
        ("a.HTM", page("iso-8859-1").encode("cp1252")),
        ("scraped.html", page("iso-8859-1").encode("utf-8-sig")),
        ("a.html.gz", gzip.compress(page().encode())),
        ("a.mhtml", single_file_page()),
        ("index", page().encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_web_page_gives_its_article_alone(tmp_path, name, content):
    about = {"title": PARAGRAPHS[0], "date": "2024-03-05", "url": "https://example.org/steel"}
    expected = {"id": name.removesuffix(".gz"), "text": "\n\n".join(PARAGRAPHS), **about, "events": []}
    assert read(tmp_path / name, content) == [expected]


def test_a_short_page_loses_its_menu_too(tmp_path):
    content = b"<nav><a href='/'>Home</a></nav><h1>Fire</h1><p>Two men\nfled.</p><footer>Contact us</footer>"
    assert read(tmp_path / "a.html", content)[0]["text"] == "Fire\n\nTwo men fled."


def test_tags_that_are_never_closed_cut_nothing_off_unnoticed(tmp_path):
    def nested(depth):
        return read(tmp_path / "a.html", f"<article><p>One fled.</p>{'<div>' * depth}<p>Two died.</p>".encode())[0]

    assert nested(400)["text"].split() == ["One", "fled.", "Two", "died."]
    assert "cannot be read to its end" in nested(3000)


def test_a_page_without_a_date_gets_none(tmp_path):
    [document] = read(tmp_path / "a.html", page().replace("article:published_time", "x").replace("2024-", "").encode())
    assert "date" not in document


def test_a_pdf_knows_its_pages_and_names_those_that_are_pictures(tmp_path, caplog):
    [document] = read(
        tmp_path / "a.pdf", pdf(lines("Gunmen at-", "tacked a bank", "in Oslo."), SCAN, lines("Two died."))
    )
    text = document["text"]
    assert text == "Gunmen attacked a bank\nin Oslo.\n\nTwo died."
    assert [page_of(document, text.index(word)) for word in ("Gunmen", "Oslo", "Two")] == [1, 1, 3]
    assert "need OCR to be read: 2" in caplog.text


def test_word_gives_what_a_reader_sees(tmp_path):
    xml = """<w:p><w:r><w:t>It cut </w:t></w:r><w:del><w:r><w:tab/><w:delText>900</w:delText></w:r></w:del>
    <w:ins><w:r><w:t>1,200</w:t></w:r></w:ins><w:hyperlink><w:r><w:t> jobs.</w:t></w:r></w:hyperlink></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>In a cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
    <w:sdt><w:sdtContent><w:p><w:r><w:t>In a form</w:t></w:r></w:p></w:sdtContent></w:sdt>"""
    [document] = read(tmp_path / "a.docx", word("Headline", "", xml=xml))
    assert document["text"] == "Headline\n\nIt cut 1,200 jobs.\n\nIn a cell\n\nIn a form"


def test_a_workbook_reads_as_its_csv_would(tmp_path, caplog):
    rows = [
        [None, "Weekly digest"],
        [],
        [None, "ID", " Text", "date", "share"],
        [None, 7, "One,\ntwo.", datetime.datetime(2024, 3, 5), 0.1 + 0.2],
        [],
        [None, 8, "Three.", datetime.datetime(2024, 3, 6, 9, 30), True],
    ]
    table = 'id,text,date,share\n7,"One,\ntwo.",2024-03-05,0.3\n8,Three.,2024-03-06T09:30:00,TRUE'
    assert read(tmp_path / "a.xlsx", workbook(News=rows)) == read(tmp_path / "a.csv", table.encode())
    assert "(sheet News): took row 3 as the header" in caplog.text


def test_every_sheet_with_the_text_column_is_read(tmp_path, caplog):
    header = ["id", "text"]
    content = workbook(Notes=[["Made by Bo"]], May=[header, [1, "One."]], June=[header, [2, "Two."], [2, "Three."]])
    may, june, fault = read(tmp_path / "a.xlsx", content)
    assert [(one["id"], one["sheet"]) for one in (may, june)] == [("1", "May"), ("2", "June")]
    assert 'a.xlsx (sheet June):3: the id "2" is repeated from line 2' in fault
    assert "without the columns to read: Notes" in caplog.text


LOCK = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>>> /ID [<01> <01>]"
REFUSED = {
    "scan.pdf": (lambda: pdf(SCAN + lines("Scanned by Acme"), SCAN), "no text, such as a scan"),
    "locked.pdf": (lambda: pdf(lines("Secret."), trailer=LOCK), "is an encrypted PDF"),
    "cut.pdf": (lambda: pdf(lines("One."))[:40], "not a readable PDF"),
    "photo.pdf": (lambda: PICTURE, "is a picture"),
    "photo.png": (lambda: PICTURE, "is a picture"),
    "photo": (lambda: PICTURE, "is a picture"),
    "old.doc": (lambda: OLD_OFFICE, "is an old Office file"),
    "old.docx": (lambda: OLD_OFFICE, "is an old Office file"),
    "rich.doc": (lambda: rb"{\rtf1\ansi One.}", "is rich text"),
    "book.csv": (lambda: workbook(A=[["text"]]), r"a workbook \.xlsx"),
    "paper.txt": (lambda: pdf(lines("One.")), "is a PDF"),
    "paper.pdf.gz": (lambda: gzip.compress(pdf(lines("One."))), "unpack it first"),
    "articles.zip": (lambda: zipped("a.txt", "One."), "is a zip archive"),
    "cut.xlsx": (lambda: workbook(A=[["text"]])[:500], "not a readable workbook"),
    "prices.xlsx": (lambda: workbook(A=[["item", "price"]]), r"\(sheet A\):1: there is no 'text'"),
    "shell.html": (lambda: b"<html><body><script>load()</script></body></html>", "with no article"),
    "empty.html": (lambda: b"", "with no article"),
    "large.docx": (lambda: zipped("word/document.xml", bytes(51_000_000)), "limit of 50,000,000 bytes"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_what_the_file_is(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path / name, content())


def test_a_small_gzip_file_cannot_unpack_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_clio.formats.files.unpacked_limit", lambda size: 20_000)
    with pytest.raises(InputError, match="unpacks to more than the limit of 20,000 bytes"):
        read(tmp_path / "a.jsonl.gz", gzip.compress(b"\n" * 50_000))


def test_a_piped_file_is_known_by_its_content(monkeypatch):
    for content in (pdf(lines("One.")), word("One."), workbook(A=[["text"], ["One."]])):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        assert [(one["id"], one["text"]) for one in read("-")] == [("document-1", "One.")]


def test_a_folder_reads_every_kind_and_names_the_rest(tmp_path, caplog):
    (tmp_path / "a_files").mkdir()
    readable = {
        "a.docx": word("One."),
        "a.html": page().encode(),
        "a.pdf": pdf(lines("One.")),
        "a.txt": b"One.",
        "b.json": b'[{"id": "row", "text": "One."}]',
        "c.xlsx": workbook(A=[["text"], ["One."]]),
    }
    passed = {"scan.pdf": pdf(SCAN), "photo.png": PICTURE, "prices.csv": b"item,price", "settings.json": b'{"a": 1}'}
    for name, content in (readable | passed | {"a_files/ad.html": page().encode(), "~$a.docx": b"lock"}).items():
        (tmp_path / name).write_bytes(content)
    assert [one["id"] for one in read(tmp_path)] == ["a.docx", "a.html", "a.pdf", "a", "row", "c.xlsx (sheet A):2"]
    assert [name for name in (*readable, *passed, "a_files") if name in caplog.text] == [*passed, "a_files"]
    assert [one["id"] for one in read(tmp_path, format="pdf")] == ["a.pdf"]


def test_a_missing_library_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ClioError, match=r"a\.pdf needs the files extra"):
        read(tmp_path / "a.pdf", pdf(lines("One.")))


def text_of(path, content, **options):
    [document] = read(path, content if isinstance(content, bytes) else content.encode(), **options)
    return document["text"]


STORY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[1:])
RELATED = '<a href="/old">An older story</a> <time datetime="2019-01-08">8 January 2019</time>'


@pytest.mark.parametrize(
    ("above", "byline", "below", "day"),
    [
        ("", '<time datetime="2023-04-11T23:10-07:00">Tuesday</time>', f"<aside>{RELATED}</aside>", "2023-04-11"),
        ("", "<p>By Una Pike, 11th April 2023</p>", f'<ol class="comment-list"><li>{RELATED}</ol>', "2023-04-11"),
        ("", "<p>Last updated: May 2, 2023 | Published: Apr. 11, 2023</p>", "", "2023-04-11"),
        ("", '<p>Updated <time datetime="2023-05-02">May</time>, from <time>2023-04-11</time></p>', "", "2023-04-11"),
        ("", '<span class="date">21/04/2023</span>', "", "2023-04-21"),
        ("", '<span class="date">11/04/2023</span>', "", None),
        ("", '<div class="modified"><time datetime="2023-05-02">2 May</time></div>', "", None),
        ("", "<p><b>Updated</b> <span>2 May 2023</span></p>", "", None),
        ("", "<p>The mill opened on <b>3 May 1990</b>.</p>", "", None),
        ("", "<p>By 3 May 1990 the mill had hired all of its weavers.</p>", "", None),
        ('<header><span class="date">9 June 2025</span></header>', "", f"<div>{RELATED}</div>", None),
        ('<meta property="article:modified_time" content="2023-05-02">', "", "", None),
        (
            '<script type="application/ld+json">{"@graph": [{"@type": "Comment", "datePublished": "2023-06-01"},'
            '{"@type": "NewsArticle", "dateModified": "2023-05-02", "datePublished": "2023-04-11"}]}</script>',
            "",
            "",
            "2023-04-11",
        ),
    ],
)
def test_a_page_has_its_own_first_date_or_none(tmp_path, above, byline, below, day):
    for frame in ("article", "div"):
        content = f"{above}<{frame}><h1>Cuts</h1>{byline}{STORY}</{frame}>{below}"
        assert read(tmp_path / "a.html", content.encode())[0].get("date") == day


@pytest.mark.parametrize(
    "layout",
    [
        '<div class="entry-content">{}</div><div class="advert">Buy socks</div><div class="entry-content">{}</div>',
        '<article><div class="post-body">{}</div><aside>Buy socks</aside><div class="paid">{}</div></article>',
        '<div><div><div class="story-body">{}</div></div></div><div><div><div class="story-body">{}</div></div></div>',
        "<aside>{}{}</aside><div>This site uses cookies, and so do the people from whom you may buy socks.</div>",
        '<div class="sidebar-layout"><div>{}{}</div></div><div id="consent"><p>Agree, and buy socks.</p></div>',
        "<div>{}{}</div><div id=comments><div>" + "<p>Buy socks, for these are the best of all socks.</p>" * 30,
    ],
    ids=range(6),
)
def test_the_whole_article_is_read_and_nothing_beside_it(tmp_path, layout):
    content = layout.format(STORY, "<p>Kestrel Air grounded nine planes.</p>")
    assert text_of(tmp_path / "a.html", content) == "\n\n".join([*PARAGRAPHS[1:], "Kestrel Air grounded nine planes."])


def test_a_text_in_nested_sections_is_read_to_its_end(tmp_path):
    content = f"<div><section><section>{STORY}</section><section>{STORY}</section></section>"
    content += f"<section><section>{STORY.replace('Norvik', 'Kestrel')}</section></section></div>"
    assert "Kestrel" in text_of(tmp_path / "a.html", content)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.eml"])
def test_breaks_and_raised_marks_read_as_they_look(tmp_path, name):
    content = "<p>It let<br>40<sup><a href=#n>[3]</a></sup> or 4<b>5</b><sup>1,2</sup> go<br><br>"
    content += "on the 2<sup>nd</sup>, from 90 m<sup>2</sup>.</p>"
    text = text_of(tmp_path / name, "Content-Type: text/html\n\n" * (name == "a.eml") + content)
    assert text == "It let\n40 or 45 go\n\non the 2nd, from 90 m²."


@pytest.mark.parametrize(
    ("declared", "saved", "name", "given"),
    [
        ("gb2312", "gbk", "朱镕基", "utf-8"),
        ("Shift_JIS", "cp932", "髙橋①", "utf-8"),
        ("x-sjis", "cp932", "髙橋", "utf-8"),
        ("euc-kr", "cp949", "똠방", "utf-8"),
        ("utf-16", "utf-16", "Łódź", "utf-8"),
        ("iso-8859-1", "cp1250", "Łódź", "cp1250"),
        ("gb2312", "big5", "臺灣", "big5"),
    ],
)
def test_a_page_is_in_the_encoding_given_or_else_as_browsers_take_its_own(tmp_path, declared, saved, name, given):
    content = f'<meta charset="{declared}"><p>{name} resigned.</p>'.encode(saved)
    assert text_of(tmp_path / "a.html", content, encoding=given) == f"{name} resigned."


def at(x, y, text):
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        (["It paid $9 bil-", "lion."], "It paid $9 billion."),
        (["It hired forty-", "two, then six-", "teen."], "It hired forty-two, then sixteen."),
        (["An Anglo-", "Dutch 12-", "year deal"], "An Anglo-Dutch 12-year deal"),
        (["A state-", "owned bank, and a state-owned mill"], "A state-owned bank, and a state-owned mill"),
        (["It rose -", "then fell."], "It rose -\nthen fell."),
    ],
)
def test_a_pdf_has_its_broken_words_whole(tmp_path, broken, whole):
    assert text_of(tmp_path / "a.pdf", pdf(lines(*broken))) == whole


def test_a_pdf_loses_its_note_marks_and_keeps_its_ordinals(tmp_path):
    def raised(text):
        return f") Tj /F 7 Tf 4 Ts ({text}) Tj /F 12 Tf 0 Ts ("

    content = lines(f"{raised(4)}On the 3{raised('rd')} it cut 65{raised(12)} of 10{raised(3)}", "jobs.")
    assert text_of(tmp_path / "a.pdf", pdf(content)) == "On the 3rd it cut 65 of 10³\njobs."


@pytest.mark.parametrize(("turn", "top", "foot"), [("", 770, 30), ("0 1 -1 0 900 0 cm ", 860, 330)])
def test_a_sentence_runs_on_past_heads_and_page_numbers(tmp_path, turn, top, foot):
    bodies = ["Kestrel Air cut", "75 jobs and paid $2 mil-", "lion to Pike", "Haulage."]
    pages = [
        turn + at(50, top, f"Review, sheet {number + 6}") + at(50, 500, body) + at(300, foot, number)
        for number, body in enumerate(bodies, 1)
    ]
    [document] = read(tmp_path / "a.pdf", pdf(*pages))
    assert document["text"] == "Kestrel Air cut\n75 jobs and paid $2 million\nto Pike\nHaulage."
    assert page_of(document, document["text"].index("Pike")) == 3


def test_lines_that_only_resemble_a_running_head_stay(tmp_path):
    pages = [at(50, 770, f"It cut {count} jobs") + at(50, 400, "Signed") for count in (40, 75)]
    assert text_of(tmp_path / "a.pdf", pdf(*pages)) == "It cut 40 jobs\n\nSigned\nIt cut 75 jobs\n\nSigned"


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (0, 3, 1, 4, 2, 5), (3, 4, 5, 0, 1, 2)])
def test_columns_are_read_in_turn_however_they_were_drawn(tmp_path, order):
    texts = ["The mill let go of", "nine weavers in the", "spring.", "The bank was sold to", "a rival firm", "in May."]
    content = at(50, 630, "A headline that is long enough to reach over both of the columns of the page")
    content += "".join(at(50 + 200 * (n // 3), 600 - 12 * (n % 3), texts[n]) for n in order)
    assert text_of(tmp_path / "a.pdf", pdf(content)).split("\n")[2:] == texts


def test_a_pdfs_table_is_read_row_by_row(tmp_path):
    rows = [("Pike Haulage Group Ltd", "closed its Hull depot"), ("Kestrel Air Freight Ltd", "sold two old planes")]
    content = "".join(at(50 + 200 * x, 600 - 12 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    assert text_of(tmp_path / "a.pdf", pdf(content)) == "\n".join(map(" ".join, rows))


def test_a_filled_form_has_its_values_beside_their_labels(tmp_path):
    widgets = " ".join(
        f"<</Type /Annot /Subtype /Widget /FT /Tx /T (f{y}) /V ({value}) /Rect [150 {y - 4} 300 {y + 12}]>>"
        for y, value in ((570, "55"), (600, "Pike Haulage"))
    )
    content = at(50, 600, "Employer:") + at(50, 570, "It lays off") + at(310, 570, "workers.")
    form = pdf(content, catalog="/AcroForm <</Fields []>>", on_page=f"/Annots [{widgets}]")
    assert text_of(tmp_path / "a.pdf", form) == "Employer: Pike Haulage\nIt lays off 55 workers."


def test_a_pdf_that_swells_is_refused_before_it_is_opened(tmp_path):
    packed = zlib.compress(b" " * 26_000_000, 1)
    content = pdf("x").replace(b"/Length 1>>\nstream\nx", b"/Filter /FlateDecode>>\nstream\n" + packed)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(tmp_path / "a.pdf", content)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_word_shows_breaks_and_hides_what_is_hidden(tmp_path):
    xml = f"""<w:p>{run("It cut")}<w:r><w:br w:type="page"/></w:r>{run("9", "<w:vanish/>")}
    {run("70", '<w:vanish w:val="0"/>')}{run("4", '<w:vertAlign w:val="superscript"/>')}{run(" jobs.")}</w:p>
    <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run("Pike bought ")}</w:p><w:p>{run("Kestrel.")}</w:p>
    <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run("A deleted row")}</w:p></w:tc></w:tr></w:tbl>"""
    document, saved = docx.Document(io.BytesIO(word(xml=xml))), io.BytesIO()
    document.styles.add_style("Secret", 1).font.hidden = True
    document.styles.add_style("Draft", 1).base_style = document.styles["Secret"]
    document.add_paragraph("Check this.", "Draft")
    document.save(saved)
    assert text_of(tmp_path / "a.docx", saved.getvalue()) == "It cut\n70 jobs.\n\nPike bought Kestrel."


def with_inserted(kind, content):
    document, saved = docx.Document(), io.BytesIO()
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/chunk.dat"), kind, content, document.part.package)
    link = document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.A_F_CHUNK)
    chunk = docx.oxml.parse_xml(f'<w:altChunk {docx.oxml.ns.nsdecls("w", "r")} r:id="{link}"/>')
    document.add_paragraph("One.")._p.addnext(chunk)
    document.save(saved)
    return saved.getvalue()


def test_a_file_inside_a_word_document_is_read_or_named(tmp_path):
    html = b"<html><title>No</title><p>Two.</p></html>"
    mail = b"Content-Type: text/html\n\n" + html
    inside = {"text/html": html, "text/plain": b"Two.", "message/rfc822": mail, "application/zip": word("Two.")}
    for kind, content in inside.items():
        assert text_of(tmp_path / "a.docx", with_inserted(kind, content)) == "One.\n\nTwo."
    assert "application/rtf; open it in Word" in read(tmp_path / "a.docx", with_inserted("application/rtf", b"{}"))[0]


def test_hidden_sheets_are_passed_over_and_named(tmp_path, caplog):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Old=[["text"], ["Draft."]], New=[["text"], ["Final."]])))
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert [one["text"] for one in read(tmp_path / "a.xlsx")] == ["Final."]
    assert "hidden sheets: Old" in caplog.text


def test_a_formula_with_no_stored_value_is_never_read_as_empty(tmp_path, caplog):
    with pytest.raises(InputError, match=r"\(sheet A\):3: a formula in 'Text' has no stored value"):
        read(tmp_path / "a.xlsx", workbook(A=[[None, "id", "Text"], [None, 1, "One."], [None, 2, '=C2&"!"']]))
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:  # It stores 0 unless it is given the value.
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "length"])
        sheet.write_formula(1, 0, '="One"&"."', value="One.")
        sheet.write_formula(1, 1, "=LEN(A2)")
    assert read(tmp_path / "b.xlsx")[0]["text"] == "One."
    assert "a formula in 'length' has no stored value" in caplog.text


def test_a_stray_cell_is_named_before_the_sheet_fills_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["ZZ20000"] = "text", "One.", " "
    book.save(tmp_path / "a.xlsx")
    cell = '<t:table-cell t:number-columns-repeated="701"/><t:table-cell><p>x</p></t:table-cell>'
    rows = f'<t:table-row t:number-rows-repeated="19999"/><t:table-row>{cell}</t:table-row>'
    table = f'<t:table xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" t:name="A">{rows}</t:table>'
    for name, content in (("a.xlsx", None), ("a.ods", zipped("content.xml", table))):
        with pytest.raises(InputError, match="reaches row 20,000 and column 702"):
            read(tmp_path / name, content)


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Hull: a sale'\ndate: 2023-04-11\n---",
        "---\r\nTitle: Hull: a sale\r\nDate: 2023-04-11\r\n---",
        '+++\ntitle = "Hull: a sale"\ndate = 2023-04-11\n+++',
    ],
)
def test_markdown_reads_as_it_is_shown(tmp_path, front):
    body = "> [Pike][1] paid ~~$8m~~ **$9m**[^a] for ![logo](k.png)[Kestrel](/2011/k_(air)) & co.\n\n[1]: /pike"
    [document] = read(tmp_path / "a.markdown", f"{front}\n{body}".encode())
    assert (document["text"], document["date"]) == ("Hull: a sale\n\nPike paid $9m for Kestrel & co.", "2023-04-11")


def test_markdown_keeps_text_between_two_rules(tmp_path):
    assert text_of(tmp_path / "a.md", "---\nPike fled.\n\n---\nKestrel fell.") == "Pike fled.\n\nKestrel fell."


def test_an_email_has_its_subject_its_day_and_its_text_once(tmp_path, caplog):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Łódź mill", "Tue, 11 Apr 2023 23:10:00 -0700"
    message.set_content("It shut in Łódź.", charset="iso-8859-2", cte="quoted-printable")
    message.add_alternative("<p>It shut in Łódź.</p>", subtype="html")
    message.add_attachment(PICTURE, "image", "png", filename="mill.png")
    [document] = read(tmp_path / "a.eml", message.as_bytes())
    assert (document["text"], document["date"]) == ("Łódź mill\n\nIt shut in Łódź.", "2023-04-11")
    assert "mill.png" in caplog.text


@pytest.mark.parametrize(
    "texts", [['"We quit," she said.', "Two."], ['"Never closed', "Two.", "Three."], ['"One', "Two.", 'A pipe of 9"']]
)
def test_a_quotation_mark_in_plain_tsv_is_text(tmp_path, texts):
    table = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [one["text"] for one in read(tmp_path / "a.tsv", table.encode())] == texts
