"""What pauses.py and overhead.py share: running grayset and reading its result files."""
import csv
import pathlib
import subprocess
import tempfile

PROGRAM = pathlib.Path(__file__).resolve().parents[2] / "build" / "grayset"

Row = dict[str, str]


def run(*arguments: str) -> dict[str, list[Row]]:
    """The rows of each result file, by its name without .csv."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([str(PROGRAM), "run", *arguments, "--out", scratch], check=True,
                       stdout=subprocess.DEVNULL)
        return {path.stem: list(csv.DictReader(path.read_text().splitlines()))
                for path in pathlib.Path(scratch).glob("*.csv")}
