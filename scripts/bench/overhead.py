#!/usr/bin/env python3
"""What barriers cost: their instructions, the method's own bias, and the table of all of them."""
import argparse
import re
import subprocess

from measured import PROGRAM, Row, markdown_table, run

FAST_PATHS = ["satb_store", "yuasa_store", "dijkstra_store", "steele_store", "card_store",
              "hybrid_store", "load_load", "load_store"]
BRANCH = re.compile(r"j(?!mp)|b\.|[ct]bn?z")
CALL = re.compile(r"call|blr?\s")
PHASES = ("idle", "marking")


def idle_path(function: str) -> list[str]:
    """The instructions up to the first return, or up to a branch that goes straight to it."""
    listing = subprocess.check_output(
        ["objdump", "--no-show-raw-insn", f"--disassemble={function}", str(PROGRAM)], text=True)
    lines: list[tuple[str, str]] = re.findall(r"^\s+([0-9a-f]+):\s+(.*)$", listing, re.MULTILINE)
    end = next(address for address, instruction in lines if instruction.startswith("ret"))
    path = []
    for address, instruction in lines:
        if address == end:
            break
        path.append(instruction)
        if BRANCH.match(instruction) and f" {end} <" in instruction:
            break
    return path


def instructions(_: argparse.Namespace) -> None:
    """The out-of-line copy of the code that each barrier inlines."""
    for function in FAST_PATHS:
        path = idle_path(function)
        branches, calls = (sum(bool(kind.match(line)) for line in path) for kind in (BRANCH, CALL))
        print(f"{function}: conditional branches {branches}, calls {calls}", *path, sep="\n    ")


def bias(options: argparse.Namespace) -> None:
    """How often `none` against itself has an interval that covers zero."""
    summaries = [run("tree:objects=200k,layout=shuffled", "--mode", "incremental", "--barrier",
                     "none", "--mutator", "rewire", "--cycles", "1", *options.rest)["summary"][0]
                 for _ in range(options.runs)]
    for phase in PHASES:
        name = f"overhead_{phase}"
        covering = sum(float(row[f"{name}_low"]) <= 0 <= float(row[f"{name}_high"])
                       for row in summaries)
        mean = sum(float(row[name]) for row in summaries) / options.runs
        print(f"{phase}: {covering} of {options.runs} intervals cover zero; mean {mean:+.2f}%")


def cell(row: Row, name: str, form: str, scale: float = 1) -> str:
    """A figure, with its interval if it has one."""
    value, *ends = (format(float(row[key]) * scale, form) if row.get(key) else ""
                    for key in (name, f"{name}_low", f"{name}_high"))
    return f"{value} ({ends[0]} to {ends[1]})" if all(ends) else value


def table(options: argparse.Namespace) -> None:
    """workloads/barriers.ini as a Markdown table."""
    columns = [("Idle, %", "overhead_idle", "+.1f", 1),
               ("Marking, %", "overhead_marking", "+.1f", 1),
               ("Marking, ns per access", "overhead_marking_ns_per_access", "+.2f", 1),
               ("Slow paths, %", "slow_path_rate_marking", ".1f", 100),
               ("Wall time over the best", "wall_vs_best", ".2f", 1),
               ("Final pause p99, us", "pause_final_p99_ns", ".0f", 1e-3)]
    rows = sorted(run("barriers", *options.rest)["summary"], key=lambda row: row["mutator"])
    print(markdown_table(["Mutator", "Barrier", *(column[0] for column in columns)],
                         [[f"`{row['mutator']}`", f"`{row['barrier']}`",
                           *(cell(row, *column[1:]) for column in columns)] for row in rows]))


def main() -> None:
    parts = {part.__name__: part for part in (instructions, bias, table)}
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to grayset run.")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--runs", type=int, default=20, help="for bias")
    options, rest = parser.parse_known_args()
    options.rest = rest
    parts[options.part](options)


if __name__ == "__main__":
    main()
