"""Read a file of predictions, as spreadsheets and people really save one."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.inputs import Array, warn
from helpers.report.columns import NUMBER, as_labels, as_other, as_scores

Record = tuple[int, list[str]]

# Together these keep reading a file, and a report on it, within about 4 GB of memory.
MOST_BYTES, MOST_LINES, MOST_VALUES = 500_000_000, 5_000_000, 50_000_000
TOO_LARGE = "The file is over the limit of {}. Save fewer columns, or a sample of the rows."
STRAY_QUOTE = (
    "Line {} opens a quotation that is never properly closed. Remove the stray quote mark, "
    "or if it is a ditto mark, write the value out."
)
HEADER_WITHIN = 50  # lines
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): ("a workbook or a zip file", "read_excel"),
    (b"PAR1",): ("a Parquet file", "read_parquet"),
    (b"ARROW1",): ("a Feather file", "read_feather"),
}


def read_predictions(
    path: str | os.PathLike[str],
    *,
    label: str,
    score: str,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or TSV file that has a label and a score for each row.

    Commas, semicolons, tabs or spaces may separate the columns. Title rows, empty rows,
    stray spaces, decimal commas, percent signs and R's row names are understood. No other
    row is left out: one that cannot be read is an error that names its line. The limits
    are 500 MB of text, 5 million lines and 50 million values.

    Parameters
    ----------
    path : str or path
        The file. It is unpacked if its name ends in ``.gz``, ``.bz2`` or ``.xz``.
    label, score : str
        The headers of the two columns, in any letter case.
    encoding : str, optional
        Such as ``"cp1251"``. By default, the one that a byte-order mark names, or else
        UTF-8, or else, with a warning, Windows-1252.
    decimal : {".", ","}, optional
        The decimal mark, for a file in which the other one marks thousands.

    Returns
    -------
    DataFrame
        All the columns, with those two under the names given. The score is a float.
        Labels of 0/1, yes/no or true/false become 0 and 1, and others stay text. Another
        column stays text if numbers would merge two of its values, such as 007 and 7.

    Examples
    --------
    >>> from helpers import example_predictions
    >>> rows = read_predictions(example_predictions(), label="subscribed", score="score")
    >>> rows[["subscribed", "score"]].dtypes.astype(str).tolist()
    ['int64', 'float64']
    """
    if _key(label) == _key(score):
        raise ValueError(f"label and score are both {label!r}. Name two different columns.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", _text(Path(path), encoding))
    start, delimiter, header = _find_header(lines, label, score)
    header, cells, line_numbers = _cells(lines, start, delimiter, header, score)
    del lines

    def text(place: int) -> "pd.Series[str]":
        values = cells[line_numbers - 1, place].astype(object)
        values[values == ""] = np.nan  # and only that: a segment may really be called "NA"
        return pd.Series(values, line_numbers, name=header[place])

    places = {name: header.index(name) for name in (label, score)}
    labels, spellings = as_labels(text(places[label]))
    scores, mark = as_scores(text(places[score]), delimiter, decimal)
    columns = {places[label]: labels, places[score]: scores}
    for place, name in enumerate(header):
        if name not in places:
            columns[place] = as_other(text(place), delimiter, decimal, mark)
        elif (cells[:, place] != cells[:, places[name]]).any():
            raise ValueError(f"Two columns are {name!r}, and they differ. Rename one.")
    # pandas names the unnamed columns, and numbers those that share a name.
    names = [*pd.read_csv(io.StringIO(pd.DataFrame(columns=header).to_csv(index=False)))]
    table = pd.DataFrame({names[at]: columns[at] for at in sorted(columns)}, copy=False)
    table.attrs["spellings"] = {label: spellings}  # for a report to quote
    return table.reset_index(drop=True)


def _text(path: Path, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit  # which is slow to load

    with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            data = file.read(MOST_BYTES + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"{path.name} is damaged or misnamed: {error}") from None
    for starts, (kind, reader) in NOT_TEXT.items():
        if data.startswith(starts):
            raise ValueError(
                f"{path.name} is {kind}. Save it as CSV, or load it with pandas.{reader} "
                "and pass its columns to evaluation_report."
            )
    if len(data) > MOST_BYTES or max(data.count(b"\n"), data.count(b"\r")) > MOST_LINES + 1:
        raise ValueError(TOO_LARGE.format("500 MB or 5 million lines"))
    if encoding is not None:
        try:
            return str(data.decode(encoding).removeprefix("\ufeff"))
        except UnicodeError as error:
            raise ValueError(f"{path.name} is not in {encoding}: {error}.") from None
    found = UnicodeDammit(data or b"\n", user_encodings=["utf-8", "Windows-1252"])
    if "Utf" not in (assumed := str(found.original_encoding).title()):
        warn(f"{assumed} was assumed for {path.name}. If text looks odd, pass encoding=.")
    return found.unicode_markup or ""


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()


def _find_header(lines: list[str], label: str, score: str) -> tuple[int, str, list[str]]:
    """Of the first row that names both columns: its last line, delimiter and names."""
    wanted = {_key(label): label, _key(score): score}
    widest: list[str] = []
    starts = range(min(len(lines), HEADER_WITHIN))
    # Spaces come last, or a title that mentions both columns would pass for the header.
    for start, delimiter in [*product(starts, ",;\t"), *product(starts, " ")]:
        end, cells = next(_records(lines[: start + HEADER_WITHIN], start, delimiter))
        names = [wanted.get(_key(n), " ".join(n.splitlines())) for n in cells]
        while names and not names[-1]:
            names.pop()
        if label in names and score in names:
            return end, delimiter, names
        if delimiter != " " or len(widest) < 2:
            widest = max(widest, names, key=len)
    if not widest:
        raise ValueError("The file is empty, or begins with nothing but empty lines.")
    absent = " or ".join(repr(name) for name in (label, score) if name not in widest)
    raise ValueError(
        f"There is no column {absent}. The columns found are {str(widest)[1:-1][:2000]}. "
        "Pass two of them as label= and score= or, if they look garbled, pass encoding=."
    )


def _records(lines: list[str], start: int, delimiter: str) -> Iterator[Record]:
    """The number of each record's last line, and its stripped cells."""
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    end = start
    try:
        for row in rows:
            end = start + rows.line_num
            yield end, [cell.strip() for cell in row]
    except csv.Error:
        raise ValueError(STRAY_QUOTE.format(end + 1)) from None


def _cells(
    lines: list[str], start: int, delimiter: str, header: list[str], score: str
) -> tuple[list[str], Array, Array]:
    """The header, a row of text for each line, and the lines that are not empty."""
    width, at = len(header), header.index(score)
    if len(lines) * width > MOST_VALUES:
        raise ValueError(TOO_LARGE.format("50 million values"))
    # One column to spare, which R's row names would fill.
    cells = np.empty((len(lines), width + 1), np.dtypes.StringDType())
    lengths, first = np.zeros(len(lines), int), start
    for end, row in _records(lines, start, delimiter):
        is_odd = end > first + 1 or len(row) < width
        if is_odd and _has_stray_quote(lines[first:end], delimiter, width, at):
            raise ValueError(STRAY_QUOTE.format(first + 1))
        while row and not row[-1]:
            row.pop()
        cells[first, : len(row)], lengths[first], first = row[: width + 1], len(row), end
    (rows,) = lengths.nonzero()
    if len(rows) == 0:
        raise ValueError(f"There are no rows under the header on line {start}.")
    if (lengths[rows] > width).all() and len(set(names := cells[rows, 0])) == len(rows):
        # R quotes its row names unless told not to, and then they are only a guess.
        is_quoted = lines[rows[0]].startswith('"')
        if is_quoted or (delimiter != "," and all(map(str.isdigit, names))):
            header = ["", *header]
        if len(header) > width and not is_quoted:
            warn("Every row has a spare value, so the first was taken for R's row name.")
    faulty = (lengths > len(header)) | ((lengths < len(header)) & (delimiter == " "))
    if len(wrong := rows[faulty[rows]]):
        raise ValueError(
            f"Line {wrong[0] + 1} has {lengths[wrong[0]]} values, and the header has "
            f"{width} names. Put quotes round any value that contains {delimiter!r}."
        )
    return header, cells, rows + 1


def _has_stray_quote(lines: list[str], delimiter: str, width: int, score_at: int) -> bool:
    """Whether a quote has swallowed values or rows, as a pair of ditto marks does."""
    try:
        if lines[1:]:
            next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # It has if the first and last lines are whole rows, with a lone quote or a score each.
    ends = [lines[at].strip("\r\n").split(delimiter) for at in (0, -1)]
    if min(map(len, ends)) < width:
        return False
    scored = len(lines) > 1 and all(re.fullmatch(NUMBER, end[score_at]) for end in ends)
    return scored or all('"' in map(str.strip, end) for end in ends)
