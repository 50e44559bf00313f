"""What the chapters of Honest Scores need and scikit-learn lacks.

Only the names in `__all__` are public. The modules behind them may move.
"""

from helpers.answers import check_answer
from helpers.data.cleaning import clean_customers
from helpers.data.files import example_predictions, load_dataset
from helpers.data.simulate import make_customers, make_scores
from helpers.figures.explorer import explore
from helpers.figures.plots import plot_estimates, plot_splits
from helpers.figures.style import COLORS, reference_line, use_style
from helpers.figures.svg import Plot
from helpers.report.build import evaluation_report
from helpers.report.document import Report
from helpers.report.reading import read_predictions
from helpers.stats.calibration import calibration_summary
from helpers.stats.intervals import compare_predictions, cv_interval, metric_intervals
from helpers.stats.means import compare_means, mean_interval
from helpers.stats.payoff import Payoff
from helpers.stats.thresholds import choose_threshold, profit_curve

__all__ = [
    "COLORS",
    "Payoff",
    "Plot",
    "Report",
    "calibration_summary",
    "check_answer",
    "choose_threshold",
    "clean_customers",
    "compare_means",
    "compare_predictions",
    "cv_interval",
    "evaluation_report",
    "example_predictions",
    "explore",
    "load_dataset",
    "make_customers",
    "make_scores",
    "mean_interval",
    "metric_intervals",
    "plot_estimates",
    "plot_splits",
    "profit_curve",
    "read_predictions",
    "reference_line",
    "use_style",
]
