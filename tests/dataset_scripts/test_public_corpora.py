"""The builders of the starter's public corpora, on invented sentences in each release's format."""

import gzip
import json
import os
import random
import re
import shutil

import datasets
import pytest

from modeling_clio.dataset_scripts import releases
from modeling_clio.dataset_scripts.loading import load_documents
from modeling_clio.dataset_scripts.passages import Passage, shortened
from modeling_clio.dataset_scripts.written import Written
from modeling_clio.dataset_scripts.written_markup import read_passages
from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.validation import check_document
from modeling_clio.model.schema_clio import EventSchema, name_words


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def load(corpus, data, split="train"):
    documents = load_documents(corpus, split, data_dir=data)
    for document in documents:
        names = EventSchema.from_dict(document["schema"]).names if "schema" in document else None
        check_document(document, corpus, 1, labelled=True, schema=names)
    return documents


def summary(event):
    fillers = [(argument["role"], argument["text"]) for argument in event["arguments"]]
    return event["type"], event["trigger"]["text"], fillers, event.get("time", {}).get("text"), event.get("status")


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` We did n't , and ca n't , '' Ann 's aunt said .", "\"We didn't, and can't,\" Ann's aunt said."),
        ("It cost US$ 5 -LRB- up 3 % -RRB- .", "It cost US$5 (up 3%)."),
        ("A \" well - known \" fact : the boys ' ` den ' .", "A \"well-known\" fact: the boys' 'den'."),
    ],
)
def test_tokens_read_as_people_write_them(tokens, text):
    assert Passage(tokens.split()).text == text


@pytest.mark.parametrize(
    ("filler", "phrase"),
    [
        ("by the mayor ,", "the mayor"),
        ("out of the `` old mill ''", 'the "old mill"'),
        ("in order to rest", "rest"),
        ("that it fell", "it fell"),
        ("that house", "that house"),
        ("for about 1,200 jobs", "about 1,200 jobs"),
        ("about the jobs", "the jobs"),
        ("at least three", "at least three"),
        ("`` a fine day ''", "a fine day"),
        ("the firm 's", "the firm"),
        ("which", None),
        ("off", None),
    ],
)
def test_a_filler_is_its_bare_phrase(filler, phrase):
    tokens = ["went", *filler.split()]
    event = Passage(tokens).event("Go", range(1), [("Role", range(1, len(tokens)))])
    assert [argument["text"] for argument in event["arguments"]] == ([phrase] if phrase else [])


@pytest.mark.parametrize(
    ("words", "time"),
    [("on Monday ,", "Monday"), ("since 1990", "since 1990"), ("often", None), ("every Monday", None)],
)
def test_a_time_must_date_the_event(words, time):
    tokens = ["went", *words.split()]
    assert summary(Passage(tokens).event("Go", range(1), times=[range(1, len(tokens))]))[3] == time


def test_any_tokens_keep_their_letters_and_no_filler_touches_the_trigger():
    chance, words = random.Random(0), ["a", "of", "that", "May", "5", *"\"'(),.-$%", "n't", "'s", "é"]
    for _ in range(500):
        tokens = chance.choices(words, k=8)
        at, (start, stop) = chance.randrange(8), sorted(chance.sample(range(9), 2))
        passage = Passage(tokens)
        event = passage.event("Type", range(at, at + 1), [("Role", range(start, stop))], [range(start, stop)])
        assert passage.text.replace(" ", "") == "".join(tokens)
        assert event["trigger"]["text"] == tokens[at]
        for argument in event["arguments"]:
            assert not start <= at < stop
            assert argument["text"].replace(" ", "") in "".join(tokens[start:stop])


def test_a_long_description_ends_with_a_clause():
    assert shortened("A cook heats some food, which then goes on a plate.", 7) == "A cook heats some food"


MAVEN_SENTENCE = {
    "id": "0",
    "text": "Tired , they gave up .",
    "events": [{"type": "GiveUp", "trigger": {"text": "gave up", "start": 13, "end": 20}, "arguments": []}],
}


def test_maven_reads_the_release_and_single_sentences(data):
    article = {
        "id": "a",
        "content": [{"tokens": ["Calm", "."]}, {"tokens": ["Tired", ",", "they", "bought", "it", "."]}],
        "events": [{"type": "Commerce_buy", "mention": [{"sent_id": 1, "offset": [3, 4]}]}],
    }
    write(data / "maven/valid.jsonl", lines(article))
    write(data / "maven/train.jsonl.gz", lines(MAVEN_SENTENCE))
    calm, bought = load("maven", data, "validation")
    assert (calm["events"], summary(bought["events"][0])[:2]) == ([], ("Commerce buy", "bought"))
    ((event,),) = [document["events"] for document in load("maven", data)]
    assert (event["type"], event["trigger"]) == ("Give up", {"text": "gave up", "start": 12, "end": 19})


def test_propbank(data, caplog):
    def roleset(sense, meaning, *roles):
        numbered = "".join(f'<role n="{number}" descr="{text}"/>' for number, text in enumerate(roles))
        aliases = f"<aliases><alias>{sense[:-3]}</alias></aliases>"
        return f'<roleset id="{sense}" name="{meaning}">{aliases}<roles>{numbered}</roles></roleset>'

    senses = roleset("run.01", "operate", "agent, operator", "thing run (a firm)") + roleset("run.02", "jog", "runner")
    write(data / "propbank/frames/run.xml", f"<frameset>{senses}{roleset('do.01', 'act')}</frameset>")
    write(data / "propbank/frames/broken.xml", "<frameset>")
    sentences = [
        [
            ("Ann", "- (ARG0*) * *"),
            ("ran", "run.01 (V*) * *"),
            ("it", "- (ARG1*) * *"),
            ("in", "- (ARGM-LOC* * *"),
            ("Hull", "- *) * *"),
            ("today", "- (ARGM-TMP*) * *"),
            ("Bo", "- * * (ARG0*)"),
            ("did", "do.01 * (V*) *"),
            ("n't", "- * * (ARGM-NEG*)"),
            ("run", "run.02 * * (V*)"),
        ],
        [("May", "- (ARGM-MOD*)"), ("run", "run.02 (V*)")],
        [("Run", "run.02 (V*)")],
        [("Too", "- *"), ("many words", "run.02 (V*)")],
    ]
    skeleton = ["".join(f"f 0 0 [WORD] X * x {cells}\n" for _, cells in rows) for rows in sentences]
    tokens = [" ".join(word for word, _ in rows).split() for rows in sentences]
    words = ["# text\n1-2\tx\n" + "".join(f"{n}\t{word}\t_\n" for n, word in enumerate(one, 1)) for one in tokens]
    for name in ("a", "held_out"):
        write(data / f"propbank/pb/google/ewt/blog/00/{name}.xml.gold_skel", "\n".join(skeleton))
        write(data / f"propbank/ud/not-to-release/sources/blog/{name}.xml.conllu", "\n".join(words))
    write(data / "propbank/ud/not-to-release/file-lists/files.train", "blog/a.xml.conllu\n")

    def statuses(documents):
        return [event.get("status") for document in documents for event in document["events"]]

    assert statuses(load("propbank", data)) == [None, "negated", "possible", None]
    assert all(cause in caplog.text for cause in ("no uds_factuality", "broken.xml", "left out 1 sentences"))
    scores = [(0, 1, 2.0), (0, 9, 3.0), (2, 0, -1.0)]
    facts = [{"tokens": tokens[sentence], "index": index, "score": score} for sentence, index, score in scores]
    write(data / "uds_factuality/train.jsonl.gz", lines(*facts))
    documents = load("propbank", data)
    assert statuses(documents) == ["happened", "negated", "possible", "possible"]
    assert [summary(event)[:4] for event in documents[0]["events"]] == [
        ("run", "ran", [("Operator", "Ann"), ("Thing run", "it"), ("Place", "Hull")], "today"),
        ("run (jog)", "run", [("Runner", "Bo")], None),
    ]
    assert documents[0]["schema"]["run"]["description"] == "operate"
    assert list(documents[0]["schema"]["run"]["roles"]) == ["Operator", "Thing run", "Place", "Cause"]


def test_meantime(data):
    sentences = ["Mill shuts", "May 7 , 2009", "It shut on Monday , sold nothing and may open next quarter .", "More ."]
    numbered = [(number, word) for number, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = "".join(f'<token t_id="{at}" sentence="{n}">{word}</token>' for at, (n, word) in enumerate(numbered))

    def mark(tag, anchors, **attributes):
        listed = " ".join(f'{name}="{value}"' for name, value in {"m_id": anchors[0], **attributes}.items())
        return f"<{tag} {listed}>" + "".join(f'<token_anchor t_id="{at}"/>' for at in anchors) + f"</{tag}>"

    fact = {"certainty": "CERTAIN", "polarity": "POS", "time": "NON_FUTURE", "special_cases": "NONE"}
    marks = [
        mark("EVENT_MENTION", [1]),
        mark("EVENT_MENTION", [7], **fact),
        mark("EVENT_MENTION", [11], **fact | {"polarity": "NEG"}),
        mark("EVENT_MENTION", [15], **fact | {"time": "FUTURE"}),
        mark("TIMEX3", [2, 3, 4, 5], functionInDocument="CREATION_TIME", value="2009-05-07"),
        mark("TIMEX3", [9], value="2009-05-04TMO"),
        mark("TIMEX3", [16, 17], value="2009-Q3"),
    ]
    links = "".join(
        f'<TLINK reltype="{kind}"><source m_id="{source}"/><target m_id="{target}"/></TLINK>'
        for source, kind, target in [
            (1, "IS_INCLUDED", 2),
            (7, "IS_INCLUDED", 9),
            (11, "AFTER", 9),
            (16, "INCLUDES", 15),
        ]
    )
    article = f"<Document>{tokens}<Markables>{''.join(marks)}</Markables><Relations>{links}</Relations></Document>"
    for topic in ("airbus", "apple", "gm", "stock"):
        write(data / f"meantime/release/intra-doc_annotation/corpus_{topic}/{topic}.xml", article)

    assert [document["id"] for document in load("meantime", data)] == ["gm", "stock"]
    (document,) = load("meantime", data, "validation")
    assert document["text"] == "Mill shuts\nMay 7, 2009\nIt shut on Monday, sold nothing and may open next quarter."
    assert (document["id"], document["date"]) == ("airbus", "2009-05-07")
    assert [(*summary(event)[3:], event.get("time", {}).get("value")) for event in document["events"]] == [
        (None, None, None),
        ("Monday", "happened", "2009-05-04"),
        (None, "negated", None),
        ("next quarter", "possible", "2009"),
    ]


def test_a_replaced_archive_is_read_again(data):
    for name in ("first", "second"):
        write(data / "plain/train.jsonl", lines(MAVEN_SENTENCE | {"id": name}))
        shutil.make_archive(data / "maven/release", "zip", data / "plain")
        assert load("maven", data)[0]["id"] == name


def test_without_a_folder_the_release_is_downloaded(data, monkeypatch):
    monkeypatch.delenv("CLIO_DATA", raising=False)
    asked = []
    monkeypatch.setattr(releases, "download", lambda url, cache_dir: asked.append(url) or data)
    write(data / "top/frame/a.xml", "")
    assert releases.Release("propbank", ("**/frame",), "address").find(None, None) == data / "top/frame"
    assert asked == ["address"]
    with pytest.raises(ClioError, match="maven has no download"):
        load_documents("maven", "train")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", b"", "holds no train.jsonl"),
        ("train.jsonl", b'\n{"id": "a"}', "2: a line must be an object with id, events"),
        ("train.jsonl.gz", gzip.compress(b"\n" * 99)[:-9], "is damaged"),
        ("release.tar.xz", b"<html>", "is not an archive"),
    ],
    ids=["missing", "fields", "cut", "page"],
)
def test_a_bad_file_is_named(data, name, content, cause):
    data.mkdir()
    (data / name).write_bytes(content)
    with pytest.raises(InputError, match=re.escape(cause)):
        load("maven", data)


def test_a_split_that_a_corpus_lacks_is_refused(data):
    with pytest.raises(ClioError, match="must be train, not 'test'"):
        load("propbank", data, "test")


@pytest.mark.skipif(not os.environ.get("CLIO_DATA"), reason="needs the real corpora in CLIO_DATA")
def test_real_meantime_has_every_labelled_event():
    assert sum(len(one["events"]) for split in ("train", "validation") for one in load("meantime", None, split)) == 1628


def test_the_written_passages_are_whole_and_their_held_out_types_are_not_trained_on():
    train, held_out = (list(Written(split).read()) for split in ("train", "validation"))
    for document in [*train[::40], *held_out]:
        check_document(document, "written", 1, labelled=True, schema=EventSchema.from_dict(document["schema"]).names)
    names = [{" ".join(name_words(name)) for one in split for name in one["schema"]} for split in (train, held_out)]
    assert len(names[1]) == 28 and names[0].isdisjoint(names[1])


def test_the_markup_of_a_passage():
    header = ["# Layoff | Jobs go. | cut | Firm: who; Jobs: how many", "# Closure | It shuts. | shut | Firm: who"]
    line = "[1 Firm, 2 Firm: Orla] may {1 Layoff?: cut} [1 Jobs: jobs at [2 Time: its May] {2 Closure: close}]."
    (_, passage), (number, fault) = read_passages([*header, line, "[3 Firm: Orla] {1 Layoff: cut}"])
    assert passage["text"] == "Orla may cut jobs at its May close."
    assert list(map(summary, passage["events"])) == [
        ("Layoff", "cut", [("Firm", "Orla"), ("Jobs", "jobs at its May close")], None, "possible"),
        ("Closure", "close", [("Firm", "Orla")], "its May", "happened"),
    ]
    assert (number, str(fault)) == (4, "event 3 has no trigger")
