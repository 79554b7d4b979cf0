import pickle

from domain.steps import Blank, joined, parameter, step, steps_in, words
from ledger.formats.command_line import as_typed

REVERSE = step("reverse", entry="fill/F-1", reason=Blank("REASON"), approved_by=None)


def test_each_front_end_words_a_step_in_its_own_way():
    text = words("First: ", REVERSE)
    assert text == "First: reverse(entry='fill/F-1', reason=REASON)"
    assert as_typed(text) == "First: pitledger reverse --entry fill/F-1 --reason REASON"
    assert steps_in(as_typed(text)) == [REVERSE]


def test_a_parameter_is_an_option_on_the_command_line():
    text = "Give " + joined(" or ", [parameter("first"), parameter("date_order", "dmy")]) + "."
    assert text == "Give first or date_order='dmy'."
    assert as_typed(text) == "Give --from or --date-order dmy."


def test_an_id_that_starts_with_a_dash_is_not_taken_for_an_option():
    merge = words(step("merge-players", "-07", "-7", is_new=True))
    assert as_typed(merge) == "pitledger merge-players --new -- -07 -7"


def test_steps_come_back_from_a_worker_process():
    assert steps_in(pickle.loads(pickle.dumps(words("First: ", REVERSE)))) == [REVERSE]
