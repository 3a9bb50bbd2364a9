"""Reads files through the program, and shows the whole graph that came of them."""
import json
import subprocess

from formats.builders import parse_graph_file
from support.program import GRAYSET, ProgramTest

COUNTS = ["objects", "references", "roots", "live_objects", "live_references"]


class ReaderTest(ProgramTest):
    name = "input"

    def save(self, data, name=None):
        path = self.folder / (name or self.name)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def inspect(self, path, *options):
        return json.loads(self.grayset("inspect", path, "--json", *options).stdout)

    def counts(self, path, *options):
        facts = self.inspect(path, *options)
        return [facts[count] for count in COUNTS]

    def graph(self, data, *options, name=None):
        """The sizes, each object's slots, and the roots."""
        self.grayset("export", self.save(data, name), "-o", "out.graph", *options)
        return parse_graph_file((self.folder / "out.graph").read_bytes())

    def labels(self, data):
        self.grayset("export", self.save(data), "-o", "out.dot")
        lines = (self.folder / "out.dot").read_text().splitlines()
        return [line.split('label="')[1][:-3] for line in lines if "label=" in line]

    def assert_refused(self, data, cause, *options, name=None):
        with self.subTest(cause=cause):
            result = self.grayset("inspect", self.save(data, name), *options, status=2)
            self.assertRegex(result.stderr, cause)
            self.assertIn(name or self.name, result.stderr)

    def inspect_pipe(self, data):
        return subprocess.run([GRAYSET, "inspect", "/dev/stdin", "--json"], input=data,
                              capture_output=True, timeout=60)
