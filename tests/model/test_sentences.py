"""The sentence splitter. In each case, `|` stands where a sentence begins."""

import json
import os
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_clio.model.sentences_clio import sentence_around, sentence_spans

REPORT = (
    "Police in Leeds arrested Daniel Orlik on Friday, hours after the Northern Rail Company reported a theft to Mara "
    "Holt of the Transport Police. |The van was found near York Minster with 300 tools in it. |Anna Verin, who runs "
    "Kestrel Tools in West Yorkshire, said that Piet Doran had seen it on Monday."
)


def check(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "After the fire, Rev. Ada Moss spoke. |She left for Iraq. |Nobody followed.",
        "J. A. Brandt of the U.S. Army paid $3.5 m on Jan. 5 at Acme Inc. in the U.S. |The firm said so. |5 left.",
        "“Stop!” he said. |“Why?” |They waited... and left (twice.) |Then it rained.",
        "The U . S . Army paid 3 . 5 million . |“ It is over . ” |Nobody left .",
        "they left. |mr. orlik stayed in the u.s. army! |who knew?",
        "平静。|他说：“走！”|好。",
        "वह गया। |वह आया।",
        "**They left.** |_Nobody_ stayed.",
        "Gunmen attack bank in Lyon\n|Police arrested two men.",
        "Man held in Leeds\r\n|Daniel Orlik, a baker from the north of the city, was arrested.",
        "Rebels Shell Border Town\n|Mortar fire for hours.",
        "REBELS SHELL TOWN\n|Mortar fire for hours.",
        "# Rebels shell town\n|mortar fire for hours.",
        "They took:\n|- a van\n|- two rifles and\n  a map\n|The hunt goes on.",
        "1. Rebels shell town\n|2. Police arrest two",
        "no stop\n \n|and none here",
        "Police arrested\nDaniel Orlik in Leeds on Friday.",
        "Police arrested Daniel\nOrlik in Leeds on Friday.",
        "Police said Daniel\nOrlik was arrested.",
        "It was a theft\n- the second this year - in Leeds.",
        "They met Gen.\nOrlik of the U.S.\nArmy.",
    ],
)
def test_sentences(marked):
    check(marked)


@pytest.mark.parametrize("width", range(30, 101, 5))
def test_a_hard_wrap_ends_no_sentence_but_its_headline_does(width):
    check("Van thief held\n|" + textwrap.fill(REPORT, width))


def test_evidence_is_the_users_own_text():
    text = "Calm.&nbsp;_Police_ held Rev. O&#39;Dowd. Calm."
    assert sentence_around(text, text.index("held"), text.index("held") + 4) == "_Police_ held Rev. O&#39;Dowd."


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'aB1 .!"\n。*-\u200b', "&nbsp;", "The "])).map("".join))
def test_sentences_are_in_order_and_hold_every_word(text):
    edges = [0, *(edge for span in sentence_spans(text) for edge in span), len(text)]
    between = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert edges == sorted(edges)
    assert not between.replace("&nbsp;", "").strip(" \n*\u200b")


@pytest.mark.skipif(not Path(os.environ.get("CLIO_DATA", "absent"), "wikievents").is_dir(), reason="needs CLIO_DATA")
def test_it_agrees_with_pysbd_on_news():
    import pysbd

    lines = Path(os.environ["CLIO_DATA"], "wikievents/dev.jsonl").read_text(encoding="utf-8").splitlines()
    library, ours, theirs = pysbd.Segmenter(char_span=True), set(), set()
    for number, line in enumerate(lines):
        sentences = [text.strip() for _, text in json.loads(line)["sentences"]]
        # pysbd never splits within a quotation.
        text = " ".join(sentence for sentence in sentences if not set(sentence) & set('"“”'))
        ours |= {(number, start) for start, _ in sentence_spans(text) if start}
        theirs |= {(number, span.start) for span in library.segment(text) if span.start}
    assert len(ours & theirs) > 0.95 * max(len(ours), len(theirs)) > 200
