"""`grayset run` as users type it: cases, result files, peers, verdicts and bad input."""
import json
import os
import pty
import subprocess
import unittest

from bench.runs import ONE_CASE, TINY, RunTest, peer
from support.program import GRAYSET, SOURCE

LEADING = ("case workload objects seed layout copies marker threads termination steal prefetch pin "
           "numa pages allocator mode barrier mutator mutators parameters").split()


class Cases(RunTest):
    def test_an_axis_multiplies_only_the_cases_it_applies_to(self):
        cases = self.cases(TINY, "--marker", "chase-lev,serial,boehm", "--threads", "1..3",
                           "--steal", "random,nearest", "--barrier", "satb,none")
        counts = [sum(f" {name} " in case for case in cases)
                  for name in ("chase-lev", "serial", "boehm")]
        self.assertEqual(counts, [6, 1, 3])
        self.assertEqual(len(set(cases)), 10)

    def test_an_option_that_changes_nothing_is_pointed_out(self):
        result = self.grayset("run", TINY, "--barrier", "none", "--copies", 2, "--dry-run")
        self.assertIn("--barrier applies to none", result.stderr)
        self.assertIn("--copies applies to none", result.stderr)

    def test_a_list_may_be_spelled_in_any_way_and_repeats_count_once(self):
        self.assertEqual(
            self.cases(TINY, TINY, "--marker", "Serial, CHASE-LEV", "--marker=serial",
                       "--threads", "1..2,2"),
            self.cases(TINY, "--marker", "serial,chase-lev", "--threads", "1,2"))

    def test_default_threads_stay_inside_the_cpus_given(self):
        one_cpu = {min(os.sched_getaffinity(0))}
        for threads in ([], ["--threads", "all"]):
            result = self.grayset("run", TINY, "--dry-run", *threads,
                                  preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))
            self.assertRegex(result.stdout, r"\A.* threads=1 .*\n\Z")

    def test_a_shape_keeps_the_layout_that_it_names(self):
        cases = self.cases(TINY + ",layout=shuffled", "star", "--layout", "ordered,shuffled",
                           *ONE_CASE)
        self.assertEqual([case.split()[1] for case in cases], ["shuffled", "ordered", "shuffled"])

    def test_three_shards_hold_the_cases_of_one_run_and_split_no_workload(self):
        run = [TINY + ",seed=1..4", "chain:objects=500", "--marker", "chase-lev,serial",
               "--threads", "1,2", "--invocations", 1, "--cycles", 1]
        shards = []
        for shard in (1, 2, 3):
            self.grayset("run", *run, "--shard", f"{shard}/3", "--out", shard)
            shards.append(self.column(f"{shard}/throughput.csv", "case"))
            self.assertEqual(self.facts(shard)["shard"], f"{shard}/3")
        self.assertCountEqual(sum(shards, []), self.cases(*run))
        self.assertEqual([len(shard) for shard in shards], [6, 6, 3])

    def test_a_baseline_across_workloads_keeps_them_in_one_shard(self):
        run = ["tree:objects=1k/2k", "chain:objects=1k/2k", *ONE_CASE, "--baseline", "objects=1k"]
        self.assertEqual([case[:4] for case in self.cases(*run, "--shard", "1/2")], ["tree"] * 2)

    def test_a_spare_shard_succeeds(self):
        result = self.grayset("run", TINY, "--shard", "2/2", "--out", "spare")
        self.assertIn("no case", result.stderr)
        self.assertEqual(self.rows("spare/cases.csv"), [])

    def test_list_shows_every_kind_of_choice(self):
        listed = {tuple(line.split()[:2]) for line in self.grayset("list").stdout.splitlines()}
        self.assertLessEqual({("shape", "lru"), ("key", "degree"), ("format", "hprof"),
                              ("marker", "serial"), ("counter", "widest_gray"), ("peer", "go"),
                              ("barrier", "satb"), ("steal", "nearest")}, listed)
        self.assertEqual(len(self.grayset("list", "pages").stdout.splitlines()), 2)
        self.assertIn("marker", self.grayset("list", "makers", status=2).stderr)

    def test_help_and_version(self):
        self.assertIn("inspect", self.grayset("--help").stdout)
        self.assertIn("spin-master", self.grayset("help", "run").stdout)
        self.assertRegex(self.grayset("--version").stdout, r"^grayset \d+\.\d+\.\d+\n")
        self.assertIn("unknown command 'rnu'", self.grayset("rnu", status=2).stderr)


class Results(RunTest):
    def test_a_run_writes_a_row_for_each_cycle_and_interleaves_its_cases(self):
        result = self.grayset("run", TINY + ",garbage=0.25", "--marker", "chase-lev,serial",
                              "--threads", 2, "--invocations", 2, "--cycles", 3, "--out", "a/b")
        self.assertIn("chase-lev", result.stdout)
        self.assertEqual(result.stderr, "")
        rows = self.rows("a/b/throughput.csv")
        self.assertEqual([(row["invocation"], row["marker"], row["threads"], row["cycle"])
                          for row in rows],
                         [(invocation, *case, cycle) for invocation in "12"
                          for case in (("chase-lev", "2"), ("serial", "1")) for cycle in "123"])
        for row in rows:
            self.assertEqual((row["status"], row["objects"], row["marked_objects"], row["barrier"]),
                             ("ok", "1000", "750", ""))
            self.assertAlmostEqual(float(row["objects_per_s"]) * int(row["mark_ns"]) / 1e9, 750, 1)
        for name, count in ("workers", 18), ("pauses", 12), ("cases", 2):
            rows = self.rows(f"a/b/{name}.csv")
            self.assertEqual((list(rows[0])[:len(LEADING)], len(rows)), (LEADING, count))
        self.assertEqual(self.column("a/b/summary.csv", "status"), ["ok", "ok"])
        facts = self.facts("a/b")
        self.assertEqual(facts["format"], "1")
        self.assertIn("--out a/b", facts["command"])
        self.assertIn(facts["commit"], self.grayset("--version").stdout)

    def test_results_are_never_overwritten(self):
        for _ in range(2):
            self.grayset("run", TINY, *ONE_CASE, "--invocations", 1)
        first, _ = (self.folder / "results").iterdir()
        before = (first / "throughput.csv").read_bytes()
        self.assert_refused(TINY, "--out", first, naming=["never overwrites"])
        self.assert_refused(TINY, "--out", "results", "--resume", naming=["no run"])
        self.assertEqual((first / "throughput.csv").read_bytes(), before)

    def test_more_threads_than_cpus_are_flagged(self):
        many = len(os.sched_getaffinity(0)) + 1
        self.grayset("run", TINY, "--marker", "chase-lev", "--threads", f"1,{many}", "--cycles", 1,
                     "--invocations", 1, "--out", "r")
        self.assertEqual(["oversubscribed" in flags.split()
                          for flags in self.column("r/throughput.csv", "flags")], [False, True])

    def test_a_file_serves_every_layout_and_copy_count_and_its_name_stays_text(self):
        (self.folder / "=1+1.csv").write_text("a,b\nb,c\nd,a\n")
        result = self.grayset("run", "=1+1.csv", "--root", "b", "--copies", "1,10", "--layout",
                              "ordered,shuffled", "--marker", "serial", "--invocations", 1,
                              "--cycles", 1, "--out", "r")
        self.assertIn("2 of 4 objects are live, from 1 root: b", result.stderr)
        self.assertEqual([(row["workload"], row["layout"], row["objects"], row["live_objects"])
                          for row in self.rows("r/throughput.csv")],
                         [("'=1+1.csv", layout, *counts) for counts in (("4", "2"), ("40", "20"))
                          for layout in ("ordered", "shuffled")])

    def test_a_file_is_read_once(self):
        (self.folder / "edges.csv").write_text("a,b\nb,c\n")
        self.grayset("run", "edges.csv", *peer("eraser", live=3, first="rm -f edges.csv"),
                     *ONE_CASE, "--threads", 1, "--layout", "ordered,shuffled", "--invocations", 1,
                     "--out", "r")
        self.assertFalse((self.folder / "edges.csv").exists())
        self.assertEqual(self.column("r/summary.csv", "status"), ["ok"] * 4)

    def test_a_trace_has_a_timeline_for_each_worker_also_after_resuming(self):
        run = ["run", TINY, "--marker", "chase-lev", "--threads", 2, "--cycles", 2, "--trace",
               "--out", "r", "--resume", "--invocations"]
        self.grayset(*run, 1)
        self.grayset(*run, 2)
        events = json.loads((self.folder / "r/trace.json").read_text())
        names = {(event["pid"], event["tid"]): event["args"]["name"] for event in events
                 if event["name"] == "thread_name"}
        slices = [(names[event["pid"], event["tid"]], event["dur"]) for event in events
                  if event["ph"] == "X"]
        self.assertEqual(list(names.values()).count("worker 0"), 2)
        self.assertEqual([round(duration * 1000) for name, duration in slices if name == "cycles"],
                         list(map(int, self.column("r/throughput.csv", "mark_ns"))))

    def test_progress_is_drawn_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([GRAYSET, "run", TINY, *ONE_CASE], cwd=self.folder, check=True,
                       stdout=subprocess.DEVNULL, stderr=terminal)
        self.assertIn(b"0%  " + TINY.encode(), os.read(screen, 4096))


class Statuses(RunTest):
    def test_each_failure_is_a_status_and_the_other_cases_go_on(self):
        result = self.grayset(
            "run", TINY, *ONE_CASE, *peer("crash", first="kill -SEGV $$"), *peer("liar", live=7),
            "--threads", 1, "--invocations", 2, "--out", "r", status=1)
        self.assertEqual([(row["marker"], row["status"], row["mark_ns"] == "", row["detail"] == "")
                          for row in self.rows("r/throughput.csv")],
                         2 * (2 * [("serial", "ok", False, True)]
                              + [("crash", "crashed", True, False)]
                              + 2 * [("liar", "wrong", False, False)]))
        self.assertEqual(result.stderr.count("signal 11"), 1)

    def test_a_hang_costs_one_timeout_and_leaves_no_process(self):
        process = self.start(TINY, *peer("hang", first="sleep 100 & sleep 100"), "--marker", "hang",
                             "--threads", 1, "--timeout", "200ms", "--out", "r")
        self.assert_nothing_is_left_of(process)
        self.assertEqual(process.returncode, 1)
        self.assertEqual(self.column("r/throughput.csv", "status"), ["timeout"])

    def test_a_missing_runtime_is_one_row_and_no_failure(self):
        too_old = self.folder / "bin/go"
        too_old.parent.mkdir()
        too_old.write_text("#!/bin/sh\necho go version go1.4\n")
        too_old.chmod(0o755)
        result = self.grayset("run", TINY, "--marker", "go,serial", "--threads", 1, "--cycles", 1,
                              "--invocations", 2, "--out", "r",
                              env={**os.environ, "GRAYSET_RUNTIMES": str(self.folder)})
        self.assertIn("install-peers", result.stderr)
        self.assertEqual(self.column("r/throughput.csv", "status"), ["unavailable", "ok", "ok"])

    def test_a_peer_runs_capped_beyond_its_threads(self):
        self.grayset("run", TINY, "--marker", "boehm", "--threads", "1,17", "--invocations", 1,
                     "--cycles", 1, "--out", "r")
        self.assertEqual([(row["threads"], row["status"], "threads-capped" in row["flags"])
                          for row in self.rows("r/throughput.csv")],
                         [("1", "ok", False), ("17", "ok", True)])


class Verdicts(RunTest):
    def test_two_peers_and_a_baseline_end_with_a_verdict(self):
        for nanoseconds, verdict, status in (2000, "slower", 1), (500, "faster", 0):
            result = self.grayset("run", TINY, *peer("stock"), *peer("patched", nanoseconds),
                                  "--baseline", "Marker=Stock", "--threads", 1, "--invocations", 2,
                                  "--out", verdict, status=status)
            self.assertIn(verdict, result.stdout.replace(f"are in {verdict}", ""))
            self.assertEqual(self.column(f"{verdict}/cases.csv", "marker"), ["stock", "patched"])

    def wrapper(self, script):
        path = self.folder / "other"
        path.write_text(f'#!/bin/sh\n{script}\nexec "{GRAYSET}" "$@"\n')
        path.chmod(0o755)
        return path

    def test_two_builds_take_turns_at_going_first(self):
        result = self.grayset(
            "run", TINY, *peer("p", "$((1000 + ${SLOW:-0}))", first="echo ${SLOW:-0} >> order"),
            "--marker", "p", "--threads", 1, "--invocations", 4, "--out", "r",
            "--against", self.wrapper("export SLOW=1000"))
        self.assertIn("faster", result.stdout)
        self.assertEqual((self.folder / "order").read_text().split(),
                         ["0", "1000", "1000", "0"] * 2)
        self.assertEqual(self.column("r/base/summary.csv", "mark_ns"), ["2000"])
        self.assertEqual(self.column("r/new/summary.csv", "mark_ns"), ["1000"])

    def test_the_other_build_gets_every_setting_of_the_case(self):
        self.grayset("run", TINY, "--marker", "chase-lev", "--threads", 3, "--allocator", "bump",
                     "--cycles", 2, "--invocations", 1, "--against", GRAYSET, "--out", "r")
        for build in "base", "new":
            self.assertEqual(self.column(f"r/{build}/workers.csv", "worker"), list("012012"))
            self.assertEqual(self.column(f"r/{build}/throughput.csv", "status"), ["ok"] * 2)
        self.assertEqual(self.facts("r/base")["compiler"], self.facts("r/new")["compiler"])

    def test_a_case_that_the_other_build_lacks_is_unavailable_there(self):
        older = self.wrapper('[ $# = 1 ] || set -- "$@" marker=unheard-of')
        subprocess.run([GRAYSET, "run", TINY, *ONE_CASE, "--against", older, "--out", "r"],
                       cwd=self.folder, capture_output=True)
        self.assertEqual(self.column("r/base/throughput.csv", "status"), ["unavailable"])
        self.assertEqual(self.column("r/new/throughput.csv", "status"), ["ok"] * 10)

    def test_precision_adds_invocations_until_it_is_met_or_the_budget_ends(self):
        uneven = peer("p", "$((1000 + $(wc -l < count) % 2 * 100))", first="echo >> count")
        run = ["run", TINY, *uneven, "--marker", "p", "--threads", 1, "--invocations", 2,
               "--cycles", 1]
        result = self.grayset(*run, "--precision", "6%", "--out", "met")
        self.assertIn("the precision was reached after 6 invocations", result.stderr)
        self.assertEqual(self.column("met/throughput.csv", "invocation"), list("123456"))
        result = self.grayset(*run, "--precision", "0.001%", "--budget", "50ms", "--out", "ended")
        self.assertIn("the time budget ended", result.stderr)


class BadInput(RunTest):
    def test_a_mistake_is_named_before_anything_runs(self):
        (self.folder / "cut.graph").write_bytes(b"GRAYSET1\x05")
        for arguments, *naming in [
            ("--marker chase", "--marker", "'chase'", "chase-lev", "boehm"),
            ("--barrier sat", "--barrier", "satb"),
            ("--threads 0", "--threads", "1 to 1024"),
            ("--threads 4..2", "backwards"),
            ("--threads ,", "needs a value"),
            ("--invocations 2.5", "--invocations"),
            ("--cycles 2 --cycles 3", "given twice"),
            ("--timeout 5x", "--timeout", "90s"),
            ("--precision 2", "2%"),
            ("--shard 0/3", "--shard"),
            ("--shard 4/3", "--shard"),
            ("--resume", "--out"),
            ("--peer mine", "NAME=COMMAND"),
            ("--peer go=./go", "built-in"),
            ("--peer a=x --peer a=y", "another command"),
            ("--baseline marker=go", "no case has marker=go"),
            ("--baseline pin=cores", "another pin"),
            ("--baseline colour=red", "unknown axis"),
            ("--against ./absent", "--against", "No such file"),
            ("--against true", "not answer as a build of grayset"),
            ("--bogus", "--bogus"),
            ("tre", "tre", "tree"),
            ("absent.ini", "absent.ini", "No such file"),
            ("cut.graph", "cut.graph", "byte"),
            ("tree:objects=4g,size=1m", "memory", "PB"),
            ("--marker chase-lev --threads 1..1024 --prefetch 0..255", "100000 cases"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(TINY, *arguments.split(), naming=naming)


class Suites(RunTest):
    CLEAN = ("marker = chase-lev\nthreads = 1,2\n[a]\nworkload = tree:objects=1k,degree=3\n"
             "workload = star\n[b]\nmarker = serial\nworkload = chain\n")

    def suite(self, text, name="suite.ini"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def test_sections_take_the_defaults_and_the_command_line_overrides_both(self):
        suite = self.suite(self.CLEAN)
        lev = ["--marker", "chase-lev", "--threads", "1,2"]
        self.assertEqual(self.cases(suite, "lru"),
                         self.cases("tree:objects=1k,degree=3", "star", *lev)
                         + self.cases("chain", "--marker", "serial") + self.cases("lru", *lev))
        self.assertEqual([case.split()[2] for case in self.cases(suite, "--marker", "boehm")],
                         ["boehm"] * 6)

    def test_a_section_without_workloads_takes_the_suites_or_the_command_lines(self):
        text = "marker = chase-lev\nthreads = 1\n[as it is]\n[as it is]\nmarker = serial\n"
        expected = self.cases("star", "--marker", "chase-lev,serial", "--threads", 1)
        self.assertEqual(self.cases(self.suite("workload = star\n" + text)), expected)
        self.assertEqual(self.cases(self.suite(text), "star"), expected)

    def test_a_suite_reads_the_same_however_it_was_saved(self):
        clean = self.CLEAN
        expected = self.cases(self.suite(clean))
        for variant in [
            clean.replace("\n", "\r\n"), clean.replace("\n", "\r"), "\ufeff  " + clean,
            clean.replace("\n", "\n\n\t "), clean.replace("\n", "  # note\n; note\n"),
            clean.replace("marker =", "--Marker:").replace("serial", '"SERIAL"'), clean.strip(),
            clean.replace("1,2", "1; 2"), clean.replace("1,2", "1\nthreads = 2"),
            clean.replace("1,2", "1," * 1000 + "2"), clean.replace(" ", "\xa0"),
            clean.replace("[a]", f"[{'x' * 80}a]").replace("[b]", f"[{'x' * 80}b]"),
        ]:
            with self.subTest(variant[:80]):
                self.assertEqual(self.cases(self.suite(variant)), expected)

    def test_a_mistake_in_a_suite_is_named_with_its_line(self):
        for text, *naming in [
            ("workload = star\r\nthread = 2", "suite.ini:2: thread", "threads"),
            ("workload = star\n\nmarker = fast", "suite.ini:3: marker", "serial"),
            ("My suite\nbogus = 1", "suite.ini:1", "key = value"),
            ("[a]\nworkload = tree:depth=3", "suite.ini:2", "degree"),
            ("[a]\nworkload = star\ntrace = yes", "suite.ini:3", "before the first"),
            ("workload = star\ntrace = maybe", "suite.ini:2", "yes or no"),
            ("workload = star\ncycles =", "suite.ini:2", "needs a value"),
            ("workload = suite.ini", "cannot hold a suite"),
            ("threads = 1", "no workload"),
            ("workload = star\nthreads = " + "1," * 9000, "suite.ini:2", "longer than"),
            (self.CLEAN.encode("utf-16"), "UTF-8"),
        ]:
            with self.subTest(text[:80]):
                self.assert_refused(self.suite(text), naming=naming)

    def test_paths_are_relative_to_the_suite(self):
        self.suite("a,b\n", "edges.csv")
        suite = self.suite("workload = edges.csv\nout = r\ninvocations = 1", "study/suite.ini")
        self.assert_refused(suite, naming=["study/edges.csv"])
        self.suite("a,b\nb,c\n", "study/edges.csv")
        self.grayset("run", suite, *ONE_CASE)
        self.assertEqual([(row["workload"], row["objects"])
                          for row in self.rows("study/r/cases.csv")], [("edges.csv", "3")])
        self.assert_refused(suite, "edges.csv", naming=["names two files"])

    def test_a_peers_command_is_kept_whole(self):
        suite = self.suite("peer = p=echo cycle 5 1 ; echo live 1000\nmarker = p\nthreads = 1")
        self.grayset("run", suite, TINY, "--cycles", 1, "--invocations", 1, "--out", "r")
        self.assertEqual(self.column("r/throughput.csv", "mark_ns"), ["5"])

    def test_shipped_suites_are_found_by_name(self):
        quick = self.cases(SOURCE / "workloads/quick.ini")
        for name in [], ["quick"], ["quick.ini"], ["workloads/quick.ini"]:
            self.assertEqual(self.cases(*name), quick)
        self.assertTrue(self.cases("ci") and self.cases("scaling"))


if __name__ == "__main__":
    unittest.main()
