import json
import random
import unittest

from made_up_results import CONCURRENT, Results
from support.program import ProgramTest

STEADY = [1e7, 1.002e7, 0.998e7, 1.001e7, 0.999e7]


def times(factor, of=STEADY):
    return [time * factor for time in of]


class CompareTest(ProgramTest):
    def results(self, name, cases, **facts):
        results = Results(self.folder / name, **facts)
        for workload, invocations in cases.items():
            results.timed(invocations, workload=workload)
        results.write()
        return results

    def compare(self, *arguments, status=0):
        return json.loads(self.grayset("compare", "--json", *arguments, status=status).stdout)

    def verdicts(self, *arguments, status=0):
        return [case["verdict"] for case in self.compare(*arguments, status=status)["cases"]]

    def test_each_verdict_and_the_mean_of_the_shared_cases(self):
        self.results("a", dict.fromkeys("pqrst", STEADY))
        self.results("b", dict(p=times(0.5), q=times(2), r=times(1.02), s=[5e6, 2e7], u=STEADY))
        found = self.compare("a", "b", status=1)
        self.assertEqual([case["verdict"] for case in found["cases"]],
                         ["faster", "slower", "same", "inconclusive", "missing", "missing"])
        self.assertAlmostEqual(found["cases"][1]["ratio"], 2)
        self.assertAlmostEqual(found["geometric_mean"], 1.02 ** 0.25, 4)
        self.assertAlmostEqual(found["confidence"], 1 - 0.05 / 4)

    def test_a_verdict_has_the_flags_of_both_sides(self):
        for name, flags in (("a", "fits-in-cache host-busy"), ("b", "fits-in-cache")):
            results = Results(self.folder / name)
            results.timed(STEADY, flags)
            results.write()
        for folders in ("ab", "ba"):
            self.assertEqual(self.compare(*folders)["cases"][0]["flags"], "fits-in-cache host-busy")

    def test_threshold_and_strict_decide_the_exit_status(self):
        self.results("a", dict(p=STEADY))
        self.results("b", dict(p=times(1.1)))
        self.assertEqual(self.verdicts("a", "b", status=1), ["slower"])
        self.assertEqual(self.verdicts("b", "a"), ["faster"])
        self.assertEqual(self.verdicts("a", "b", "--threshold=20%", "--strict"), ["same"])
        self.assertEqual(self.verdicts("a", "b", "--threshold=10%"), ["inconclusive"])
        self.compare("a", "b", "--threshold=10%", "--strict", status=1)
        self.assertIn("5%", self.grayset("compare", "a", "b", "--threshold=5", status=2).stderr)

    def test_many_unchanged_cases_raise_no_alarm(self):
        noise = random.Random(1)
        for name in "ab":
            self.results(name, {f"w{i}": [1e7 * noise.lognormvariate(0, 0.3) for _ in range(5)]
                                for i in range(300)})
        self.assertEqual(set(self.verdicts("a", "b", "--threshold=0")), {"inconclusive"})

    def test_drift_cancels_only_between_interleaved_sides(self):
        drifting = [1e7, 2e7, 1.5e7, 3e7, 1.2e7]
        for base, new in (("run/base", "run/new"), ("a", "b")):
            self.results(base, dict(p=drifting))
            self.results(new, dict(p=times(1.15, drifting)))
        self.assertEqual(self.verdicts("run/base", "run/new", status=1), ["slower"])
        self.assertEqual(self.verdicts("run", status=1), ["slower"])
        self.assertEqual(self.verdicts("a", "b"), ["inconclusive"])
        self.assertIn("not interleaved", self.grayset("compare", "a", "b").stdout)

    def test_a_failed_case_is_missing_and_never_faster(self):
        self.results("a", dict(tree=STEADY))
        results = Results(self.folder / "b")
        results.failed("wrong")
        results.write()
        case, = self.compare("a", "b", status=1)["cases"]
        self.assertEqual((case["verdict"], case["new_status"], case["new_ns"]),
                         ("missing", "wrong", None))

    def test_a_longer_pause_fails_though_the_mutator_is_as_fast(self):
        for name, pause in (("a", 1000), ("b", 2000)):
            results = Results(self.folder / name)
            case = results.timed(STEADY, **CONCURRENT)
            for invocation, time in enumerate(STEADY, 1):
                results.mutator(case, invocation, "collecting", time)
                results.pause(case, invocation, 1, "final", 0, pause + invocation)
            results.write()
        self.assertEqual([(case["metric"], case["verdict"])
                          for case in self.compare("a", "b", status=1)["cases"]],
                         [("mutator_ns", "same"), ("longest_pause_ns", "slower")])

    def test_differences_in_machine_and_build_are_named(self):
        self.results("a", dict(p=STEADY), command="one", gone="x")
        self.results("b", dict(p=STEADY), command="two", cpu="Other", added="y")
        self.assertEqual([tuple(fact.values()) for fact in self.compare("a", "b")["differences"]],
                         [("cpu", "Example CPU", "Other"), ("gone", "x", ""), ("added", "", "y")])

    def test_shards_are_taken_together_and_a_gap_fails(self):
        for shard in (1, 3, 2):
            for side in ("base", "new"):
                self.results(f"all/{shard}/{side}", {f"w{shard}": STEADY}, shard=f"{shard}/3")
            if shard == 3:
                self.assertEqual(self.compare("all", status=1)["missing_shard"], 2)
        self.assertEqual(self.verdicts("all"), ["same"] * 3)
        self.results("whole", dict(w1=STEADY, w2=STEADY, w3=times(2)))
        for shard in (1, 2, 3):
            self.results(f"parts/{shard}", {f"w{shard}": STEADY}, shard=f"{shard}/3")
        self.assertEqual(self.verdicts("whole", "parts"), ["same", "same", "faster"])
        self.assertIn("both have the case",
                      self.grayset("compare", "all", "whole", status=2).stderr)

    def baseline_ratios(self, baseline, *cases):
        """The nth case takes n times as long as the first."""
        results = Results(self.folder / "run")
        for factor, keys in enumerate(cases, 1):
            results.timed(times(factor), **keys)
        results.write()
        found = self.compare("run", "--baseline", baseline, status=1)["cases"]
        return [round(case["ratio"], 2) for case in found]

    def test_a_baseline_is_the_case_that_differs_in_nothing_else(self):
        self.assertEqual(self.baseline_ratios(
            "marker=Boehm", dict(marker="boehm", allocator=""),
            dict(marker="boehm", allocator="", threads=2), dict(steal="random"),
            dict(steal="random", threads=2), dict(threads=4), dict(pages="small")), [3, 2])
        self.assertEqual(self.baseline_ratios(
            "marker=serial", dict(marker="serial"), dict(threads=8)), [2])
        self.assertEqual(self.baseline_ratios(
            "objects=1m", {}, dict(objects=8), dict(workload="chain", objects=8)), [2])
        self.assertEqual(self.baseline_ratios(
            "layout=ordered", dict(workload="tree:layout=ordered,size=64"),
            dict(workload="tree:layout=shuffled,size=64", layout="shuffled")), [2])
        self.assertEqual(self.baseline_ratios(
            "b=default", {}, dict(parameters="a=1"), dict(parameters="b=2"),
            dict(parameters="a=1;b=2")), [3, 2])

    def test_bad_input_is_named(self):
        results = self.results("a", dict(p=STEADY))
        self.results("later", dict(p=STEADY), format=2)
        results.path = self.folder / "twice"
        results.rows["throughput"] *= 2
        results.write()
        results = self.results("renamed", dict(p=STEADY))
        results.pause({"case": "q"}, 1, 1, "full", 0, 1)
        results.write()
        for arguments, cause in (
                (["a", "renamed"], "pauses.csv: line 2: case: 'q' is not in cases.csv"),
                (["a", "absent"], "absent: No such file"), (["a"], "name two folders"),
                (["a", "later"], "later release"), (["a", "twice"], "cycle 1 of invocation 1"),
                (["a", "--baseline=marker=x"], "one has marker=adaptive"),
                (["a", "--baseline=colour=x"], "no case has an axis or parameter 'colour'"),
                (["a", "--baseline=marker=adaptive"], "no cases to compare"),
                (["a", "a", "--format=pdf"], "markdown")):
            self.assertIn(cause, self.grayset("compare", *arguments, status=2).stderr)

    def test_names_stay_text(self):
        self.results("a", {"<script>|*\x1b[2J": STEADY})
        self.assertIn(r"| &lt;script&gt;\|\* \[2J |",
                      self.grayset("compare", "a", "a", "--markdown").stdout)
        self.assertNotIn("\x1b", self.grayset("compare", "a", "a").stdout)


if __name__ == "__main__":
    unittest.main()
