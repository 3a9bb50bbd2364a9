"""What the tests of `run` share."""
import csv
import os
import pathlib
import signal
import subprocess
import time

from support.program import GRAYSET, ProgramTest

TINY = "tree:objects=1000"
ONE_CASE = ["--marker", "serial", "--cycles", "2"]


def peer(name, nanoseconds=1000, live="$GRAYSET_OBJECTS", first=":"):
    """Options for a peer that only prints the protocol, after running `first`."""
    return ["--peer", f"{name}={first}; for i in $(seq $GRAYSET_CYCLES); do "
                      f"echo cycle {nanoseconds} $GRAYSET_THREADS; done; echo live {live}"]


def session_members(session):
    """The live processes of a session."""
    members = []
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        if int(its_session) == session and state not in "ZX":
            members.append(int(stat.parent.name))
    return members


class RunTest(ProgramTest):
    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            reader = csv.DictReader(file, strict=True)
            rows = list(reader)
        self.assertCountEqual(reader.fieldnames, set(reader.fieldnames))
        self.assertEqual([row for row in rows if None in row or None in row.values()], [])
        return rows

    def column(self, name, column):
        return [row[column] for row in self.rows(name)]

    def facts(self, folder):
        return {row["key"]: row["value"] for row in self.rows(f"{folder}/machine.csv")}

    def cases(self, *arguments):
        return self.grayset("run", "--dry-run", *arguments).stdout.splitlines()

    def assert_refused(self, *arguments, naming, **options):
        before = sorted(self.folder.rglob("*"))
        result = self.grayset("run", *arguments, status=2, **options)
        for text in naming:
            self.assertIn(text, result.stderr)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def start(self, *arguments):
        """Starts a run in a session of its own, by which all its processes can be found."""
        process = subprocess.Popen(
            [GRAYSET, "run", *map(str, arguments)], cwd=self.folder, text=True,
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.002)
        return result

    def assert_nothing_is_left_of(self, process):
        process.wait(60)
        self.wait_until(lambda: not session_members(process.pid))

    def size(self, name):
        path = self.folder / name
        return os.path.getsize(path) if path.exists() else 0
