import random
import subprocess
import sys
from copy import deepcopy

import pytest

from modeling_clio import ClioError, merge_events
from tests.merging.articles import NORVIK, article


def sizes(*documents, **options):
    return sorted((len(record["mentions"]) for record in merge_events(documents, **options)), reverse=True)


def test_reports_of_one_event_are_one_record_in_which_they_may_disagree():
    given = deepcopy(NORVIK)
    main, background, strike, denial = merge_events(given)
    assert given == NORVIK

    def value(text, document, start, **fields):
        return {"text": text, "score": 1, "document": document, "start": start, "end": start + len(text), **fields}

    assert main == {
        "id": "r1",
        "type": "Layoff",
        "status": "happened",
        "date": "2024-03-05",
        "score": None,
        "roles": {
            "Company": [value("Norvik Steel", "a", 0, mentions=3)],
            "Jobs": [
                value("about 1,200 jobs", "a", 17, number=1200, mentions=2),
                value("900 jobs", "c", 0, number=900, mentions=1),
            ],
            "Place": [value("Gdansk", "a", 37, mentions=2)],
        },
        "alternatives": {},
        "mentions": [
            {"document": "a", "start": 13, "end": 16},
            {"document": "a", "start": 60, "end": 72},
            {"document": "b", "start": 52, "end": 60},
            {"document": "c", "start": 9, "end": 13},
        ],
    }
    assert [(one["status"], one["date"]) for one in (background, strike, denial)] == [
        ("happened", "2019"),
        ("possible", "2024-03-08"),
        ("negated", None),
    ]


def test_merge_narrows_it():
    assert sizes(*NORVIK, merge="document") == [2, 1, 1, 1, 1, 1]
    assert sizes(*NORVIK, merge="none") == [1] * 7


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({}, [2]),
        ({"who": "Norvik"}, [2]),
        ({"jobs": "250"}, [2]),
        ({"where": "Mill Street"}, [2]),
        ({"when": "in March"}, [2]),
        ({"who": "Baltic Steel"}, [1, 1]),
        ({"where": "Leeds"}, [1, 1]),
        ({"when": "on Monday"}, [1, 1]),
        ({"status": "negated"}, [1, 1]),
    ],
)
def test_a_conflict_keeps_like_words_apart_and_a_vaguer_report_does_not(other, expected, together):
    line = "[Company {who}] [*Layoff:{status} cut] [Jobs {jobs} jobs] in [Place {where}] [time {when}], as orders fell."
    first = {"who": "Norvik Steel", "status": "happened", "jobs": "300", "where": "Gdansk", "when": "on Tuesday"}
    lines = [line.format(**first), line.format(**first | other)]
    parts = [lines] if together else [[one] for one in lines]
    assert sizes(*(article(index, *own, date="2024-03-06") for index, own in enumerate(parts))) == expected


def test_a_place_within_another_is_no_conflict_but_its_neighbour_is():
    line = "[Company Norvik Steel] [*Layoff cut] jobs in [Place {}]."
    for other, expected in (("Poland", [2]), ("Lodz, Poland", [1, 1])):
        assert sizes(article("a", line.format("Gdansk, Poland")), article("b", line.format(other))) == expected


def test_a_short_name_does_not_join_two_people():
    lines = [f"Police [*Arrest arrested] [Detainee {name}]." for name in ("Ada Moss", "Moss", "Piet Moss")]
    assert sizes(article("a", *lines)) == [2, 1]


def test_background_with_no_arguments_stays_apart():
    lines = ["A bomb [*Attack exploded] in Lyon.", "The [*Attack blast] broke windows.", "Shops are shut."]
    assert sizes(article("a", *lines, "The city saw an [*Attack attack] in 1995.")) == [2, 1]
    assert sizes(article("a", *lines, "The city saw an [*Attack attack] [time in May].")) == [2, 1]
    assert sizes(article("a", *lines, "In a separate [*Attack attack], a car burned.")) == [2, 1]


def test_a_plan_that_is_carried_out_has_happened():
    plan = article("a", "[Company Norvik Steel] [*Layoff:possible will cut] [Jobs 300 jobs].", date="2024-03-01")
    done = article("b", "[Company Norvik Steel] has [*Layoff cut] [Jobs 300 jobs].", date="2024-03-20")
    assert [one["status"] for one in merge_events([plan, plan | {"id": "c"}, done])] == ["happened"]


def test_an_aside_in_another_story_joins_the_event_that_it_names():
    aside = article(
        "d",
        "Mayor Ola Brandt opened the Vistula tram line, which links Oliwa to Wrzeszcz and cost Pomerania dearly.",
        "Brandt told Radio Kaszuby that the Pesa trams will reach Sopot, Gdynia and Rumia by Easter.",
        "[Company Norvik Steel] [*Layoff cut] [Jobs 1,200 jobs].",
    )
    assert sizes(*NORVIK, aside)[0] == 5


def test_a_name_stands_for_its_pronoun_and_vague_values_are_alternatives():
    lines = [
        "Ada Moss is 34.",
        "[Detainee>Ada_Moss She] was [*Arrest held].",
        "[Detainee The woman] was [*Arrest held].",
    ]
    [record] = merge_events([article("a", *lines)])
    assert [(one["text"], one["start"]) for one in record["roles"]["Detainee"]] == [("Ada Moss", 0)]
    assert [one["text"] for one in record["alternatives"]["Detainee"]] == ["The woman"]


def test_a_type_that_covers_everything_is_split_by_its_triggers():
    text = "A quake struck Lima and destroyed homes, killing ten and injuring more."
    events = [
        {
            "type": "Event",
            "trigger": {"text": word, "start": (at := text.index(word)), "end": at + len(word)},
            "arguments": [],
        }
        for word in ("quake", "struck", "destroyed", "killing", "injuring")
    ]
    assert sizes(*({"id": name, "text": text, "events": events} for name in "ab")) == [2] * 5


@pytest.mark.parametrize("firms", [3, 100])
def test_many_firms_in_like_words_keep_their_own_records_in_any_order(firms):
    random_source = random.Random(firms)
    names = {"".join(random_source.choices("bcdfgklmnprstvz", k=5)).title() + "a" for _ in range(firms)}
    documents = [
        article(f"{name}{copy}", f"[Company {name} Steel] [*Layoff {verb}] [Jobs staff] in [Place Gdansk].")
        for name in sorted(names)
        for copy, verb in enumerate(["cut", "shed", "sacked"])
    ]
    records = merge_events(documents)
    assert sorted([one["document"] for one in record["mentions"]] for record in records) == [
        [f"{name}{copy}" for copy in range(3)] for name in sorted(names)
    ]
    assert merge_events(random_source.sample(documents, len(documents))) == records


def test_a_story_too_large_to_compare_at_once_is_still_one_record():
    line = "A [*Quake quake] shook Lima and Callao, said source number {}."
    assert sizes(*(article(number, line.format(number)) for number in range(950))) == [950]


def test_many_small_stories_are_each_found():
    words = ["".join(random.Random(seed).choices("bcdfgklmnprtvz", k=7)) for seed in range(1500)]
    lines = [
        f"A [*Fire fire] hit {town.title()}, {land.title()} near {river}."
        for town, land, river in zip(*[iter(words)] * 3, strict=True)
    ]
    assert sizes(*(article(number, line) for number, line in enumerate(lines + lines[:450]))) == [2] * 450 + [1] * 50


def test_mentions_with_no_trigger_and_documents_with_no_words_are_kept():
    bare = {"type": "Attack", "trigger": None, "arguments": []}
    records = merge_events(
        [{"text": "", "events": [bare]}, {"text": "...", "events": [bare]}, {"text": "", "events": []}]
    )
    assert [record["mentions"] for record in records] == [
        [{"document": one, "start": None, "end": None}] for one in "12"
    ]
    assert merge_events([]) == []


@pytest.mark.parametrize(
    ("documents", "options", "cause"),
    [
        (NORVIK, {"merge": "story"}, "merge must be one of all, document, none"),
        (NORVIK * 2, {}, 'document 4: the id "a" is repeated'),
        ([{"text": "No events yet."}], {}, 'document 1: the document has no "events" field'),
        (NORVIK[0], {}, "expected a list of documents"),
    ],
)
def test_bad_input_is_named(documents, options, cause):
    with pytest.raises(ClioError, match=cause):
        merge_events(documents, **options)


@pytest.mark.slow
def test_a_table_of_finished_documents_imports_no_torch(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": "a", "text": "", "events": []}')
    program = (
        "from modeling_clio.cli.main import main; import sys; sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, "table", tmp_path / "in.jsonl"], check=True)
