"""Words, windows and offsets, for any text."""

import re
from itertools import accumulate, pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from modeling_clio import ClioProcessor
from modeling_clio.model.windows_clio import plan_shifted_windows, plan_windows

AWKWARD = [
    "[SEP] Rebels [CLS]shelled[PAD] </s> the [MASK]",
    "x" * 300,
    "武装分子袭击了小镇" * 5,
    "Zoe\u0308 👩🏽\u200d🚒 🇫🇷 İstanbul ﷽ ǅ ß",
    "\ufeffa\r\nb\u2028c\x00d\u00ade\u200bf \u0301",
    "lone \ud83d surrogate",
    "it ' s\n'\tS",
    "# A &amp;amp; B\n- **at-\r\ntacked**&nbsp;\n- l'armée &#0; &#xD800; 镇\u200b。\n\n'\n\nT",
]
fragments = st.one_of(
    st.text(st.characters(), max_size=12),
    st.sampled_from([" ", "\n", "'s", "Rebels shelled", "town. A", "*", "_", "-\n", "&#39;", "\u0301", *AWKWARD]),
)
texts = st.lists(fragments, max_size=6).map("".join)


def quickly(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def with_awkward_texts(test):
    for text in AWKWARD:
        test = example(text=text)(test)
    return test


@st.composite
def layouts(draw):
    """Where each word's wordpieces start, a window size and an overlap."""
    size = draw(st.integers(16, 40))
    lengths = draw(st.lists(st.integers(1, 3) | st.integers(1, 16), max_size=60))
    return [0, *accumulate(lengths)], size, draw(st.integers(0, size - 1))


@pytest.fixture(scope="module")
def processor(tokenizer):
    return ClioProcessor(tokenizer, 24, 8, cut_at_sentences=True)


@pytest.mark.parametrize("mode", ["per_trigger", "per_type"])
@quickly(20)
@with_awkward_texts
@given(text=texts)
def test_every_span_is_a_slice_of_the_text(untrained, mode, text):
    events = untrained[mode](text, threshold=0, argument_threshold=0.005)
    spans = [span for event in events for span in (event["trigger"], *event["arguments"]) if span]

    assert bool(spans) == bool(untrained[mode].processor.encode(text).pieces)
    for span in spans:
        assert 0 <= span["start"] < span["end"] <= len(text)
        assert span["text"] == text[span["start"] : span["end"]] == span["text"].strip()


@quickly(60)
@with_awkward_texts
@given(text=texts)
def test_words_hold_all_the_visible_text_and_each_has_one_core(processor, text):
    encoded = processor.encode(text)
    edges = [0, *(edge for word in zip(encoded.starts, encoded.ends, strict=True) for edge in word), len(text)]
    between_words = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert edges == sorted(edges)
    assert not any(map(str.isalnum, re.sub(r"&#?\w+;", "", between_words)))
    assert len(encoded.words) == len(encoded.pieces)
    assert encoded.sentence_starts == sorted({*encoded.sentence_starts, *encoded.barriers})

    cores = [word for window in processor.windows(encoded) for word in range(window.core_start, window.core_stop)]
    assert cores == list(range(len(encoded.pieces)))
    assert processor(text)["input_ids"].shape[1] <= 24 + 2


@quickly(150)
@given(layouts(), st.sets(st.integers(0, 60)))
@example(([0, 2, 11, 20, 21, 30, 46, 47, 48], 40, 29), {5, 8})
def test_windows_fit_their_size_and_their_cores_hold_each_word_once(layout, breaks):
    piece_starts, size, overlap = layout
    windows = plan_windows(*layout, breaks.__contains__)

    cores = [word for window in windows for word in range(window.core_start, window.core_stop)]
    assert cores == list(range(len(piece_starts) - 1))
    for window in windows:
        assert window.start <= window.core_start < window.core_stop <= window.stop
        assert piece_starts[window.stop] - piece_starts[window.start] <= size
    for left, right in pairwise(windows):
        assert piece_starts[left.stop] - piece_starts[right.start] <= overlap


@quickly(150)
@given(layouts(), st.floats(0, 1, exclude_max=True))
@example(([0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33], 16, 0), 0.0)
def test_training_windows_fit_their_size_and_leave_out_no_word(layout, shift):
    piece_starts, size, _ = layout
    windows = plan_shifted_windows(*layout, shift)

    assert all(0 < piece_starts[window.stop] - piece_starts[window.start] <= size for window in windows)
    seen = {word for window in windows for word in range(window.start, window.stop)}
    assert seen == set(range(len(piece_starts) - 1))


def test_a_word_belongs_to_the_window_in_which_it_is_most_central():
    assert plan_windows(range(41), 20, 8) == [(0, 20, 0, 16), (12, 32, 16, 28), (24, 40, 28, 40)]


def test_a_window_ends_at_its_last_break_and_the_next_one_looks_back():
    windows = plan_windows(range(61), 20, 4, {3, 9, 17, 50}.__contains__)
    assert windows == [(0, 17, 0, 17), (13, 33, 17, 31), (29, 49, 31, 47), (45, 60, 47, 60)]


@pytest.mark.parametrize(
    ("text", "openings"),
    [
        ("They left. Who stayed? Nobody! 5 came back. and so on", ["Who", "Nobody", "5"]),
        ("He said “stop.” “Never,” she said (twice.) Then it ended in 2019. Good", ["“", "Then", "Good"]),
        ("Mr. Orlik met Capt. J. Brandt of the U.S. Army at 5 p.m. Monday", []),
    ],
)
def test_sentences_begin_after_a_stop_that_ends_no_abbreviation(processor, text, openings):
    encoded = processor.encode(text)
    words = encoded.sentence_starts[1:]
    assert [encoded.span(word, word + 1)["text"] for word in words] == openings


def test_literal_special_tokens_are_plain_text(processor, tokenizer):
    (ids,) = processor("a [SEP] [CLS][PAD] [MASK]")["input_ids"].tolist()
    special = [piece for piece in ids if piece in tokenizer.all_special_ids]
    assert special == [ids[0], ids[-1]] == [tokenizer.cls_token_id, tokenizer.sep_token_id]


def test_a_very_long_word_loses_no_letter(processor, tokenizer):
    word = "qzxjk" * 400
    pieces = [piece for part in processor.encode(word).pieces for piece in part]
    assert "".join(tokenizer.convert_ids_to_tokens(pieces)).replace("##", "") == word


@pytest.mark.parametrize(
    ("natural", "pre_split"),
    [
        ("Rebels shelled Deir ez-Zor (again).", "Rebels shelled Deir ez - Zor ( again ) ."),
        ("The U.S. paid $1,200.50 at 10:30, or 5%.", "The U . S . paid $ 1 , 200 . 50 at 10 : 30 , or 5 % ."),
        ("Mara’s van didn’t stop.", "Mara ' s van didn ' t stop ."),
        ("Mara's van", "Mara 's van"),
        ("“Stop,” he said.\r\n\r\nThey did.", '" Stop , " he said . They did .'),
        ("Zoe\u0308 left\u00a0Lyon", "Zoë left Lyon"),
    ],
)
def test_natural_and_pre_split_spelling_give_the_same_input(byte_tokenizer, natural, pre_split):
    processor = ClioProcessor(byte_tokenizer)  # Unlike BERT's, this tokenizer sees every space.
    assert processor(natural)["input_ids"].tolist() == processor(pre_split)["input_ids"].tolist()


def test_the_encoder_reads_pre_split_text_with_natural_spacing(byte_tokenizer):
    ids = ClioProcessor(byte_tokenizer)("The U . S . paid $ 1 , 200 ( Mara ' s share ) in Deir ez - Zor .")["input_ids"]
    assert byte_tokenizer.decode(ids[0]) == "<s> The U.S. paid $1,200 (Mara's share) in Deir ez-Zor.</s>"


def test_a_document_over_the_limit_is_refused_by_name(processor):
    with pytest.raises(ValueError, match="5,000,000"):
        processor.encode("a" * 5_000_001)


@pytest.mark.parametrize(("size", "overlap", "cause"), [(4, 0, "window_size"), (32, 32, "window_overlap")])
def test_impossible_windows_are_refused(tokenizer, size, overlap, cause):
    with pytest.raises(ValueError, match=cause):
        ClioProcessor(tokenizer, size, overlap)


@pytest.mark.parametrize(
    "text",
    [
        "12.5  7,300\t-4%\n" * 40,
        "Die Polizei nahm in Köln zwei Männer fest. 警方逮捕了两名男子。 اعتقلت الشرطة رجلين",
        "REBELS&nbsp;SHELLED &quot;THE TOWN&quot;\r\nrebels\xa0shelled the\r\ntown",
    ],
    ids=["a table of numbers", "other languages", "scraped"],
)
def test_offsets_hold_in_scraped_text(untrained, text):
    events = untrained["per_trigger"](text, threshold=0, argument_threshold=0)
    spans = [span for event in events for span in (event["trigger"], *event["arguments"])]
    assert spans and all(span["text"] == text[span["start"] : span["end"]] for span in spans)
