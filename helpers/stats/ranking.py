"""AUC and AP: what each row does to them, and their values on many resamples at once.

DeLong's method sees an AUC as an average over rows, so that it has a standard error.
A row's *placement* is the share of its pairs with the other class that the model puts in
the right order, a tie counting half. The AUC is the mean placement of either class.
"""

import numpy as np

from helpers.inputs import Array

CELLS_PER_RUNG = 4


def slots(positive: Array, score: Array) -> Array:
    """All that AUC and AP need to know of each row's score, as a small whole number.

    The positives' distinct scores make a ladder. A row's slot is odd if it is on a rung,
    and even if it is between two.
    """
    positives, negatives = np.flatnonzero(positive), np.flatnonzero(~positive)
    ladder, rung = np.unique(score[positives], return_inverse=True)
    below = _count_below(ladder, others := score[negatives])
    slot = np.empty(len(score), dtype=np.int64)
    slot[positives] = 2 * rung + 1
    slot[negatives] = 2 * below + (ladder.take(below, mode="clip") == others)
    return slot


def placements(positive: Array, slot: Array, weight: Array) -> Array:
    cell, sizes = _by_slot(positive, slot, weight)
    beats = (sizes.cumsum(axis=1) - sizes / 2) / sizes.sum(axis=1, keepdims=True)
    return np.append(1 - beats[1], beats[0])[cell]


def precisions(
    positive: Array, slot: Array, weight: Array, unseen: float = 0
) -> tuple[Array, Array]:
    """The precision of flagging down to each row, and what the row adds to those below it.

    A negative of weight `unseen` is imagined above them all.
    """
    _, sizes = _by_slot(positive, slot, weight)
    false_alarms, hits = sizes[:, ::-1].cumsum(axis=1)[:, ::-1]
    precision, counted = np.array([hits, sizes[1]]) / (hits + false_alarms + unseen)
    added = positive * counted.cumsum()[slot] - (counted * precision).cumsum()[slot]
    return precision[slot], added


def _by_slot(positive: Array, slot: Array, weight: Array) -> tuple[Array, Array]:
    """Each row's cell in a table of classes by slots, and the weight in that table."""
    cell = slot + (n_slots := slot.max() + 1) * positive
    return cell, np.bincount(cell, weight, 2 * n_slots).reshape(2, n_slots)


class Ranking:
    """One model's rows, sorted once, so that AUC and AP need only running totals."""

    def __init__(self, positive: Array, score: Array) -> None:
        by_score = score.argsort(kind="stable")
        negatives, positives = by_score[~positive[by_score]], by_score[positive[by_score]]
        # The negatives from the lowest score up, and then the positives likewise.
        self.order = np.concatenate([negatives, positives])
        # One model's rows arrive in that order, and then no weights need moving.
        self.in_order = bool((np.diff(self.order) == 1).all())
        self.n_negatives = len(negatives)
        # For each positive, how many rows of each class it outscores.
        negative_scores, positive_scores = score[negatives], score[positives]
        self.negatives_below = negative_scores.searchsorted(positive_scores, "left")
        self.negatives_not_above = negative_scores.searchsorted(positive_scores, "right")
        self.positives_below = positive_scores.searchsorted(positive_scores, "left")

    def auc_and_ap(self, weights: Array) -> tuple[Array, Array]:
        """Both metrics for each row of weights. NaN where a class has no weight."""
        if not self.in_order:
            weights = weights.take(self.order, axis=1)
        # total[:, k] is the weight of the first k rows in that order.
        total = np.zeros((len(weights), len(self.order) + 1), dtype=weights.dtype)
        weights.cumsum(axis=1, out=total[:, 1:])
        split = self.n_negatives
        copies, all_negatives = weights[:, split:], total[:, split, np.newaxis]

        # AUC: each positive wins against the negatives below it, and half wins a tie.
        below = total.take(self.negatives_below, axis=1)
        double_wins = below + total.take(self.negatives_not_above, axis=1)
        # AP: the precision of flagging down to each positive, its ties included.
        hits = total[:, -1:] - total.take(split + self.positives_below, axis=1)
        precision = hits / np.maximum(hits + (all_negatives - below), 1e-300)

        n_positives = total[:, -1] - total[:, split]
        auc = np.vecdot(copies, double_wins) / (2 * n_positives * total[:, split])
        return auc, np.vecdot(copies, precision) / n_positives


def _count_below(ladder: Array, values: Array) -> Array:
    """ladder.searchsorted(values), several times faster on a million rows.

    With the plain search, paired DeLong misses its target in docs/performance.md.
    We lay a fine grid over the ladder and look up the rungs below each value's cell. Most
    cells hold one rung or none, so one comparison finishes the count. The rest we search.
    """
    lowest, highest = float(ladder[0]), float(ladder[-1])
    if not 1e-200 < highest - lowest < np.inf:
        return np.asarray(ladder.searchsorted(values))
    scale = CELLS_PER_RUNG * len(ladder) / (highest - lowest)

    def cell(scores: Array) -> Array:
        return np.asarray((scores.clip(lowest, highest) - lowest) * scale, dtype=np.intp)

    rungs = np.bincount(cell(ladder))
    counts: Array = np.where(rungs > 1, -1, rungs.cumsum() - rungs).take(cell(values))
    crowded = np.flatnonzero(counts < 0)
    counts += ladder.take(counts) < values
    counts[crowded] = ladder.searchsorted(values[crowded])
    return counts
