"""The shipped starter, on sentences written for these tests."""

import json
import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

from modeling_clio import load_documents, load_pipeline, read_documents, score_documents
from modeling_clio.evaluation.advice import weaknesses
from modeling_clio.evaluation.overlap import overlap_scores
from modeling_clio.formats.schema import load_schema
from modeling_clio.opening.locating import locate_model
from modeling_clio.publishing.card import starter_card

pytestmark = pytest.mark.slow

CARD = Path(__file__).parents[1] / "model_card.md"
ARREST = "Police arrested Daniel Orlik in Leeds on Friday."
# Weaknesses of the 49 types, which the card names. A starter that overcomes one fails here until both are updated.
KNOWN_WEAKNESS = pytest.mark.xfail(reason="WikiEvents teaches this badly", strict=True)
CALM = "The garden looked lovely in the soft morning light. "
RECIPES = [
    "Beat the eggs with the sugar, cut the butter into cubes and fold in the flour. Bake for forty minutes.",
    "Mix the flour, sugar and butter in a large bowl. Add two eggs and bake for 25 minutes.",
    "Blend the bananas with yoghurt and honey. Serve chilled.",
]


@pytest.fixture(scope="module")
def extract():
    return load_pipeline(device="cpu", backend="torch")


def roles(event):
    return {(argument["role"], argument["text"]) for argument in event["arguments"]}


def of_type(events, name):
    return [event for event in events if name in event["type"]]


def fillers(event, role):
    return [argument["text"] for argument in event["arguments"] if argument["role"] == role]


def test_the_adapter_is_small_and_its_encoder_is_pinned(extract):
    assert max(file.stat().st_size for file in locate_model().iterdir()) <= 25_000_000
    assert len(extract.model.config.base_revision) == 40


def test_two_events_of_one_type_keep_their_own_arguments(extract):
    first, second = of_type(extract("Rebels attacked a convoy on Monday. Later, pirates attacked a tanker."), "Attack")
    assert roles(first) == {("Attacker", "Rebels"), ("Target", "convoy")}
    assert roles(second) == {("Attacker", "pirates"), ("Target", "tanker")}


def test_an_argument_in_the_sentence_before_its_trigger_can_be_reached(extract):
    # WikiEvents hardly ever labels one there, so it scores low. It must still be the best candidate for its role.
    text = "The soldiers were asleep in Kandahar. The attack came at dawn."
    (attack,) = of_type(extract(text, argument_threshold=0), "Attack")
    places = [argument for argument in attack["arguments"] if argument["role"] == "Place"]
    assert max(places, key=lambda argument: argument["score"])["text"] == "Kandahar"


@pytest.mark.parametrize("count", [2, 3, pytest.param(5, marks=KNOWN_WEAKNESS)])
def test_each_name_of_a_list_is_an_argument(extract, count):
    names = ["Mira Okafor", "Jon Bell", "Aziz Rahman", "Li Wen", "Paul Roth"][:count]
    (event,) = extract(f"Soldiers detained {', '.join(names[:-1])} and {names[-1]} at the border.")
    assert fillers(event, "Detainee") == names


def test_arguments_are_found_in_the_sentences_that_follow(extract):
    (event,) = of_type(extract("A bomb exploded on Friday. It happened in Mosul."), "Attack")
    assert fillers(event, "Place") == ["Mosul"]


@KNOWN_WEAKNESS
def test_a_buyer_is_the_recipient(extract):
    (event,) = extract("Google acquired the start-up from its founders for $2 billion.")
    expected = {"Recipient": "Google", "AcquiredEntity": "start-up", "Giver": "founders", "PaymentBarter": "$2 billion"}
    assert roles(event) == set(expected.items())


@pytest.mark.parametrize(
    "text", ["Government forces shelled a village.", "Protesters stormed the parliament.", "Gunmen raided a farm."]
)
@KNOWN_WEAKNESS
def test_a_trigger_that_is_rare_in_wikievents_is_found(extract, text):
    (event,) = of_type(extract(text), "Attack")
    assert event["trigger"]["text"].endswith("ed")


def test_capitals_give_the_events_of_ordinary_case(extract):
    (event,) = extract(ARREST.upper())
    assert roles(event) == {("Jailer", "POLICE"), ("Detainee", "DANIEL ORLIK"), ("Place", "LEEDS")}


def test_an_event_at_the_very_end_of_5000_words_is_found(extract):
    text = CALM * 556 + ARREST
    assert len(text.split()) > 5000
    (event,) = extract(text)
    assert (event["trigger"]["start"], event["trigger"]["text"]) == (text.index("arrested"), "arrested")
    assert ("Detainee", "Daniel Orlik") in roles(event)


@pytest.mark.parametrize(
    "filler", [CALM, "the garden looked lovely in the soft morning light and "], ids=["prose", "no stops"]
)
def test_an_event_on_a_window_boundary_appears_once(extract, filler):
    shared = 0
    for repeats in range(extract.processor.window_size // 10 - 4, extract.processor.window_size // 10 + 2):
        text = filler * repeats + (ARREST + " " if filler == CALM else "police arrested a man and ") + filler * 5
        encoded = extract.processor.encode(text)
        trigger = encoded.starts.index(text.index("arrested"))
        shared += sum(window.start <= trigger < window.stop for window in extract.processor.windows(encoded)) > 1
        assert [event["trigger"]["start"] for event in of_type(extract(text), "Arrest")] == [text.index("arrested")]
    assert shared


def test_a_repeated_name_gets_the_offsets_of_the_right_mention(extract):
    text = f"Daniel Orlik is a baker. {ARREST} Daniel Orlik likes chess."
    (event,) = of_type(extract(text), "Arrest")
    detainees = [argument["start"] for argument in event["arguments"] if argument["role"] == "Detainee"]
    assert detainees == [len("Daniel Orlik is a baker. Police arrested ")]


def test_a_weather_report_has_no_events(extract):
    text = "Saturday will be cloudy, with light rain in the north and a high of 14 degrees. Winds will ease overnight."
    assert extract(text) == []


@KNOWN_WEAKNESS
def test_a_recipe_has_no_events(extract):
    assert extract(RECIPES) == [[]] * len(RECIPES)


def test_real_manufacture_is_still_found(extract):
    (event,) = of_type(extract("The group manufactured rockets in a workshop near the border."), "Manufacture")
    assert ("Artifact", "rockets") in roles(event)


def test_pre_split_text_gives_the_events_of_natural_text(extract):
    natural, split = (
        [
            (event["type"], event["score"], [(a["role"], a["score"]) for a in event["arguments"]])
            for event in extract(text)
        ]
        for text in ("U.S. jets bombed Deir ez-Zor’s depot.", "U . S . jets bombed Deir ez - Zor ’ s depot .")
    )
    assert natural == split != []


def test_a_described_type_is_found_with_its_phrases_status_and_date(extract):
    schema = {
        "Closure": {
            "description": "A company shuts a site.",
            "examples": ["closed", "closure", "shut down"],
            "roles": {"Company": "who closes it", "Site": "what is closed"},
        }
    }
    texts = [
        "Halden Marine shut its two shipyards on Tuesday.",
        "Orla Foods will not close the bakery.",
        "A close game.",
    ]
    (shut,), (denied,), none = extract([{"text": text, "date": "2024-03-07"} for text in texts], schema=schema)
    assert roles(shut) == {("Company", "Halden Marine"), ("Site", "its two shipyards")}
    assert (shut["status"], shut["time"]["value"], denied["status"], none) == ("happened", "2024-03-05", "negated", [])


def test_a_name_beside_the_trigger_keeps_out_those_of_other_sentences(extract):
    schema = {"Recall": {"examples": ["recalled", "recall"], "roles": {"Company": "who recalls", "Product": "what"}}}
    events = extract("Orla Foods recalled its peas. Halden Farms did not recall any beans.", schema=schema)
    assert [fillers(event, "Company") for event in events] == [["Orla Foods"], ["Halden Farms"]]


def test_an_unrelated_type_changes_no_other_types_events(extract):
    text = f"{ARREST} Lava from the volcano reached the sea, and the bank cut 200 jobs."
    schema = {"Arrest": ["Police", "Suspect"], "Layoff": {"examples": ["job cuts", "laid off"], "roles": ["Company"]}}
    more = extract(text, schema={**schema, "Eruption": {"examples": ["lava", "erupted"]}}, threshold=0.05)
    assert of_type(more, "Eruption") and of_type(more, "Arrest")
    assert [event for event in more if event["type"] != "Eruption"] == extract(text, schema=schema, threshold=0.05)


def test_the_ready_schemas_have_no_weak_point(extract):
    for name in ("company-news", "courts", "disasters", "politics"):
        assert list(weaknesses(load_schema(name), extract.lexicon)) == []


def test_the_repositorys_card_is_the_starters(extract):
    assert CARD.read_text(encoding="utf-8") == starter_card(extract)


def test_the_cards_figure_for_the_written_passages_holds(extract):
    """They are the one dev set that the repository holds. A fifth of its types stand for all, hence the margin."""
    by_schema = defaultdict(list)
    for document in load_documents("written", "validation"):
        by_schema[json.dumps(document["schema"])].append(document)
    gold, found = [], []
    for documents in list(by_schema.values())[::5]:
        events = extract(documents, schema=documents[0]["schema"], given="triggers")
        gold += documents
        found += [{**document, "events": own} for document, own in zip(documents, events, strict=True)]
    stated = re.search(r"^\| `written` \| 300 \|.* ([\d.]+) \| [\d.]+ \|$", CARD.read_text("utf-8"), re.MULTILINE)[1]
    assert 100 * overlap_scores(gold, found)["overlap_argument_f1"] == pytest.approx(float(stated), abs=5)


@pytest.mark.skipif("CLIO_DATA" not in os.environ, reason="needs the corpora")
def test_the_figures_on_the_card_hold(extract):
    card = CARD.read_text(encoding="utf-8")

    def predicted(gold, **parameters):
        return [
            {**document, "events": events}
            for document, events in zip(gold, extract(gold, cells=False, **parameters), strict=True)
        ]

    gold = load_documents("wikievents", "validation")
    scores = score_documents(gold, predicted(gold))
    for measure in ("ED", "EAE", "Trigger", "Argument"):
        stated = re.search(rf"^\| {measure} \| document.* ([\d.]+) \|$", card, re.MULTILINE)[1]
        assert 100 * scores[f"{measure.lower()}_f1"] == pytest.approx(float(stated), abs=0.5)

    unseen = Path(os.environ["CLIO_DATA"], "unseen")
    gold = list(read_documents(unseen / "phee_dev.jsonl.gz"))
    scores = overlap_scores(gold, predicted(gold, schema=unseen / "phee.schema.json"))
    stated = re.search(r"^\| `phee` \| 600 \| Trigger \|.* ([\d.]+) \| [\d.]+ \|$", card, re.MULTILINE)[1]
    assert 100 * scores["overlap_trigger_f1"] == pytest.approx(float(stated), abs=0.5)
