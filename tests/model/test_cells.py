"""From given scores to cells, against chances that were worked out by hand."""

import math
import random

import pytest

from modeling_clio import load_pipeline
from modeling_clio.model.cells_clio import Calibration, Candidate, agreement, settle, weigh
from modeling_clio.model.passages_clio import Passages
from modeling_clio.model.schema_clio import Role

PLAIN = Calibration()
DEAD, INJURED = Role("Dead", kind="number"), Role("Injured", kind="number")


@pytest.fixture(scope="module")
def encode(tiny_model_dir):
    return load_pipeline(tiny_model_dir, backend="torch").processor.encode


def standing(candidates):
    return [one.words for one in candidates if one.stands]


def test_rivals_share_one_chance_with_not_stated():
    cell = weigh([Candidate((0, 1), math.log(6)), Candidate((9, 10), math.log(3))], Role("Who"), PLAIN)
    assert [one.score for one in cell] == pytest.approx([0.6, 0.3])
    assert standing(cell) == [(0, 1)]


@pytest.mark.parametrize(
    ("role", "start", "count"), [(Role("A", several=True), 9, 2), (Role("A"), 2, 2), (Role("A"), 9, 1), (DEAD, 2, 1)]
)
def test_a_second_value_stands_only_in_a_list(role, start, count):
    assert len(standing(weigh([Candidate((0, 1), 6.0), Candidate((start, start + 1), 5.0)], role, PLAIN))) == count


def test_one_number_is_not_both_the_dead_and_the_injured():
    cells = {DEAD: [Candidate((0, 3), 7.0, 0.99, True)], INJURED: [Candidate((2, 3), 5.0, 0.98, True)]}
    settled = settle(cells)
    assert (standing(settled[DEAD]), standing(settled[INJURED]), len(settled[INJURED])) == ([(0, 3)], [], 1)


@pytest.mark.parametrize(("as_dead", "injured"), [(4.0, []), (-2.0, [(9, 10)])])
def test_a_repeated_number_goes_to_the_role_that_is_likelier_at_that_place(as_dead, injured):
    dead = Candidate((0, 1), 7.0, 0.99, True, places=(((0, 1), 7.0), ((9, 10), as_dead)))
    hurt = Candidate((9, 10), 2.0, 0.7, True, places=(((9, 10), 2.0),))
    settled = settle({DEAD: [dead], INJURED: [hurt]})
    assert (standing(settled[DEAD]), standing(settled[INJURED])) == ([(0, 1)], injured)


def test_rows_agree_by_their_values_and_never_against_two_sure_ones(encode):
    text, who, where = encode("Ivo Petra Lyon Ivo"), Role("Who"), Role("Where")

    def row(word, score):
        return {who: [Candidate((word, word + 1), 0, score, True)], where: [Candidate((2, 3), 0, 0.75, True)]}

    assert agreement(row(0, 0.95), row(3, 0.95), text) == 1
    assert agreement(row(0, 0.25), row(1, 0.5), text) == pytest.approx(0.75)
    assert agreement(row(0, 0.95), row(1, 0.95), text) == agreement({}, row(0, 0.95), text) == 0


@pytest.mark.parametrize("seed", range(10))
def test_passages_fit_and_hold_the_opening_and_each_mention(encode, seed):
    rng = random.Random(seed)
    text = encode(
        " ".join(rng.choices(["rebels", "shelled", "the", "town.", "Police", "\n\n"], k=rng.randint(20, 600)))
    )
    passages = Passages(text, size := rng.randint(60, 200))
    mentions = [(word, word + 1) for word in sorted(rng.sample(range(len(text.words)), rng.randint(1, 12)))]
    whole, around = passages.whole(), passages.around(mentions)
    assert all(sum(len(text.pieces[word]) for word in one.words) <= size for one in whole + around)
    assert {word for one in whole for word in one.words} == set(range(len(text.words)))
    assert all(one.words[0] == 0 and all(start in one.words for start, _ in one.marked) for one in around)
    assert [mention for one in around for mention in one.marked] == mentions
