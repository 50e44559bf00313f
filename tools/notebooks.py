"""Find, read and run the book's notebooks."""

import copy
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat
import yaml
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = sorted((ROOT / "chapters").glob("*.ipynb"))
QUICK_START = ROOT / "chapters" / "00_quick_start.ipynb"
# The chapters that have a core, a recipe and a deeper layer.
TWO_LAYERS = [path for path in CHAPTERS if path != QUICK_START]
PAGES = sorted(
    path for path in ROOT.glob("chapters/**/*.md") if ".ipynb_checkpoints" not in path.parts
)
SEED_LINE = "SEED = 0"
CELL_SECONDS = 600
FOLDED = re.compile(r"<details.*?</details>", re.DOTALL)
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


class RunFailed(Exception):
    """A cell raised an error or wrote to stderr."""


def chosen(arguments: Sequence[str]) -> list[Path]:
    """The notebooks named on a command line, or else every chapter."""
    paths = [Path(argument) for argument in arguments]
    for path in paths:
        if path.suffix != ".ipynb" or not path.is_file():
            sys.exit(f"{path} is not a notebook. Try one like chapters/{CHAPTERS[0].name}.")
    return paths or CHAPTERS


def contents(root: Path) -> dict[str, list[str]]:
    """The pages of each part, as _toc.yml names them. The front page's has no name."""
    toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    return {"": [toc["root"]]} | {
        part["caption"]: [entry["file"] for entry in part["chapters"]]
        for part in toc["parts"]
    }


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def listed_title(path: Path) -> str:
    """As the contents give it: numbered, but for the quick start."""
    title = str(read(path).cells[0].source).splitlines()[0].removeprefix("# ")
    return title if path == QUICK_START else f"{int(path.name[:2])}. {title}"


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def is_folded(cell: NotebookNode) -> bool:
    return "hide-input" in tags(cell)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def lesson_cells(cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """The code cells but for the claims, whose margins are not results."""
    return [c for c in cells if c.cell_type == "code" and "claims" not in tags(c)]


def headings(cell: NotebookNode) -> list[str]:
    """The names of the sections that open in a cell."""
    if cell.cell_type != "markdown":
        return []
    return re.findall(r"^## (.*)", cell.source, re.M)


def alt_text(cell: NotebookNode) -> str:
    return str(cell.metadata.get("mystnb", {}).get("image", {}).get("alt", ""))


def solution(cell: NotebookNode) -> str:
    """The Python folded into a Markdown cell, or nothing."""
    if cell.cell_type != "markdown":
        return ""
    return "\n".join(PYTHON_BLOCK.findall("\n".join(FOLDED.findall(cell.source))))


def printed(cell: NotebookNode) -> str:
    """The text of a cell's outputs. A figure's placeholder is not something it printed."""
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})
    )


def with_seed(notebook: NotebookNode, seed: int) -> NotebookNode:
    """A copy of a chapter with another value of SEED."""
    reseeded = copy.deepcopy(notebook)
    setters = [
        cell
        for cell in code_cells(reseeded)
        if "parameters" in tags(cell) and SEED_LINE in cell.source.splitlines()
    ]
    if len(setters) != 1:
        raise RunFailed(f"Exactly one cell tagged 'parameters' must say {SEED_LINE}.")
    setters[0].source = setters[0].source.replace(SEED_LINE, f"SEED = {seed}")
    return reseeded


def plain_traceback(trace: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", trace.rsplit("-" * 75, 1)[-1]).strip()


def execute(notebook: NotebookNode, *, record_timing: bool = False) -> NotebookNode:
    """Run a copy in a fresh kernel and an empty folder, as a download would be run."""
    executed = copy.deepcopy(notebook)
    client = NotebookClient(
        executed,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=record_timing,
        coalesce_streams=True,
        force_raise_errors=True,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            client.execute(cwd=folder)
        except CellExecutionError as error:
            raise RunFailed(plain_traceback(error.traceback)) from None
    for cell in code_cells(executed):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise RunFailed(
                    f"In [{cell.execution_count}] wrote to stderr: {output.text}"
                )
    return executed
