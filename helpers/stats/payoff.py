"""What each cell of the confusion matrix is worth."""

import math
from dataclasses import asdict, dataclass
from numbers import Real

from helpers.inputs import SlipWarning, warn

SIGNS = "Payoffs are gains: write a cost as a negative number."


@dataclass(frozen=True, kw_only=True)
class Payoff:
    """The gain from one row in each cell of the confusion matrix. Costs are negative.

    Using a payoff that pays you for a mistake gives a warning, since that is nearly always
    a cost typed as a positive number.

    Parameters
    ----------
    tp, fp : float
        The gain from flagging a positive, and from flagging a negative.
    fn, tn : float
        The gain from leaving a positive alone, and from leaving a negative alone.

    Examples
    --------
    An offer costs 500, and keeps three in ten churners, who are worth 4,000 each.

    >>> offer = Payoff(tp=0.3 * 4000 - 500, fp=-500)
    >>> round(offer.break_even, 3)
    0.417
    """

    tp: float = 0
    fp: float = 0
    fn: float = 0
    tn: float = 0

    def __post_init__(self) -> None:
        for name, gain in asdict(self).items():
            if not isinstance(gain, Real) or not math.isfinite(gain):
                raise ValueError(f"{name} must be one finite number, not {gain!r}.")

    @property
    def break_even(self) -> float:
        """The probability at which flagging a row earns as much as leaving it alone.

        It is not clipped: above 1 means never flag, and below 0 means always.
        """
        benefit, harm = stakes(check_payoff(self))
        if benefit + harm <= 0:
            raise ValueError(
                f"{self} has no break-even, because flagging gains no more on a positive "
                f"than on a negative. {SIGNS}"
            )
        return harm / (benefit + harm)


def check_payoff(payoff: object) -> Payoff:
    if not isinstance(payoff, Payoff):
        raise ValueError(f"Profit needs payoff=Payoff(tp=..., fp=...), not {payoff!r}.")
    # Where every cell is an income, mistakes earn something too, but less than the rest.
    if payoff.fp > max(payoff.tn, 0) or payoff.fn > max(min(payoff.tp, payoff.tn), 0):
        warn(SlipWarning("cost_as_gain", f"{payoff} pays you for a mistake.", SIGNS))
    return payoff


def stakes(payoff: Payoff) -> tuple[float, float]:
    """What flagging gains on a positive, and what it loses on a negative."""
    return float(payoff.tp - payoff.fn), float(payoff.tn - payoff.fp)
