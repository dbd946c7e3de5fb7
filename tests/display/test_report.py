"""The report in a browser."""

import random
import shutil
import subprocess

import pytest

from modeling_clio import render_report
from modeling_clio.model.documents_clio import digest_of
from modeling_clio.tables.coded import read_coded

pytestmark = pytest.mark.slow

MARKUP = "</script><!-- <img src=x onerror=\"document.title='ran'\"> <b>&amp;</b> {{7*7}} ${7*7} `'"
TEXT = "😀𝒳 Rebels shelled the old town of Varn.\r\nPolice arrested two men."
MENTIONS, RECORDS = ".events tbody tr", "tr.record"


def span(text, words, **more):
    start = text.index(words)
    return {"text": words, "start": start, "end": start + len(words), **more}


def event(text, event_type, trigger, score=None, *, status="happened", time=None, **roles):
    """A role's value is its words, or its words and their score."""
    scored = {role: value if isinstance(value, tuple) else (value, None) for role, value in roles.items()}
    arguments = [span(text, words, role=role, score=its_score) for role, (words, its_score) in scored.items()]
    found = {"type": event_type, "score": score, "trigger": trigger and span(text, trigger), "arguments": arguments}
    return found | {"status": status, "time": time and span(text, time[0], value=time[1])}


def document(text, *events, **fields):
    return {"id": "a", "text": text, "events": list(events), **fields}


def story(name, text, *arguments, **keywords):
    return document(text, event(text, *arguments, **keywords), id=name)


ATTACK = event(TEXT, "Attack", "shelled", 0.9, Attacker=("Rebels", 0.4), Target=("the old town of Varn", 0.8))
ARREST = event(TEXT, "Arrest", "arrested", 0.6, Detainee=("two men", 0.7))
DETAIN = "Justice.ArrestJailDetain.Unspecified"
NORVIK = {"time": ("5 March", "2024-03-05"), "Company": "Norvik", "Jobs": "1,200 jobs", "Place": "Gdansk"}
ALTAIR = {"time": ("9 May", "2024-05-09"), "Company": "Altair", "Jobs": "90 jobs", "Place": "Oman"}
NEWS = [
    story("n1", "Norvik cut 1,200 jobs in Gdansk on 5 March.", "Layoff", "cut", **NORVIK),
    story("n2", "On 5 March, Norvik cut 1,200 jobs in Gdansk.", "Layoff", "cut", **NORVIK),
    story("n3", "In Oman, Altair cut 90 jobs on 9 May.", "Layoff", "cut", **ALTAIR),
    story("n4", "Oman may arrest Chérif.", DETAIN, "arrest", status="possible", Detainee="Chérif", Place="Oman"),
    story("n5", "A woman was held in Russia’s Kazan.", DETAIN, "held", Detainee="A woman", Place="Russia’s Kazan"),
    story("n6", "Oman is far from where Ada died.", "Die", "died", Victim="Ada"),
]
MANY = [document(TEXT, ATTACK if number % 5 else ARREST, id=f"d{number}") for number in range(25)]


@pytest.fixture
def open_report(page, tmp_path):
    def open_it(*arguments, **keywords):
        (tmp_path / "report.html").write_text(render_report(*arguments, **keywords), encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())

    yield open_it
    page.evaluate("localStorage.clear()")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def titles(page):
    return texts(page, "article h3")


def column(page, name):
    return texts(page, f'.record [data-column="{name}"]')


def bars(page, facet):
    return page.locator(f"#by-{facet} div button:enabled").evaluate_all(
        "bars => bars.map(bar => bar.ariaLabel ?? bar.innerText.replace(/\\s+/g, ' '))"
    )


def test_it_opens_on_the_records_and_their_overview(page, open_report, cells, in_view):
    open_report(NEWS)
    assert texts(page, "#summary") == ["6 documents · 5 records (4 happened, 1 possible) · 6 mentions"]
    assert cells(page.locator(RECORDS))[0] == [
        *("Layoff", "happened", "2024-03-05", "Company NorvikJobs 1,200 jobs", "Gdansk", "2"),
        "Norvik cut 1,200 jobs in Gdansk on 5 March.",
    ]
    assert in_view(page.locator(RECORDS).first)
    assert bars(page, "type") == ["Layoff 2", "Arrest, jail, detain 1+1", "Die 1"]
    assert bars(page, "where") == ["Oman 1+1", "Gdansk 1", "Kazan 1", "Russia 1"]
    assert bars(page, "who") == ["AdaVictim 1", "AltairCompany 1", "NorvikCompany 1", "ChérifDetainee 0+1"]
    assert bars(page, "when") == ["Mar 2024: 1 record", "May 2024: 1 record"]


def test_each_part_of_the_overview_filters_and_the_counts_follow(page, open_report):
    open_report(NEWS)
    page.locator("#by-where").get_by_text("Oman").click()
    assert (titles(page), bars(page, "type")) == (["n3", "n4"], ["Layoff 1", "Arrest, jail, detain 0+1"])
    assert texts(page, "#type option") == ["All types", "Arrest, jail, detain (0)", "Die (0)", "Layoff (1)"]
    page.locator("#by-type").get_by_text("Layoff").click()
    assert (titles(page), bars(page, "where")) == (["n3"], ["Gdansk 1", "Oman 1"])
    page.get_by_text("Clear all").click()
    page.locator("#by-who").get_by_text("Norvik").click()
    assert texts(page, "#summary") == ["2 of 6 documents · 1 of 5 records (1 happened) · 2 mentions"]
    page.get_by_text("Participant: Norvik").click()
    page.get_by_label("May 2024").click()
    assert (titles(page), bars(page, "when")) == (["n3"], ["9 May 2024: 1 record"])
    page.get_by_text("3 with no date").click()
    page.locator("#status").select_option("possible")
    assert titles(page) == ["n4"]


def test_columns_sort_and_one_type_has_a_column_per_role(page, open_report):
    open_report(NEWS)
    sort = page.locator("#records thead button").get_by_text
    sort("Place").click()
    assert column(page, "Place") == ["Gdansk", "Oman", "Oman", "Russia’s Kazan", ""]
    sort("Place").click()
    assert column(page, "Place") == ["Russia’s Kazan", "Oman", "Oman", "Gdansk", ""]
    page.locator("#type").select_option("Layoff")
    sort("Jobs").click()
    assert column(page, "role:Jobs") == ["90 jobs", "1,200 jobs"]


def test_a_record_leads_to_its_sentences_and_on_to_the_document(page, open_report, in_view):
    text = "A preface.\nIt rained. Ivo Senn died in Lyon. It snowed."
    last = story("last", text, "Die", "died", Victim="Ivo Senn") | {"page_starts": [0, 11], "title": "A life"}
    open_report([*MANY, last])
    page.locator(RECORDS, has_text="Ivo Senn").click()
    assert texts(page, ".evidence li > *") == ["A life · page 2", text]
    page.locator(".evidence").get_by_text("A life").click()
    assert texts(page, "mark.pinned") == ["died"] and in_view(page.locator("mark.pinned"))
    assert texts(page, "tr.pinned .detail") == ["page 2"]
    page.go_back()
    assert in_view(page.locator(".evidence li"))


def test_a_mention_shows_its_status_time_phrase_name_and_number(page, open_report, cells):
    text = "Ada Moss spoke. She may hire three clerks on Monday."
    hire = event(text, "Hire", "hire", status="possible", time=("Monday", "2024-03-04"), Employer="She", Staff="clerks")
    hire["arguments"][0]["name"] = span(text, "Ada Moss")
    hire["arguments"][1] |= {"phrase": span(text, "three clerks"), "number": 3}
    open_report([document(text, hire)])
    assert [row[:2] for row in cells(page.locator(MENTIONS))] == [
        *(["Hire", "hirepossible"], ["Employer", "She= Ada Moss"]),
        *(["Staff", "three clerks= 3"], ["Time", "Monday= 2024-03-04"]),
    ]
    assert cells(page.locator(RECORDS))[0][:5] == ["Hire", "possible", "2024-03-04", "Ada Moss", "three clerks"]


def test_search_finds_the_events_in_which_a_name_takes_part(page, open_report):
    open_report(NEWS)
    page.locator("#search").fill("Oman")
    assert (titles(page), texts(page, "article .text .hit")) == (["n3", "n4"], ["Oman", "Oman"])
    assert texts(page, '.record [data-column="Place"] .hit') == ["Oman", "Oman"]
    page.get_by_text("Show all events of the 3 documents with these words").click()
    assert titles(page) == ["n3", "n4", "n6"]
    page.locator("#search").fill("")
    page.locator("#search").fill("arrest oman")
    assert titles(page) == ["n4"]
    page.locator("#search").fill("far from")
    assert (titles(page), page.locator(f"{RECORDS}, {MENTIONS}").count()) == (["n6"], 0)


def test_search_brings_a_hit_into_view_and_leaves_out_mentions_without_it(page, open_report, in_view):
    text = "Jobs were cut.\n" + "More follows.\n" * 40 + "Norvik axed the jobs."
    open_report([document(text, event(text, "Layoff", "cut"), event(text, "Layoff", "axed", Company="Norvik"))])
    page.locator("#search").fill("norvik")
    page.locator("[data-jump=documents]").click()
    assert texts(page, "article mark.trigger") == ["axed"] and in_view(page.locator("article .text .hit"))


def test_the_timeline_goes_from_years_to_days(page, open_report):
    dates = ["1998", "2024-01", "2024-03-05", "2024-03-07"]
    open_report([story(date, "It fell then.", "Fall", "fell", time=("then", date)) for date in dates], merge="none")
    assert bars(page, "when") == ["1998: 1 record", "2024: 3 records"]
    page.get_by_label("2024: 3").click()
    assert bars(page, "when") == ["Jan 2024: 1 record", "Mar 2024: 2 records"]
    page.get_by_label("Mar 2024").click()
    page.get_by_label("7 Mar 2024").click()
    assert (titles(page), bars(page, "when")) == (["2024-03-07"], ["5 Mar 2024: 1 record", "7 Mar 2024: 1 record"])


def test_search_takes_words_as_people_type_them(page, open_report):
    open_report(NEWS)
    for typed, hit in [("Cherif", "Chérif"), ("Russia's", "Russia’s"), ("RUSSIA", "Russia’s"), ("alta", "Alta")]:
        page.locator("#search").fill(typed)
        assert (page.locator(RECORDS).count(), texts(page, "article .text .hit")) == (1, [hit])
    page.locator("#search").fill(r"[a-z]* \p (")
    assert titles(page) == []


def test_a_view_has_an_address(page, open_report):
    open_report(MANY * 2)
    page.locator("#type").select_option("Attack")
    page.locator("#search").press_sequentially("rebels")
    page.locator("#documents").get_by_text("Next").click()
    second_page, address = titles(page), page.url
    assert second_page == [f"d{number}" for number in range(25) if number % 5]
    page.reload()
    assert (titles(page), page.locator("#documents nav input").input_value()) == (second_page, "2")
    page.go_back()
    assert page.locator("#documents nav input").input_value() == "1"
    page.go_back()
    assert (page.locator("#search").input_value(), page.locator("#type").input_value()) == ("", "Attack")
    page.goto("about:blank")
    page.goto(address)
    assert (texts(page, ".chip"), titles(page)) == (["Search: rebels", "Type: Attack"], second_page)


def test_print_has_every_document_with_its_marks_and_names_the_filters(page, open_report):
    pdfium = pytest.importorskip("pypdfium2", reason="the files extra is not installed")
    open_report(MANY)
    page.locator("#score").fill("0.5")
    sheets = pdfium.PdfDocument(page.pdf(print_background=False))  # as a browser prints unless told otherwise
    printed = " ".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    assert all(f"d{number}" in printed.split() for number in range(25))
    assert "Lowest score: 0.5" in printed
    assert len(titles(page)) == 20

    # An underline is a long run of one strong colour, too thin to be a label.
    pixels = sheets[len(sheets) - 1].render(scale=2).to_numpy().astype(int)
    strong = ((pixels.max(axis=2) - pixels.min(axis=2)) > 80).sum(axis=1)
    assert strong.max() > 200


def test_on_a_phone_a_tap_brings_the_evidence_into_view(phone, open_report, in_view, broken_words):
    text = "Rebels shelled Varn.\n" + "Nothing more is known.\n" * 40 + "Police arrested two men."
    found = [event(text, "Attack", "shelled", Place="Varn"), event(text, DETAIN, "arrested", Detainee="two men")]
    open_report([document(text, *found), *NEWS])
    phone.locator("#show").select_option("events")
    for row, words in zip(range(4), ["shelled", "Varn", "arrested", "two men"], strict=True):
        phone.locator(MENTIONS).nth(row).click()
        assert texts(phone, "mark.pinned") == [words] and in_view(phone.locator("mark.pinned"))
    phone.locator(RECORDS).last.evaluate("row => row.scrollIntoView({block: 'end'})")
    phone.locator(RECORDS).last.click()
    assert in_view(phone.locator(".evidence mark.trigger"))
    assert broken_words(phone.locator("#records")) == []


def test_on_a_phone_the_gold_table_keeps_words_whole(phone, open_report, broken_words):
    text = "Paramilitaries destroyed the telecommunications headquarters."
    roles = {"DamagerDestroyer": ("Paramilitaries", 0.5), "Artifact": ("telecommunications headquarters", 0.5)}
    both = [story("a", text, "ArtifactExistence.DamageDestroyDisableDismantle.Unspecified", "destroyed", 0.9, **roles)]
    open_report(both, both)
    assert broken_words(phone.locator("article")) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_a_clicked_argument_stays_highlighted_clear_of_the_bar(page, open_report, in_view):
    open_report(MANY[1:])
    page.locator("#type").select_option("Attack")
    rebels, row = page.locator("article mark.span").first, page.locator(MENTIONS).nth(1)
    rebels.evaluate("mark => scrollBy(0, mark.getBoundingClientRect().bottom - bar.offsetHeight)")
    assert not in_view(rebels)
    row.click()
    page.locator(MENTIONS).nth(4).hover()
    page.mouse.move(0, 0)
    assert texts(page, "mark.pinned") == ["Rebels"] and in_view(rebels)
    assert rebels.evaluate("mark => getComputedStyle(mark).outlineStyle") == "solid"
    page.mouse.click(5, 400)
    assert page.locator(".pinned").count() == 0


def test_with_gold_it_marks_and_keeps_what_was_missed_or_extra(page, open_report, cells):
    gold = [event(TEXT, "Attack", "shelled", Attacker="Rebels", Place="Varn"), event(TEXT, "Move", "old")]
    same = document(TEXT, ARREST, id="b")
    open_report([document(TEXT, ATTACK, ARREST), same], [document(TEXT, *gold), same])
    assert cells(page.locator(MENTIONS))[:7] == [
        ["Attack", "shelled", "shelled", "0.90", "✓ matched"],
        ["Attacker", "Rebels", "Rebels", "0.40", "✓ matched"],
        ["Target", "–", "the old town of Varn", "0.80", "+ extra"],
        ["Place", "Varn", "–", "", "− missed"],
        ["Move", "old", "–", "", "− missed"],
        ["Arrest", "–", "arrested", "0.60", "+ extra"],
        ["Detainee", "–", "two men", "0.70", "+ extra"],
    ]
    assert texts(page, "dd") == ["66.7", "57.1", "66.7", "57.1"]
    for choice, names in {
        "Missed only": ["Attack", "Place", "Move"],
        "Extra only": ["Attack", "Target", "Arrest", "Detainee"],
        "With differences": ["Attack", "Attacker", "Target", "Place", "Move", "Arrest", "Detainee"],
    }.items():
        page.locator("#show").select_option(label=choice)
        assert (titles(page), texts(page, f"{MENTIONS} th")) == (["a"], names)
    page.locator("#score").fill("0.7")
    assert texts(page, "#summary")[0].endswith(
        "mentions: 1 matched, 2 missed, 0 extra · arguments: 0 matched, 3 missed, 1 extra"
    )


def test_with_differences_leaves_out_the_events_that_agree(page, open_report):
    open_report([document(TEXT, ATTACK, ARREST)], [document(TEXT, ATTACK)])
    page.locator("#show").select_option(label="With differences")
    assert texts(page, f"{MENTIONS} th") == ["Arrest", "Detainee"]


def test_a_change_of_filter_shows_the_first_result(page, open_report, in_view):
    open_report(MANY)
    page.locator("article").nth(12).scroll_into_view_if_needed()
    page.locator("#type").select_option("Attack")
    assert titles(page)[0] == "d1" and in_view(page.locator("article h3").first)
    assert texts(page, "#documents h2") == ["Documents 20"]


def test_titles_links_and_a_document_with_no_prediction(page, open_report, broken_words):
    title, url = "A very long title, " * 20 + "to its end", "https://example.org/a?b=1&c=2"
    first = document(TEXT, title=title, url=url, source="javascript:alert(1)")
    open_report([first], [first, document(TEXT, ATTACK, id="b")])
    assert titles(page) == [title, "b"] and broken_words(page.locator("article header").first) == []
    assert page.locator("a").evaluate_all("links => links.map(link => link.href)") == [url]
    assert ["no prediction" in article for article in texts(page, "article")] == [False, True]
    assert "2 documents (1 with no prediction)" in texts(page, "#summary")[0]


def test_the_lowest_score_hides_mentions_arguments_and_values(page, open_report, cells):
    open_report([document(TEXT, ARREST, ATTACK), document("Nothing.", id="b", source="wire")])
    assert texts(page, "article .text") == [TEXT, "Nothing."]
    assert texts(page, "mark") == ["Rebels", "shelled", "the old town of Varn", "arrested", "two men"]
    page.locator("#score").fill("0.65")
    assert cells(page.locator(MENTIONS)) == [["Attack", "shelled", "0.90"], ["Target", "the old town of Varn", "0.80"]]
    assert [row[:-2] for row in cells(page.locator(RECORDS))] == [["Attack", "happened", "", "the old town of Varn"]]
    page.locator("#search").fill("WIRE")
    assert titles(page) == ["b"]


def test_nested_events_and_those_without_a_trigger(page, open_report, cells):
    outer = event(TEXT, "Cause", None, Effect="shelled", Place="Varn")
    outer["arguments"][0]["event"] = "E1"
    open_report([document(TEXT, {**ATTACK, "id": "E1"}, outer), story("bare", "Calm.", "Peace", None)])
    tree = "shelled↳ Attack↳ Attacker: Rebels↳ Target: the old town of Varn"
    assert cells(page.locator(MENTIONS))[3:6] == [
        ["Cause", "no trigger", ""],
        ["Effect", tree, ""],
        ["Place", "Varn", ""],
    ]
    labels = page.locator("mark", has_text="Varn").locator("small")
    assert labels.evaluate_all("labels => labels.map(label => label.dataset.label)") == ["Place", "Target"]
    page.locator(MENTIONS).nth(3).hover()
    assert "".join(texts(page, "mark.lit")) == "shelledVarn"
    page.locator(RECORDS, has_text="Peace").click()
    page.locator(".evidence").get_by_text("bare").click()
    assert texts(page, "tr.pinned th") == ["Peace"]


def test_marks_cover_exactly_the_characters_of_random_overlapping_spans(page, open_report):
    chance = random.Random(0)
    text = "".join(chance.choices(["a", "-", "😀", "e\u0301", "語", "ß", "👩‍🚒", "<"], k=60))
    spans = [sorted(chance.sample(range(len(text) + 1), 2)) for _ in range(25)]
    events = [
        {"type": str(n), "trigger": None, "arguments": [{"role": "R", "text": text[a:b], "start": a, "end": b}]}
        for n, (a, b) in enumerate(spans)
    ]
    open_report([document(text, *events)])
    lit = page.locator(".events tbody").evaluate_all(
        """bodies => Object.fromEntries(bodies.map(({ rows: [row] }) => {
            row.focus();
            const marks = [...document.querySelectorAll("mark.lit")];
            return [row.cells[0].textContent, marks.map(mark => mark.textContent).join("")];
        }))"""
    )
    assert lit == {str(n): text[a:b] for n, (a, b) in enumerate(spans)}
    page.locator("#search").fill("語")
    assert (texts(page, ".text"), texts(page, ".text .hit")) == ([text], ["語"] * text.count("語"))


def test_markup_stays_text(page, open_report, cells):
    marked_up = event(MARKUP, MARKUP, "<b>", **{MARKUP: MARKUP})
    open_report([document(MARKUP, marked_up, id=MARKUP, source=MARKUP)], title=MARKUP)
    assert texts(page, "article h3, article .text") == [MARKUP, MARKUP]
    assert cells(page.locator(MENTIONS)) == [[MARKUP, "<b>", ""], [MARKUP, MARKUP, ""]]
    page.locator("#by-type button").click()
    page.locator(RECORDS).click()
    page.reload()
    assert (texts(page, ".chip"), page.locator(".evidence").count()) == ([f"Type: {MARKUP}"], 1)
    assert (page.title(), page.locator("img, b").count()) == (f"{MARKUP} · CLIO", 0)


def test_a_thousand_documents_come_a_page_at_a_time(page, open_report):
    open_report([document(TEXT, ATTACK, id=f"d{number}") for number in range(1000)], merge="none")
    assert texts(page, "#summary") == ["1,000 documents · 1,000 records (1,000 happened) · 1,000 mentions"]
    assert (len(titles(page)), page.locator(RECORDS).count()) == (20, 20)
    page.locator("#documents nav input").fill("99")
    page.keyboard.press("Enter")
    page.get_by_text("d999").wait_for()
    assert page.locator("#documents").get_by_text("Next").is_disabled()
    page.locator("#search").fill("d777")
    assert (titles(page), page.locator(RECORDS).count()) == (["d777"], 1)


def test_a_year_has_every_row_that_shows_it(page, open_report):
    reported = story("later", "Altair cut jobs.", "Layoff", "cut", Company="Altair") | {"date": "2024-08-01"}
    open_report(
        [*NEWS, reported, reported | {"id": "old", "date": "2019-01-01", "text": "Altair cut more."}], merge="none"
    )
    page.locator("#type").select_option("Layoff")
    page.get_by_label("2024: 4 records").click()
    assert sorted(column(page, "Date")) == ["2024-03-05", "2024-03-05", "2024-05-09", "reported 2024-08-01"]


def test_the_timeline_is_to_scale_and_takes_a_range(page, open_report):
    dates = ["1950", "2001-06", "2010-02-03", "2020"]
    open_report([story(date, "It fell then.", "Fall", "fell", time=("then", date)) for date in dates], merge="none")
    boxes = [bar.bounding_box() for bar in page.locator("#axis button:enabled").all()]
    years = [1950 + 70 * (box["x"] - boxes[0]["x"]) / (boxes[-1]["x"] - boxes[0]["x"]) for box in boxes]
    assert years == pytest.approx([1950, 2001, 2010, 2020], abs=0.3)
    page.mouse.move(boxes[2]["x"] + 1, boxes[2]["y"] + 50)
    page.mouse.down()
    page.mouse.move(boxes[1]["x"] + 1, boxes[1]["y"] + 50)
    page.mouse.up()
    assert (titles(page), texts(page, ".chip")) == (dates[1:3], ["Date: 2001 to 2010"])
    for name, typed, shown in [
        ("To", "", dates[1:]),
        ("From", "2001-07", dates[2:]),
        ("From", "2001-02-30", dates[2:]),
    ]:
        page.get_by_label(name, exact=True).fill(typed)
        page.keyboard.press("Enter")
        assert titles(page) == shown
    assert page.get_by_label("From").get_attribute("aria-invalid") == "true"


def test_a_role_lists_those_who_had_it(page, open_report):
    text = "Storm Bruno killed Ada Moss and three farmers."
    deaths = [event(text, "Die", "killed", Cause="Storm Bruno", Victim=who) for who in ("Ada Moss", "three farmers")]
    open_report([document(text, *deaths), *NEWS[:1]], merge="none")
    assert "Storm BrunoCause 2" in bars(page, "who")
    page.get_by_label("Role", exact=True).select_option("Victim")
    assert bars(page, "who") == ["Ada Moss 1", "three farmers 1"]
    page.locator("#by-who").get_by_text("three farmers").click()
    assert column(page, "role:Victim") == ["three farmers"]


def test_a_person_has_one_entry_unless_the_short_name_may_be_another(page, open_report):
    names = ["Ibáñez", "Lucía Ibáñez Roca", "Lucia Ibanez", "Moss", "Ada Moss", "Ivo Moss"]
    names += [f"Tor{first}{second}n" for first in "bcdfghjklmnpqrs" for second in "bcdfghjklmnpqrs"]
    open_report([story(name, f"Then {name} spoke.", "Talk", "spoke", Speaker=name) for name in names], merge="none")
    page.get_by_text("Show all 229").click()
    assert len(offered := bars(page, "who")) == 229
    assert offered[:4] == ["Lucía Ibáñez RocaSpeaker 3", "Ada MossSpeaker 1", "Ivo MossSpeaker 1", "MossSpeaker 1"]
    page.locator("#by-who").get_by_text("Lucía").click()
    assert titles(page) == names[:3]


def test_with_gold_a_participant_has_their_misses_and_types_rank_by_misses(page, open_report):
    gold = [*NEWS, story("n7", "Then Altair died too.", "Die", "died", Victim="Altair")]
    open_report([*NEWS[:5], *(one | {"events": []} for one in gold[5:])], gold)
    page.locator("#show").select_option(label="Missed only")
    assert bars(page, "type") == ["Die 2"]
    page.locator("#show").select_option("")
    page.locator("#by-who").get_by_text("Altair").click()
    assert titles(page) == ["n3", "n7"] and "mentions: 1 matched, 1 missed" in texts(page, "#summary")[0]


def test_a4_has_the_whole_table_with_headings_on_each_sheet_and_may_leave_out_the_documents(page, open_report):
    pdfium = pytest.importorskip("pypdfium2", reason="the files extra is not installed")
    roles = {f"Heading{letter}": f"{letter}ntercontinentally" for letter in "ABCDEFGH"}
    text = f"Firms merged at last. {' '.join(roles.values())}. Unquoted."
    open_report([story(f"d{number}", text, "Merger", "merged", **roles) for number in range(45)], merge="none")
    page.get_by_label("with the documents").uncheck()
    pdf = pdfium.PdfDocument(page.pdf(format="A4", margin=dict.fromkeys(["left", "right", "top", "bottom"], "1cm")))
    sheets = ["".join(sheet.get_textpage().get_text_bounded(right=575).split()) for sheet in pdf]
    assert len(sheets) > 1 and all("HeadingH" in sheet and "Evidence" in sheet for sheet in sheets)
    assert ("".join(sheets).count("Firmsmergedatlast."), "".join(sheets).count("Unquoted")) == (45, 0)


def test_an_article_shows_its_title_and_leads_back_to_the_row(page, open_report, in_view):
    text = "Nothing yet.\n" * 60 + "Ivo Senn died."
    open_report([*MANY, story("z", text, "Die", "died", Victim="Ivo Senn") | {"Headline": "A life"}], merge="none")
    page.locator("#records").get_by_text("Next").click()
    page.locator(RECORDS, has_text="Ivo Senn").click()
    assert in_view(page.locator(".evidence mark.trigger"))
    page.locator(".evidence").get_by_text("A life").click()
    assert in_view(page.locator("h3", has_text="A life")) and in_view(page.locator("mark.pinned"))
    page.get_by_text("Back to the row").click()
    assert in_view(page.locator(RECORDS, has_text="Ivo Senn"))


def test_the_start_of_a_word_finds_a_type_even_if_it_is_a_word_too(page, open_report):
    votes = (
        story("a", "Varn voted.", "Election", "voted"),
        story("b", "The mayor-elect died.", "Die", "died", Victim="mayor-elect"),
    )
    open_report([*votes, *NEWS])
    page.locator("#search").fill("elect")
    assert titles(page) == ["a", "b"]


def test_the_counts_are_of_what_happened(page, open_report):
    statuses = ["happened", "negated", "negated", "possible", None]
    cuts = [
        story(str(n), "Then Altair cut jobs.", "Layoff", "cut", status=one, Company="Altair")
        for n, one in enumerate(statuses)
    ]
    open_report([one | {"date": "2024-03-01"} for one in cuts], merge="none")
    assert "5 records (1 happened, 1 possible, 2 negated, 1 with no status)" in texts(page, "#summary")[0]
    assert (bars(page, "type"), bars(page, "who")) == (["Layoff 2+3"], ["AltairCompany 2+3"])
    assert bars(page, "when") == ["1 Mar 2024: 2 records, and 3 possible or negated"]
    assert column(page, "Status") == [*statuses[:4], ""]
    page.locator("#status").select_option("negated")
    assert bars(page, "type") == ["Layoff 2"]


FALL = {"Height": {"kind": "number"}, "Employer": "who", "Outcome": {"choices": ["fatal", "unhurt"]}}
SCHEMA = {"Fall": {"per": "document", "roles": FALL}, "Fine": ["Amount", "status"]}


def fall(name, score):
    """As the reader leaves it, with no trigger."""
    text = f"😀 A roofer of {name} Roofing fell 12 feet. The ladder stood 30 feet high. Kestrel Hire owned it."
    height = {"values": [span(text, "12 feet", score=score)], "alternatives": [span(text, "30 feet", score=0.1)]}
    employer = {"values": [span(text, f"{name} Roofing", score=0.99)], "alternatives": []}
    cells = [{"role": "Height", "kind": "number", **height}, {"role": "Employer", "kind": "text", **employer}]
    found = {"type": "Fall", "trigger": None, "arguments": [], "record": name}
    row = {"score": 1.0, "cells": cells, "per": "document"}
    return document(text, found | {"read_as": digest_of(found), "row": row}, id=name, url=f"https://example.org/{name}")


FALLS = [fall("Alder", 0.95), fall("Birch", 0.5), fall("Cedar", 0.2), fall("Damson", 0.4), document("Calm.", id="calm")]


def taught_by(content, tmp_path):
    (tmp_path / "records.csv").write_bytes(content)
    coded = read_coded(tmp_path / "records.csv", SCHEMA, FALLS)
    return {one.document["id"]: [(row.type, row.status, row.date, row.cells) for row in one.rows] for one in coded}


def test_corrections_survive_a_reload_and_are_exported_as_teaching_reads_them(
    page, open_report, download, select_words, tmp_path
):
    open_report(FALLS, schema=SCHEMA)
    page.locator(RECORDS, has_text="Alder").click()
    page.locator(".mending").get_by_text("30 feet").click()
    page.locator(".mending").get_by_text("unhurt").click()
    select_words(page.locator(".evidence .text"), "Kestrel Hire")
    page.locator("#picking").get_by_text("Employer").click()
    assert texts(page, ".evidence mark.span") == ["30 feet", "Kestrel Hire"]
    assert page.locator("article").first.locator("mark.span").all_text_contents() == ["30 feet", "Kestrel Hire"]
    page.get_by_label("Status of the row").select_option("possible")
    page.get_by_label("Date", exact=True).fill("2023-11")
    page.locator(RECORDS, has_text="Birch").click()
    page.get_by_label("Employer", exact=True).fill('=Birch, "B"; Elm')
    page.locator(RECORDS, has_text="Cedar").click()
    page.get_by_text("Reject").click()
    page.locator("article", has_text="Damson").get_by_label("Add a row").select_option("Fine")
    page.get_by_label("status", exact=True).fill("paid")
    page.get_by_text("Confirm: no events").click()
    page.reload()
    birch = {"Height": ["12 feet"], "Employer": ['=Birch, "B"', "Elm"], "Outcome": []}
    assert taught_by(download("Export CSV"), tmp_path) == {
        "Alder": [
            (
                "Fall",
                "possible",
                "2023-11",
                {"Height": ["30 feet"], "Employer": ["Kestrel Hire"], "Outcome": ["unhurt"]},
            )
        ],
        "Birch": [("Fall", "happened", None, birch)],
        "Cedar": [],
        "Damson": [
            ("Fall", "happened", None, birch | {"Employer": ["Damson Roofing"]}),
            ("Fine", "happened", None, {"Amount": [], "status": ["paid"]}),
        ],
        "calm": [],
    }
    assert "4 records" in texts(page, "#summary")[0] and "Kestrel HireEmployer 0+1" in bars(page, "who")
    page.locator(RECORDS, has_text="Cedar").click()
    page.get_by_text("Undo").click()
    assert "5 records" in texts(page, "#summary")[0]


def test_the_doubtful_rows_come_by_keyboard_the_least_sure_first(page, open_report, download, rows_of):
    open_report(FALLS)
    assert texts(page, "#review") == ["Review 3 doubtful rows N"]
    opened = []
    for keys in (["n"], ["x"], ["p"], ["n"], ["e", *"9 yards", "Enter", "y"]):
        for key in keys:
            page.keyboard.press(key)
        opened += texts(page, ".evidence li button")
    page.keyboard.press("y")
    assert (opened, texts(page, "#review")) == (["Cedar", "Damson", "Cedar", "Damson", "Birch"], ["3 checked"])
    heights = {row["document_ids"]: (row["status"], row["Height"]) for row in rows_of(download("Export CSV"))}
    assert (heights["Damson"], heights["Cedar"]) == (("happened", "9 yards"), ("none", ""))


def test_the_export_is_the_filtered_table_with_sources_and_whole_evidence(page, open_report, download, rows_of):
    text = "=Norvik cut 1,200 jobs in Gdansk, " + "and said more, " * 40 + "at last."
    long = story("n0", text, "Layoff", "cut", Company="=Norvik", Jobs="1,200 jobs") | {
        "title": "Cuts",
        "link": "https://example.org/a",
    }
    open_report([long, *NEWS[2:], *MANY], merge="none")
    page.locator("#type").select_option("Layoff")
    page.locator("#records thead button").get_by_text("Jobs").click()
    small, large = rows_of(download("Export CSV"))
    assert (small["Company"], small["Jobs_number"], small["date"], small["document_ids"]) == (
        "Altair",
        "90",
        "2024-05-09",
        "n3",
    )
    assert (large["Company"], large["evidence"], large["# sources"]) == (
        "'=Norvik",
        f"'{text}",
        "Cuts https://example.org/a",
    )
    page.locator("#type").select_option("Attack")
    page.locator("#type").select_option("")
    assert len(rows_of(download("Export CSV"))) == 30


def test_it_opens_in_firefox(tmp_path):
    """Playwright cannot drive a stock Firefox, so a script added to the page clicks, and prints what it sees."""
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        pytest.skip("there is no firefox on PATH")
    probe = """<script type="module">
        document.querySelector(".record").click();
        const marks = [...document.querySelectorAll(".evidence mark.span")].map((mark) => mark.textContent);
        document.querySelector("[data-key=confirm]").click();
        dump(`${marks} at ${location.hash}, ${review.textContent}, ${localStorage.length} kept\\n`);
    </script>"""
    (tmp_path / "report.html").write_text(render_report(NEWS) + probe, encoding="utf-8")
    settings = {"browser.dom.window.dump.enabled": "true", "network.dns.disabled": "true", "network.proxy.type": 0}
    (tmp_path / "user.js").write_text("".join(f'user_pref("{name}", {value});\n' for name, value in settings.items()))
    address = (tmp_path / "report.html").as_uri() + "#q=cherif"
    command = [executable, "--headless", "--profile", tmp_path, "--screenshot", tmp_path / "page.png", address]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    assert "Oman,arrest,Chérif at #q=cherif, 1 checked, 1 kept" in printed
