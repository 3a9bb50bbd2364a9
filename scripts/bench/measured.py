"""What the benchmarks share: running grayset, reading its result files and printing tables."""
import csv
import pathlib
import subprocess
import tempfile

PROGRAM = pathlib.Path(__file__).resolve().parents[2] / "build" / "grayset"

Row = dict[str, str]


def read_results(folder: pathlib.Path) -> dict[str, list[Row]]:
    """The rows of each result file, by its name without .csv."""
    return {path.stem: list(csv.DictReader(path.read_text().splitlines()))
            for path in folder.glob("*.csv")}


def run(*arguments: str) -> dict[str, list[Row]]:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([str(PROGRAM), "run", *arguments, "--out", scratch], check=True,
                       stdout=subprocess.DEVNULL)
        return read_results(pathlib.Path(scratch))


def markdown_table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])
