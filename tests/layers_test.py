"""The source folders form layers, and each includes only those below it."""
import re
import unittest

from support.program import SOURCE

TOP_TO_BOTTOM = ["cli", "explain", "bench", "peer", "barrier", "mutator", "collect", "mark",
                 "heap", "graph", "platform", "base"]


class LayersTest(unittest.TestCase):
    def includes(self):
        for path in (SOURCE / "src").rglob("*.[ch]"):
            folder = path.relative_to(SOURCE / "src").parts[0]
            for included in re.findall(r'#include "(\w+)/', path.read_text()):
                yield path, folder, included

    def test_a_folder_includes_only_folders_below_it(self):
        for path, folder, included in self.includes():
            self.assertLessEqual(TOP_TO_BOTTOM.index(folder), TOP_TO_BOTTOM.index(included), path)

    def test_markers_never_see_the_graph(self):
        for path, folder, included in self.includes():
            self.assertNotEqual((folder, included), ("mark", "graph"), path)


if __name__ == "__main__":
    unittest.main()
