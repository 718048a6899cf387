"""Writes tables with pandas, pyarrow and openpyxl, adds columns with distcut, and reopens the results."""

import datetime
import decimal
import subprocess
import sys
from functools import partial
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

DIRECTORY = Path(sys.argv[1])
FIXTURES = Path(__file__).parents[2] / "test/fixtures/tables"
# The cells that label.ts adds, which repeat every four rows.
ADDED_CELLS = {
    "cluster": [-2, None, 0, 1],
    "score": [None, None, 0.25, 1.25],
    "class": [None, None, "constructor", '<1,000 & "é"'],
}
READERS = {
    "csv": pd.read_csv,
    "tsv": partial(pd.read_csv, sep="\t"),
    "csv.gz": pd.read_csv,
    "json": pd.read_json,
    "jsonl": partial(pd.read_json, lines=True),
    "parquet": pd.read_parquet,
    "feather": pd.read_feather,
    "xlsx": pd.read_excel,
}

plain = pd.DataFrame(
    {
        "x": [1.5, 20.25, 3.75, 47.5, 5.125, 61.5],
        "count": [7, 3, 9, 4, 8, 2],
        "text": ["__proto__", "constructor", 'a, "b"\nc', "é😀", "toString", "<b>&"],
    }
)
typed = plain.assign(
    category=pd.Categorical(list("abcabc"), ordered=True),
    nullable=pd.array([1, None, 3, 4, 5, 6], dtype="Int64"),
    time=pd.date_range("2024-03-30", periods=6, tz="Europe/Berlin"),
    duration=pd.to_timedelta(range(6), unit="h"),
    day=[datetime.date(2024, 2, 29)] * 6,
    money=[decimal.Decimal("1234567890123456789.01")] * 6,
    vector=[[1.5, 2.5]] * 6,
)
# Each case is an input path, the name of the output, and a function that checks the output.
cases = []


def check_frame(output, expected, **options):
    """Asserts that `output` has the added columns, and otherwise equals `expected`."""
    for name, cycle in ADDED_CELLS.items():
        cells = [None if pd.isna(cell) else cell for cell in output[name]]
        assert cells == [cycle[row % 4] for row in range(len(expected))], f"{name} is {cells}"
    # Integer column names become strings beside the added ones.
    existing = output.iloc[:, : -len(ADDED_CELLS)].rename(columns=str)
    pd.testing.assert_frame_equal(existing, expected.rename(columns=str), check_column_type=False, **options)


def add_write_back(name, write, read):
    """Adds a case in which a file is written back in its own format."""
    input_path = DIRECTORY / name
    write(input_path)
    cases.append((input_path, f"out-{name}", lambda path: check_frame(read(path), read(input_path))))


def add_arrow_case(name, read):
    """Adds a case in which pyarrow must find the same types and values."""

    def check_table(path):
        output, expected = read(path), read(FIXTURES / name)
        output.validate(full=True)
        assert output.select(expected.column_names).equals(expected), output.schema
        assert output.schema.metadata[b"owner"] == expected.schema.metadata[b"owner"]
        assert output["cluster"].to_pylist() == ADDED_CELLS["cluster"]

    cases.append((FIXTURES / name, f"out-{name}", check_table))


def check_conversion(read, path):
    check_frame(read(path), plain, check_dtype=False)


def check_visible_labels(path):
    sheet = openpyxl.load_workbook(path).active
    assert [cell.value for cell in sheet[1][2:5]] == list(ADDED_CELLS)
    assert not any(column.hidden and column.min <= 5 for column in sheet.column_dimensions.values())
    assert sheet.auto_filter.ref in (None, "A1:E31")


def check_excel_table(path):
    sheet = openpyxl.load_workbook(path).worksheets[1]
    [table] = sheet.tables.values()
    assert table.ref == "B3:I7" and table.column_names[-3:] == list(ADDED_CELLS)
    assert sheet["E4"].value.startswith("=") or sheet["F4"].value.startswith("=")


add_write_back("plain.csv", partial(plain.to_csv, index=False), pd.read_csv)
add_write_back("plain.jsonl", partial(plain.to_json, orient="records", lines=True), READERS["jsonl"])
for orient in ["records", "columns", "index", "split", "table"]:
    add_write_back(f"{orient}.json", partial(plain.to_json, orient=orient), partial(pd.read_json, orient=orient))
add_write_back("plain.xlsx", partial(plain.to_excel, index=False), pd.read_excel)
add_write_back("typed.parquet", typed.to_parquet, pd.read_parquet)
add_write_back("indexed.parquet", typed.set_index("text").to_parquet, pd.read_parquet)
for compression in ["lz4", "zstd", "uncompressed"]:
    add_write_back(f"{compression}.feather", partial(typed.to_feather, compression=compression), pd.read_feather)
for name in ["pandas_pivot.parquet", "pandas_integer_names.parquet", "pandas_multicolumn.parquet"]:
    add_write_back(name, lambda path: path.write_bytes((FIXTURES / path.name).read_bytes()), pd.read_parquet)
add_arrow_case("types.parquet", pq.read_table)
add_arrow_case("vectors.parquet", pq.read_table)
add_arrow_case("types.feather", lambda path: pa.ipc.open_file(path).read_all())
for extension, read in READERS.items():
    cases.append((DIRECTORY / "plain.csv", f"converted.{extension}", partial(check_conversion, read)))
cases += [(FIXTURES / name, f"out-{name}", check_visible_labels) for name in ["hiddencols.xlsx", "sidenote.xlsx"]]
cases.append((FIXTURES / "shop.xlsx", "out-shop.xlsx", check_excel_table))

paths = [path for input_path, output_name, _ in cases for path in (input_path, DIRECTORY / output_name)]
subprocess.run(["node", Path(__file__).with_name("label.ts"), *paths], check=True)
failure_count = 0
for _, output_name, check_output in cases:
    try:
        check_output(DIRECTORY / output_name)
    except Exception as error:
        failure_count += 1
        print(f"{output_name}: {type(error).__name__}: {error}")
print(f"{len(cases) - failure_count} of {len(cases)} outputs reopened correctly.")
sys.exit(failure_count > 0)
