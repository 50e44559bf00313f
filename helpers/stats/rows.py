"""The forms in which a metric may read the labels and one model's predictions."""

from helpers.inputs import Array, as_numbers, as_probabilities
from helpers.stats.given import Given
from helpers.stats.ranking import slots

Rows = tuple[Array, Array]


def ranks(given: Given, name: str) -> Rows:
    return given.positive, slots(given.positive, given.ranks(name).astype(float))


def probabilities(given: Given, name: str) -> Rows:
    return given.positive, as_probabilities(given.scores(name), name)


def flags(given: Given, name: str) -> Rows:
    return given.positive, given.flags(name)


def classes(given: Given, name: str) -> Rows:
    """Hard labels of any number of classes, none of which need be the positive one."""
    one_class = (given.y_true == given.y_true[0]).all()  # which flags refuses
    if given.has_positive or given.threshold is not None or one_class:
        return flags(given, name)
    y, guess = given.classes(name)
    return (y == 1, guess == 1) if max(y.max(), guess.max()) == 1 else (y, guess)


def numbers(given: Given, name: str) -> Rows:
    return as_numbers(given.y_true, "y_true"), as_numbers(given.columns[name], name)


def raw(given: Given, name: str) -> Rows:
    """For a reader's function. It never sees pos_label, so labels reach it as 0 and 1."""
    if given.pos_label is None:
        return given.y_true, given.columns[name]
    values, y = given.columns[name], 1 * given.positive
    return y, 1 * (values == given.pos_label) if given.are_labels(name) else values
