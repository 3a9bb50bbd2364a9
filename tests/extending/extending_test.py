"""The examples of docs/extending.md are whole choices once their rows are added."""
import unittest

from bench.runs import RunTest
from support.program import GRAYSET


class Examples(RunTest):
    program = GRAYSET + "_extended"

    def counted(self, *arguments, counter, parameters):
        """Sweeps a parameter, and returns the counter's total for each of its values."""
        self.grayset("run", "tree:objects=20k", *arguments, "--invocations", 1, "--out", "r")
        self.assertEqual(set(self.column("r/summary.csv", "status")), {"ok"})
        self.assertEqual(self.column("r/summary.csv", "parameters"), parameters)
        return [sum(int(row["value"]) for row in self.rows("r/counters.csv")
                    if (row["name"], row["parameters"]) == (counter, setting))
                for setting in parameters]

    def assert_none_then_some(self, totals):
        self.assertEqual(totals[0], 0)
        self.assertGreater(totals[1], 0)

    def test_they_are_listed(self):
        listed = self.grayset("list").stdout
        for name in "picky", "oldest-first", "eager", "--breadth", "slots_read_ahead":
            self.assertIn(name, listed)

    def test_the_steal_policy(self):
        self.assert_none_then_some(self.counted(
            "--marker", "chase-lev", "--threads", 3, "--steal", "picky", "--least-loot", "0,100",
            counter="victims_passed_over", parameters=["least-loot=0", "least-loot=100"]))

    def test_the_marker(self):
        self.assert_none_then_some(self.counted(
            "--marker", "oldest-first", "--threads", 3, "--breadth", "0,100",
            counter="oldest_taken", parameters=["breadth=0", "breadth=100"]))

    def test_the_barrier(self):
        self.assert_none_then_some(self.counted(
            "--mode", "incremental", "--barrier", "eager", "--mutator", "rewire",
            "--overhead-blocks", 0, "--shade-ahead", "0,4", counter="slots_read_ahead",
            parameters=["overhead-blocks=0;shade-ahead=0", "overhead-blocks=0;shade-ahead=4"]))


if __name__ == "__main__":
    unittest.main()
