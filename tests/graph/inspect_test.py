"""`grayset inspect` and `grayset export`, as a user runs them."""
import json
import unittest

from support.program import ProgramTest

COUNTS = ("objects", "references", "roots", "live_objects", "live_references")


class InspectTest(ProgramTest):
    def inspect(self, *arguments):
        return json.loads(self.grayset("inspect", "--json", *arguments).stdout)

    def counts(self, *arguments):
        found = self.inspect(*arguments)
        return [found[key] for key in COUNTS]

    def refusal(self, *arguments):
        result = self.grayset(*arguments, status=2)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_a_chain_has_no_parallelism(self):
        found = self.inspect("chain:objects=2k,garbage=0.5")
        self.assertEqual([found[key] for key in COUNTS], [2000, 1998, 1, 1000, 999])
        self.assertEqual((found["depth"], found["widest_gray_set"]), (999, 1))
        self.assertEqual({point["speedup"] for point in found["ideal_speedup_model"]}, {1})
        self.assertEqual(found["frontier"], [{"first_level": 0, "last_level": 999, "objects": 1000,
                                              "min_width": 1, "max_width": 1}])

    def test_a_star_is_one_wide_level(self):
        found = self.inspect("star:objects=4097")
        self.assertEqual([found[key] for key in ("depth", "widest_gray_set", "largest_array")],
                         [1, 4096, 4096])
        self.assertEqual(found["sizes"]["max"], 8 + 8 * 4096)
        self.assertEqual(found["ideal_speedup_model"][-1], {"threads": 1024, "speedup": 4097 / 5})

    def test_reach_tells_the_layouts_apart(self):
        self.assertEqual(self.inspect("chain:objects=10k")["reach_bytes"]["max"], 24)
        shuffled = self.inspect("chain:objects=10k", "--layout", "shuffled")
        self.assertAlmostEqual(shuffled["reach_bytes"]["mean"] / shuffled["bytes"], 1 / 3, 1)

    def test_text_shows_roots_and_live_count_and_labels_the_model(self):
        text = self.grayset("inspect", "tree:objects=100,garbage=0.25,roots=3").stdout
        self.assertRegex(text, r"roots +3\n")
        self.assertIn("100, of which 75 live and 25 garbage", text)
        self.assertIn("a model", text)
        self.assertIn("0 live", self.grayset("inspect", "tree:objects=9,roots=0").stdout)

    def test_an_exported_graph_reads_back_under_any_name(self):
        workload = "hash:objects=500,garbage=0.1+lattice:objects=100"
        for name in ("a+b.graph", "tree:objects=3.graph", "chain+star.graph"):
            self.assertIn("live 550", self.grayset("export", workload, "-o", name).stdout)
            self.assertEqual({**self.inspect(name), "workload": workload}, self.inspect(workload))

    def test_a_file_cannot_hide_a_shape(self):
        (self.folder / "tree:objects=3").write_text("not a graph")
        self.assertEqual(self.inspect("tree:objects=3")["objects"], 3)

    def test_copies_multiply_every_count(self):
        self.grayset("export", "lru:objects=100,garbage=0.2,roots=2", "-o", "small.graph")
        self.assertEqual(self.counts("small.graph", "--copies", "1k", "--layout", "shuffled"),
                         [1000 * count for count in self.counts("small.graph")])
        self.assertIn("more than the limit", self.refusal("inspect", "small.graph", "--copies=1g"))

    def test_a_files_names_reach_the_terminal_without_control_characters(self):
        (self.folder / "edges.csv").write_text("from,to\nα\u009b2J,b\nb,c\nd,b\n", encoding="utf-8")
        text = self.grayset("inspect", "edges.csv", encoding="utf-8").stdout
        self.assertRegex(text, r"roots +1 \(α\?2J\)")
        self.assertNotIn("\u009b", text)
        found = self.inspect("edges.csv", "--root", "d")
        self.assertEqual([step["name"] for step in found["longest_chains"][0]["path"]],
                         ["d", "b", "c"])

    def test_export_does_not_replace_its_source(self):
        self.grayset("export", "tree:objects=9", "-o", "tree.graph")
        self.assertIn("would replace", self.refusal("export", "tree.graph", "-o", "./tree.graph"))

    def test_bad_usage_names_its_cause(self):
        for cause, *arguments in (("needs a workload", "inspect"),
                                  ("'star' is a second", "inspect", "tree", "star"),
                                  ("is a suite", "inspect", "race.ini"),
                                  ("--copies is for files", "inspect", "tree", "--copies=2"),
                                  ("--root is for files", "inspect", "tree", "--root=a"),
                                  ("--copies: '0'", "inspect", "tree", "--copies=0"),
                                  ("ordered, shuffled", "inspect", "tree", "--layout=sorted"),
                                  ("needs -o FILE", "export", "tree"),
                                  (".graph", "export", "tree", "-o", "tree.png")):
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))


if __name__ == "__main__":
    unittest.main()
