import pytest

from helpers import evaluation_report
from helpers.report import wording
from helpers.report.document import Picture


@pytest.fixture
def report(monkeypatch):
    """evaluation_report without its figure, which takes most of the time."""
    monkeypatch.setattr(wording, "picture", lambda evidence: Picture(b"", "curves"))
    return lambda *rows, **options: evaluation_report(*rows, n_resamples=200, **options)
