"""A file as people save it reads as the clean one does, or says what is wrong."""

import bz2
import gzip
import lzma
import zipfile

import pandas as pd
import pytest

from helpers import read_predictions
from helpers.report import reading

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """\
city,churned,risk,spend
Zürich,1,0.123,10.5
"Pune, MH",0,0.5,20
None,1,1,3.25
São Paulo,0,0.007,
"""
EXPECTED = pd.DataFrame(
    {
        "city": ["Zürich", "Pune, MH", "None", "São Paulo"],
        "churned": [1, 0, 1, 0],
        "risk": [0.123, 0.5, 1, 0.007],
        "spend": [10.5, 20, 3.25, None],
    }
)
SEMICOLONS = CLEAN.replace(",", ";").replace('"Pune; MH"', "Pune, MH")
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": EXPECTED.to_csv(index=False, decimal=","),
    "percent": EXPECTED.assign(risk=["12.3%", "50 %", "100%", "0.7%"]).to_csv(index=False),
    "exponent": CLEAN.replace("0.007", "7E-3"),
    "title rows": "sep=;\nChurn risk, March\n\n" + SEMICOLONS,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "spaces": CLEAN.replace(",1,", " , 1\u00a0, ").replace("risk", " risk "),
    "headers": CLEAN.replace("churned,risk", "CHURNED,Risk"),
    "words": EXPECTED.assign(churned=["Yes", "no", "YES", "No "]).to_csv(index=False),
    "booleans": EXPECTED.assign(churned=["TRUE", "false", "True", "False"]).to_csv(
        index=False
    ),
    "floats": EXPECTED.astype({"churned": float}).to_csv(index=False),
    "padded labels": EXPECTED.assign(churned=["1.0000", "0.0000"] * 2).to_csv(index=False),
    "NumPy labels": EXPECTED.assign(churned=["1.00e+00", "0.00e+00"] * 2).to_csv(
        index=False
    ),
    "wrapped heading": CLEAN.replace("risk", '"risk\n"').replace("city", '"\r\ncity"'),
    "score twice": EXPECTED.assign(Risk=EXPECTED["risk"]).to_csv(index=False),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip("\n,"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="predictions.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(path, **{"label": "churned", "score": "risk", **options})

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(read, text, encoding):
    pd.testing.assert_frame_equal(read(text.encode(encoding)), EXPECTED, check_exact=True)


def test_windows_text_is_read_and_the_guess_is_announced(read):
    with pytest.warns(UserWarning, match="Windows-1252 was assumed"):
        pd.testing.assert_frame_equal(read(CLEAN.encode("cp1252")), EXPECTED)


def test_a_heading_may_be_wrapped_between_its_words(read):
    table = read('churned,"churn\nrisk"\n1,0.5\n', score="churn risk")
    assert table.to_dict("list") == {"churned": [1], "churn risk": [0.5]}


def test_a_named_encoding_is_obeyed(read):
    data = "city,churned,risk\nМосква,1,0.5\n".encode("cp1251")
    assert read(data, encoding="cp1251")["city"].item() == "Москва"
    assert read(CLEAN.encode("utf-8-sig"), encoding="utf-8").equals(EXPECTED)
    with pytest.raises(ValueError, match="not in utf-8"):
        read(data, encoding="utf-8")


def test_other_labels_stay_text_and_a_value_may_span_lines(read):
    table = read('note,churned,risk\n"two\nlines", left ,-2.5\nx,stayed,−1\n')
    assert table.values.tolist() == [["two\nlines", "left", -2.5], ["x", "stayed", -1]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,0.5\n\n0,\n", "line 5, 'risk' is blank"),
        ("1,0.5\n,0.2\n", "line 4, 'churned' is blank"),
        ("1,0.5\nTotal\n", "line 4, 'risk' is blank"),
        ("left,0.5\n#N/A,0.2\n", "line 4, 'churned' is '#N/A'"),
        ("yes,0.5\nno,0.2\nmaybe,0.3\n", "line 5, 'churned' is 'maybe'"),
        ("1,0.5\n0,high\n1,nan\n", r"line 4, 'risk' is 'high'.*2 of 3 rows"),
        ("1,inf\n", "line 3, 'risk' is 'inf'"),
        ("1,1e999\n", "too large"),
        ("1,50%\n0,20\n", "line 4.*% sign"),
        ('1,"0,5"\n0,0.2\n', "line 4.*others have ','"),
        ('1,"1,234"\n0,870\n', "line 3.*thousands or decimals"),
        ("1,0,75\n", "Line 3 has 3 values, and the header has 2"),
        ('1,0.5\n0,"0.2\n1,0.3\n', "Line 4 opens a quotation"),
        ('"a\nb",0.5\nc,oops\n', "line 5, 'risk' is 'oops'"),
        ("", "no rows under the header on line 2"),
    ],
)
def test_a_bad_value_names_its_line(read, rows, message):
    with pytest.raises(ValueError, match=message):
        read("A title\nchurned,risk\n" + rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Title\nid;churned;proba\n1;0;0,5\n",
            "no column 'risk'.*'id', 'churned', 'proba'",
        ),
        ("churned,risk,Risk\n1,0.5,0.6\n", "Two columns are 'risk'"),
        ("", "empty"),
    ],
)
def test_a_bad_header_is_explained(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_workbook_is_told_how_to_load(tmp_path):
    with zipfile.ZipFile(tmp_path / "scores.csv", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(ValueError, match="read_excel"):
        read_predictions(tmp_path / "scores.csv", label="a", score="b")


@pytest.mark.parametrize(
    ("limit", "most", "message"),
    [
        ("MOST_BYTES", len(CLEAN.encode()), "500 MB"),
        ("MOST_LINES", 4, "5 million lines"),
        ("MOST_VALUES", 20, "50 million values"),
    ],
)
@pytest.mark.parametrize("name", ["plain.csv", "packed.csv.gz"])
def test_a_file_over_a_limit_is_refused(read, monkeypatch, name, limit, most, message):
    content = gzip.compress(CLEAN.encode()) if name.endswith("gz") else CLEAN
    monkeypatch.setattr(reading, limit, most)
    assert read(content, name).equals(EXPECTED)
    monkeypatch.setattr(reading, limit, most - 1)
    with pytest.raises(ValueError, match=f"over the limit of .*{message}"):
        read(content, name)


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_a_packed_file_is_unpacked_and_a_damaged_one_is_named(read, suffix, packer):
    packed = packer.compress(CLEAN.encode())
    assert read(packed, f"scores.csv.{suffix}").equals(EXPECTED)
    for damaged in (packed[:-12], CLEAN):
        with pytest.raises(ValueError, match="damaged or misnamed"):
            read(damaged, f"scores.csv.{suffix}")


@pytest.mark.parametrize(
    ("start", "cure"), [(b"PAR1\x15\x04", "read_parquet"), (b"ARROW1\0", "read_feather")]
)
def test_a_binary_table_is_told_how_to_load(read, start, cure):
    with pytest.raises(ValueError, match=f"pandas.{cure}.*evaluation_report"):
        read(start)


def column_of(values, delimiter=","):
    rows = [(value, str(row % 2), str(row)) for row, value in enumerate(values)]
    return "".join(delimiter.join(r) + "\n" for r in [("it", "churned", "risk"), *rows])


@pytest.mark.parametrize("n_copies", [1, 300])
def test_symbols_are_read_as_they_were_saved(read, n_copies):
    ticks, bands = ["✓", "✗"] * n_copies, ["£10–£20", "£20–£30"] * n_copies
    assert read(column_of(ticks))["it"].tolist() == ticks
    with pytest.warns(UserWarning, match="Windows-1252 was assumed"):
        assert read(column_of(bands).encode("cp1252"))["it"].tolist() == bands


def test_utf_16_without_its_mark_points_to_the_encoding(read):
    data = column_of("ab").encode("utf-16-le")
    with pytest.raises(ValueError, match="pass encoding="):
        read(data)
    assert read(data, encoding="utf-16-le")["it"].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "ids",
    [["007", "7"], ["1.10", "1.1"], ["1e3", "1000"], [str(10**20), str(10**20 + 1), "0.5"]],
)
def test_ids_that_are_equal_as_numbers_stay_apart(read, ids):
    assert read(column_of(ids))["it"].tolist() == ids


def test_other_columns_are_numbers_or_booleans_when_that_loses_nothing(read):
    table = read("a,b,c,churned,risk\n08,TRUE,,1,0.5\n10,false,,0,0.2\n")
    assert table.dtypes.astype(str).tolist()[:3] == ["int64", "bool", "float64"]
    assert table[["a", "b"]].values.tolist() == [[8, True], [10, False]]


@pytest.mark.parametrize(
    "text",
    [
        'city,churned,risk\nPune,1,0.5\n",0,0.2\n",1,0.3\n',
        'churned,risk,city\n1,0.5,Pune\n0,0.2,"\n1,0.3,"\n',
        'churned;risk;city\n1;0,5;Pune\n0;0,2;"\n1;0,1;Agra\n1;0,3;"\n',
        'churned,risk,city,plan\n1,0.5,Pune,a\n0,0.2,","\n',
        'size,churned,risk\nsmall,1,0.5\n"big,0,0.2\n15",1,0.3\n',
    ],
)
def test_ditto_marks_and_stray_quotes_swallow_nothing(read, text):
    with pytest.raises(ValueError, match="Line 3 opens a quotation.*ditto"):
        read(text)


@pytest.mark.parametrize(
    "note",
    ["\nlate", "early\n", "\nWhy?\n", "Sort:\n3, 1, 2", "Main St\nPune, MH, India", ","],
)
def test_a_properly_quoted_note_is_no_ditto_mark(read, note):
    table = read(f'churned,risk,note\n1,0.5,"{note}"\n0,0.2,none\n')
    assert table.values.tolist() == [[1, 0.5, note.strip()], [0, 0.2, "none"]]


@pytest.mark.parametrize("delimiter", [";", "\t"])
@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_a_mark_that_may_be_for_thousands_is_never_guessed(read, delimiter, mark, other):
    values = [f"1{mark}200", f"12{mark}500", "950"]
    text = column_of(values, delimiter)
    with pytest.raises(ValueError, match="line 2.*thousands or decimals.*decimal="):
        read(text, score="it")
    for name in ("risk", "it"):
        assert read(text, score=name, decimal=mark)["it"].tolist() == [1.2, 12.5, 950]
        assert read(text, score=name, decimal=other)["it"].tolist() == [1200, 12500, 950]


def test_another_column_that_is_ambiguous_stays_text_with_a_warning(read):
    values = ["1.200", "12.500", "950"]
    with pytest.warns(UserWarning, match="'it' is left as text.*12.500.*decimal="):
        assert read(column_of(values, ";"))["it"].tolist() == values
    assert read(column_of(values), score="it")["it"].tolist() == [1.2, 12.5, 950]
    settled = column_of(["1.200", "0.950"], ";")
    assert read(settled, score="it")["it"].tolist() == [1.2, 0.95]


@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
def test_rs_row_names_get_a_column_of_their_own(read, delimiter):
    text = '"city" "churned" "risk"\n"1" "New_Delhi" 1 0.5\n"2" "Pune" 0 1e-04\n'
    table = read(text.replace(" ", delimiter).replace("_", " "))
    assert table.values.tolist() == [[1, "New Delhi", 1, 0.5], [2, "Pune", 0, 0.0001]]


def test_with_spaces_a_short_row_is_refused_and_a_title_is_no_header(read):
    with pytest.raises(ValueError, match="Line 3 has 3 values"):
        read("age churned risk spend\n30 1 0.5 7\n1 0 0.2\n")
    assert read("risk of churned clients\n" + CLEAN).equals(EXPECTED)


def test_an_unnamed_last_column_is_not_quietly_taken_for_row_names(read):
    with pytest.raises(ValueError, match="Line 2 has 3 values"):
        read("risk\tchurned\n0.9\t1\t1\n0.1\t0\t0\n")
    with pytest.warns(UserWarning, match="taken for R's row name"):
        assert read("risk\tchurned\n4\t0.9\t1\n9\t0.1\t0\n")["risk"].tolist() == [0.9, 0.1]


def test_long_ids_beside_a_blank_stay_apart_and_a_signed_zero_is_a_number(read):
    ids = ["1234567890123456701", "", "1234567890123456702"]
    assert read(column_of(ids))["it"].dropna().tolist() == ids[::2]
    assert read(column_of(["0.0", "-0.0", "1.5"]))["it"].tolist() == [0, 0, 1.5]


def test_a_named_decimal_mark_holds_on_every_row(read):
    with pytest.raises(ValueError, match="line 2, 'it' is '0.125'.*pick one"):
        read(column_of(["0.125", "1.250"], ";"), score="it", decimal=",")


def test_points_beside_decimal_commas_warn(read):
    with pytest.warns(UserWarning, match="'it' is left as text"):
        read("it;churned;risk\n1.200;0;0,1\n950;1;0,2\n")
