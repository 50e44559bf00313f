"""How the suite is divided up and shared between two workers.

`python tasks.py test` selects from it by the marks that pyproject.toml lists.
"""

import gc

import pytest
from nbval.plugin import IPyNbFile

from tools.checks import claims
from tools.checks.exercises import run_solutions
from tools.checks.kernel import run
from tools.checks.prose import unsupported_numbers
from tools.notebooks import CHAPTERS, RunFailed

OTHER_SEED = 1  # always the same, so that luck never fails a change
# The stored run has just drawn every figure, and had every argument's type checked.
NOT_AGAIN = """import sklearn
sklearn.set_config(skip_parameter_validation=True)
get_ipython().display_formatter.formatters["image/png"].enabled = False"""
# Started first, so that the end of the run is small pieces which share out evenly.
LONGEST_GROUPS = ["site", "tests/coursework/test_grading.py"]


def of_chapter(value, name, id=None):
    return pytest.param(
        value, id=f"{name}-{id}" if id else name, marks=pytest.mark.chapter(name=name)
    )


each_chapter = pytest.mark.parametrize(
    "path", [of_chapter(path, path.stem) for path in CHAPTERS]
)


class InTheKernel(pytest.Item):
    """Runs after a notebook's cells, in the kernel that nbval has just filled."""

    def repr_failure(self, excinfo, style=None):
        if isinstance(excinfo.value, RunFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}: {self.name}"


class Solutions(InTheKernel):
    def runtest(self):
        notebook = self.parent.nb
        solved = run_solutions(notebook, self.parent.kernel.kc)
        if faults := list(unsupported_numbers(notebook, solved)):
            raise RunFailed("\n".join(faults))


class Claims(InTheKernel):
    """Comes last, because it empties the kernel."""

    def runtest(self):
        run(NOT_AGAIN, self.parent.kernel.kc)
        if fault := claims.failure(self.path, OTHER_SEED, self.parent.kernel.kc):
            raise RunFailed(fault)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        report.result.append(Solutions.from_parent(collector, name="solutions"))
        report.result.append(Claims.from_parent(collector, name="claims"))
        collector.add_marker(pytest.mark.slow)
        collector.add_marker(pytest.mark.chapter(name=collector.path.stem))
    return report


def _group(item):
    """Tests that share a kernel, a browser or a fixture go to one worker, in order."""
    if {"site", "browser"} & set(getattr(item, "fixturenames", ())):
        return "site"
    return item.nodeid.partition("::")[0]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))
        if _group(item) == "site":
            item.add_marker(pytest.mark.slow)
    slow = {_group(item) for item in items if item.get_closest_marker("slow")}

    def place(item):
        group = _group(item)
        return [group != longest for longest in LONGEST_GROUPS], group not in slow

    items.sort(key=place)


def pytest_collection_finish():
    """What is imported by now lives to the end, so the collector need not walk it again."""
    gc.freeze()
    gc.set_threshold(50_000)
