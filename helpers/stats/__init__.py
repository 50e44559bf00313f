"""The statistics. To read them, start with `intervals` and follow its calls.

intervals     error bars for a score, a difference and cross-validation
means         the same, for one score for each item
given         what the reader passed, and the ways to read it
sampling      weights and groups, and the standard error of a mean under them
method        which interval a metric gets
metrics       each metric: its value, its baseline and its formula
functions     a metric by its name, or from a reader's function
rows          the forms in which metrics read the rows
formulas      Wilson's interval, the t interval and the rest
resampling    the bootstrap
ranking       AUC and AP
payoff        what each kind of row is worth
thresholds    the profit at every threshold, and the best one
calibration   a Brier score split into its parts, and the slope and level
"""
