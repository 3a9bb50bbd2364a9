import csv
import os
import unittest

from made_up_results import CONCURRENT, Results
from support.program import ProgramTest


class SummaryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.results = Results(self.folder / "run")

    def summary(self):
        """The rows of summary.csv, with no time spent on drawing."""
        self.grayset("report", self.results.write(), env={**os.environ, "GRAYSET_PYTHON": "true"})
        with open(self.folder / "run/report/summary.csv", newline="") as file:
            return list(csv.DictReader(file))

    def assert_cells(self, row, **expected):
        for column, value in expected.items():
            if isinstance(value, str):
                self.assertEqual(row[column], value, column)
            else:
                self.assertAlmostEqual(float(row[column]), value, msg=column,
                                       delta=abs(value) * 1e-4 + 1e-9)

    def test_the_interval_is_over_invocations_and_not_cycles(self):
        self.results.timed([1e6, 2e6, 4e6], workload="=1+1")
        self.results.timed([1e6])
        several, single = self.summary()
        reach = 2 ** (4.30265 / 3 ** 0.5)
        self.assert_cells(several, mark_ns=2e6, mark_ns_low=2e6 / reach, mark_ns_high=2e6 * reach,
                          objects_per_s=5e8, invocations=3, workload="'=1+1")
        self.assert_cells(single, mark_ns=1e6, mark_ns_low="", mark_ns_high="")

    def test_speedups_are_against_the_right_cases(self):
        def add(time, **keys):
            self.results.timed([time, time * 2], **keys)

        add(2e6, threads=4)
        add(6e6)
        add(1e6, pages="small")
        add(1e6, seed=2, marker="boehm", allocator="", threads=4)
        add(5e6, marker="serial")
        add(7e6, marker="boehm", allocator="")
        add(9e6, marker="boehm", allocator="", threads=4)
        add(8e6, marker="ocaml", allocator="", threads=4, flags="threads-capped")
        rows = self.summary()
        self.assert_cells(rows[0], speedup=3, speedup_low=3, efficiency=0.75, speedup_vs_best=2.5,
                          best_marker="serial", speedup_vs_peers=4, fastest_peer="ocaml")
        self.assert_cells(rows[1], speedup=1, speedup_vs_peers=7 / 6, fastest_peer="boehm")
        self.assert_cells(rows[7], speedup="", speedup_vs_peers="", flags="threads-capped")

    def test_a_failed_case_gives_no_time_to_itself_or_to_others(self):
        self.results.failed("crashed")
        self.results.timed([1e6, 2e6], threads=2)
        self.results.plan(threads=4)
        self.results.timed([0, 5], threads=8)
        crashed, fine, planned, instant = self.summary()
        self.assert_cells(crashed, status="crashed", mark_ns="", detail="why it is crashed")
        self.assert_cells(fine, status="ok", speedup="", speedup_vs_best="")
        self.assert_cells(planned, status="missing", mark_ns="")
        self.assert_cells(instant, mark_ns="", flags="too-fast-to-time")

    def test_overheads_alone_and_end_to_end(self):
        for barrier, wall in (("none", 1e8), ("satb", 2e8), ("card", 3e8)):
            case = self.results.plan(**{**CONCURRENT, "barrier": barrier})
            for invocation in (1, 2):
                self.results.cycle(case, invocation, 1, 1000, floating_objects=50000)
                self.results.mutator(case, invocation, "idle", 1.02e7, baseline_ns=10**7)
                self.results.mutator(case, invocation, "marking", 1.4e7, baseline_ns=10**7,
                                     slow_paths=400000)
                self.results.mutator(case, invocation, "collecting", wall, collector_cpu_ns=10**8)
                self.results.mutator(case, invocation, "collecting", 1e8)
        none, _, card = self.summary()
        self.assert_cells(card, overhead_idle=2, overhead_marking=40, overhead_marking_high=40,
                          overhead_marking_ns_per_access=1, overhead_marking_ns_per_store=4,
                          slow_path_rate_marking=0.1, mutator_ns=3e8, total_cpu_ns=5e8,
                          wall_vs_best=1.5, cpu_vs_best=1.25, best_barrier="satb",
                          floating_percent=5)
        self.assert_cells(none, wall_vs_best="")

    def test_pauses_and_utilisation(self):
        case = self.results.timed([1e6], **{**CONCURRENT, "mutators": 2})
        self.results.mutator(case, 1, "collecting", 5e7)
        self.results.pause(case, 1, 1, "start", 0, 1e6)
        self.results.pause(case, 1, 1, "assist", 0.5e6, 1.5e6, mutator=1)  # overlaps the start
        self.results.pause(case, 1, 1, "assist", 3e6, 0.5e6, mutator=0)
        self.results.pause(case, 1, 2, "final", 9.5e6, 1e6)
        self.results.pause(case, 2, 1, "stall", 0, 9e9)  # of an invocation that was killed
        self.assert_cells(self.summary()[0], pause_count=2, pause_p50_ns=1e6, pause_max_ns=1.5e6,
                          pause_assist_count=2, pause_assist_p50_ns=0.5e6, pause_stall_count="",
                          mmu_1ms=0, mmu_10ms=0.75, mmu_100ms="")
        self.results.rows["pauses"][0]["start_ns"] = "1.84082E+12"
        self.assert_cells(self.summary()[0], mmu_10ms="", flags="pause-starts-rounded")

    def test_the_rows_of_a_real_run_fill_the_columns(self):
        self.grayset("run", "tree:objects=5k", "--marker=chase-lev", "--mode=stw,incremental",
                     "--threads=1", "--invocations=2", "--cycles=2", "--overhead-blocks=2",
                     "--out=real")
        with open(self.folder / "real/summary.csv", newline="") as file:
            alone, beside = csv.DictReader(file)
        for column in ("mark_ns_low", "objects_per_s", "heap_bytes", "pause_full_p99_ns"):
            self.assertGreater(float(alone[column]), 0, column)
        for column in ("overhead_idle_low", "overhead_marking_ns_per_store", "total_cpu_ns_high",
                       "slow_path_rate_marking", "pause_start_max_ns", "floating_percent"):
            self.assertNotEqual(beside[column], "", column)


if __name__ == "__main__":
    unittest.main()
