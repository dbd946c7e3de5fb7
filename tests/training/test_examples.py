"""From documents to labelled windows, and what is out of reach on the way."""

import pytest
from transformers import AutoTokenizer

from modeling_clio import ClioConfig, ClioError, ClioProcessor
from modeling_clio.training.arguments import ClioSettings
from modeling_clio.training.coverage import relative_coverage
from modeling_clio.training.examples import ExampleCollator, TrainingWindows
from modeling_clio.training.labels import describe_reach, label_documents

FILLER = "week " * 30


@pytest.fixture(scope="module")
def processor(tiny_encoder_dir):
    return ClioProcessor(AutoTokenizer.from_pretrained(tiny_encoder_dir), 16, 8)


@pytest.fixture
def windows(processor, schema):
    def build(documents, mode="per_trigger", **settings):
        config = ClioConfig(schema=schema, mode=mode)
        texts = label_documents(documents, config, processor)
        return TrainingWindows(texts, config, processor, ClioSettings(**settings), seed=0)

    return build


def over_epochs(dataset, count):
    for epoch in range(count):
        dataset.set_epoch(epoch)
        yield from (dataset[item] for item in range(len(dataset)))


def phrase(processor, words):
    return processor.tokenizer.decode([piece for word in words for piece in word])


@pytest.fixture
def hard_documents(labelled):
    """6 events with 10 arguments."""
    return [
        labelled(
            f"Rebels shelled the town. {FILLER} Lyon",
            ("Attack", "shelled", ("Attacker", "Rebel"), ("Target", "town"), ("Place", "Lyon"), ("Weapon", "the")),
            ("Wedding", "town", ("Place", "Lyon")),
        ),
        labelled(
            "Police arrested two men Ivo Petra.",
            ("Arrest", "arrested", ("Detainee", "two men"), ("Detainee", "men"), ("Detainee", "Ivo")),
            ("Attack", None, ("Attacker", "Police")),
            ("Transport", "rest"),
            ("Die", "Petra", ("Victim", "Petra")),
        ),
    ]


def test_the_share_out_of_reach_per_trigger(hard_documents, processor, schema):
    assert describe_reach(hard_documents, ClioConfig(schema=schema), processor) == (
        "3 of 6 events (50.0%: 1 of a type outside the schema, 1 with no trigger, "
        "1 with a trigger that is not whole words) and "
        "6 of 10 arguments (60.0%: 1 not whole words, 1 outside the trigger's window, 1 in a role outside the schema, "
        "1 of a type outside the schema, 1 overlapped by a longer argument in the same role, 1 with no trigger)"
    )


def test_the_share_out_of_reach_per_type(hard_documents, processor, schema):
    config = ClioConfig(schema=schema, mode="per_type", span_scheme="runs")
    assert describe_reach(hard_documents, config, processor) == (
        "1 of 6 events (16.7%: 1 of a type outside the schema) and "
        "6 of 10 arguments (60.0%: 3 fused with a neighbour in the same role, 1 not whole words, "
        "1 in a role outside the schema, 1 of a type outside the schema)"
    )


def test_a_trigger_inside_a_longer_one_is_out_of_reach(labelled, processor, schema):
    document = labelled("soldiers blew up a bridge", ("Attack", "blew up"), ("Die", "blew up"), ("Arrest", "blew"))
    assert describe_reach([document], ClioConfig(schema=schema), processor).startswith(
        "1 of 3 events (33.3%: 1 with a trigger that a longer one overlaps)"
    )


def test_labels_point_at_their_words_wherever_the_windows_are_cut(windows, labelled, processor, schema):
    text = f"{FILLER} Zyx rebels blew up the town {FILLER}"
    document = labelled(text, ("Attack", "blew up", ("Attacker", "Zyx rebels"), ("Target", "town")))
    config = ClioConfig(schema=schema)
    examples = list(over_epochs(windows([document], train_window_overlap=12), 4))
    batch = ExampleCollator(config, processor)(examples)

    triggers = [phrase(processor, examples[row].words[start:stop]) for row, _, start, stop in batch["mention_rows"]]
    arguments = {
        (config.roles[role], phrase(processor, examples[batch["mention_rows"][mention_row, 0]].words[start:stop]))
        for mention_row, role, start, stop in batch["argument_spans"]
    }
    assert len(triggers) == sum("blew" in phrase(processor, example.words) for example in examples)
    assert set(triggers) - {"blew"} == {"blew up"}
    assert arguments == {("Attacker", "zyx rebels"), ("Target", "town")}
    assert len(set(batch["mention_rows"][:, 2].tolist())) > 4


@pytest.mark.parametrize(("trigger", "marker"), [("shelled", "shelled"), (None, "town")])
def test_a_window_has_the_types_whose_trigger_or_else_argument_it_holds(windows, labelled, processor, trigger, marker):
    document = labelled(f"shelled {FILLER} town", ("Attack", trigger, ("Target", "town")))
    for example in over_epochs(windows([document], mode="per_type"), 1):
        words = phrase(processor, example.words)
        assert example.present_types == [0] * (marker in words)
        assert sum(len(event.arguments) for event in example.events) == ("town" in words)


def test_thinning_drops_only_windows_without_events(windows, labelled):
    documents = [labelled("Rebels shelled", ("Attack", "shelled"))] * 3 + [labelled("mild week")] * 20
    dataset = windows(documents, empty_window_share=0.25)
    assert len(dataset) == 3 + 5
    assert sum(bool(example.events) for example in over_epochs(dataset, 5)) == 3 * 5


def test_dropping_sentences_keeps_every_label_on_its_words(windows, labelled, processor):
    text = "Mild week. Rebels shelled. Mild week. The town. Mild week."
    documents = [labelled(text, ("Attack", "shelled", ("Attacker", "Rebels"), ("Target", "town"))), labelled("Mild.")]
    (example,) = over_epochs(windows(documents, empty_sentence_share=0), 1)
    assert phrase(processor, example.words).replace(" .", ".") == "rebels shelled. the town."
    ((_, trigger, arguments),) = example.events
    assert (trigger, [argument[1:] for argument in arguments]) == ((1, 2), [(0, 1), (4, 5)])


def test_each_epoch_keeps_the_asked_share_of_sentences_without_events(windows, labelled, processor):
    document = labelled("Mild week. Mild week. Rebels shelled. Mild week. Mild week.", ("Attack", "shelled"))
    examples = list(over_epochs(windows([document], empty_sentence_share=0.25), 100))
    assert [phrase(processor, one.words[slice(*one.events[0].trigger)]) for one in examples] == ["shelled"] * 100
    kept = [phrase(processor, one.words).count("week") for one in examples]
    assert sum(kept) / 400 == pytest.approx(0.25, abs=0.06)
    assert {0, 1, 2} <= {*kept}


def test_training_windows_too_small_for_a_long_word_are_refused(windows, training_documents):
    with pytest.raises(ClioError, match="train_window_size must be at least 16"):
        windows(training_documents, train_window_size=4, train_window_overlap=0)


def test_masking_hides_the_asked_share_of_words_afresh_each_epoch(windows, labelled, processor):
    examples = list(over_epochs(windows([labelled("week " * 16)], mask_probability=0.25), 40))
    words = [word for example in examples for word in example.words]
    assert len(words) == 640
    assert words.count((processor.tokenizer.mask_token_id,)) / 640 == pytest.approx(0.25, abs=0.05)
    assert len({tuple(example.words) for example in examples}) > 30


def test_names_are_swapped_within_a_role_and_nothing_else_changes(windows, labelled, processor):
    documents = [
        labelled("a sniper murdered Ivo in Lyon", ("Attack", "murdered", ("Target", "Ivo"), ("Place", "Lyon"))),
        labelled("Rebels raided Petra", ("Attack", "raided", ("Attacker", "Rebels"), ("Target", "Petra"))),
        labelled("men stormed a bank", ("Attack", "stormed", ("Target", "bank"))),
    ]
    seen = {phrase(processor, example.words) for example in over_epochs(windows(documents, swap_probability=1), 12)}
    assert seen == {
        *(f"a sniper murdered {name} in lyon" for name in ("ivo", "petra")),
        *(f"rebels raided {name}" for name in ("ivo", "petra")),
        "men stormed a bank",
    }


def test_a_name_that_holds_a_trigger_is_neither_swapped_out_nor_in(windows, labelled, processor):
    documents = [
        labelled("men raided Lyon Attack", ("Attack", "Attack"), ("Attack", "raided", ("Target", "Lyon Attack"))),
        labelled("men stormed Kestrel Bank", ("Attack", "stormed", ("Target", "Kestrel Bank"))),
    ]
    seen = {phrase(processor, example.words) for example in over_epochs(windows(documents, swap_probability=1), 12)}
    assert seen == {"men raided lyon attack", "men stormed kestrel bank"}


def test_a_document_that_skips_plain_trigger_words_counts_as_thinly_labelled(labelled, processor, schema):
    thorough, thin = labelled("Rebels shelled it", ("Attack", "shelled")), labelled("shelled " * 8)
    texts = label_documents([thorough] * 8 + [thin, labelled("mild week")], ClioConfig(schema=schema), processor)
    # "shelled" is labelled in half of its 16 uses. With 2 words of prior, thorough texts reach 3 / 2.5 of that.
    assert relative_coverage(texts) == pytest.approx([1] * 8 + [2 / (4 * 3 / 2.5 + 2), 1])
