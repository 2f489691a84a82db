"""Formats that fitbook knows and does not read, with the way out of each."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from fitbook.errors import InputError

_BY_PANDAS = 'In Python: pandas.{}.to_parquet("data.parquet")'
_EXPORT = "Export the table as CSV from the program that made it."
FORMATS = {
    (".rda", ".rdata"): (
        "R's own data file",
        'In R: write.csv(get(load(FILE)[1]), "data.csv", row.names = FALSE)',
    ),
    (".rds",): (
        "R's own data file",
        'In R: write.csv(readRDS(FILE), "data.csv", row.names = FALSE)',
    ),
    (".json",): ("JSON", _BY_PANDAS.format("read_json(FILE)")),
    (".jsonl", ".ndjson"): ("JSON Lines", _BY_PANDAS.format("read_json(FILE, lines=True)")),
    (".pkl", ".pickle"): ("a pickle, which could run code", _BY_PANDAS.format("read_pickle(FILE)")),
    (".h5", ".hdf", ".hdf5"): ("HDF5", _BY_PANDAS.format("read_hdf(FILE)")),
    (".orc",): ("ORC", _BY_PANDAS.format("read_orc(FILE)")),
    (".xml",): ("XML", _BY_PANDAS.format("read_xml(FILE)")),
    (".npy", ".npz"): (
        "a NumPy array",
        "Give it column names in a DataFrame, and save that as CSV.",
    ),
    (".mat",): ("a MATLAB file", 'In MATLAB: writetable(TABLE, "data.csv")'),
    (".db", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".accdb"): ("a database", _EXPORT),
    (".numbers", ".jmp", ".mtw", ".mpx", ".omv", ".jasp", ".avro", ".dbf"): (
        "another program's own file",
        _EXPORT,
    ),
    (".pdf", ".doc", ".docx", ".html", ".htm"): (
        "a document",
        "Copy its table into a spreadsheet.",
    ),
    (".zip", ".7z", ".rar", ".tar", ".tgz", ".bz2", ".xz", ".zst"): (
        "an archive",
        "Unpack it first.",
    ),
}
# How a file of each kind starts, for one whose name does not say.
SIGNATURES = {
    b"PK\x03\x04": ("a workbook or a zip archive", "Rename it to end in .xlsx, or unpack it."),
    b"\xd0\xcf\x11\xe0": ("an old Excel workbook", "Rename it to end in .xls"),
    b"PAR1": ("Parquet", "Rename it to end in .parquet"),
    b"\x1f\x8b": ("packed with gzip", "Rename it to end in .gz"),
    b"<!DOCTYPE html": ("a web page", "Download the raw file, and not the page that shows it."),
    b"version https://git-lfs": ("only a pointer to a file", "Fetch the file with git lfs pull"),
}


@contextlib.contextmanager
def naming_format(path: Path) -> Iterator[None]:
    """A file that fails as text is told what it is, if that is known. Text may have any name."""
    try:
        yield
    except InputError:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        with path.open("rb") as file:
            start = b"" if path.suffix.lower() == ".gz" else file.read(64).lstrip()
        known = [each for suffixes, each in FORMATS.items() if suffix in suffixes]
        known += [each for signature, each in SIGNATURES.items() if start.startswith(signature)]
        if known:
            raise InputError(
                f"{path.name}: is {known[0][0]}, and not delimited text. {known[0][1]}"
            ) from None
        raise
