"""A run that is killed, interrupted or out of room loses no finished row and leaves nothing."""
import os
import random
import resource
import signal
import time
import unittest

from bench.runs import ONE_CASE, TINY, RunTest, peer, session_members
from support.program import GRAYSET

FILES = {".journal", "cases.csv", "counters.csv", "machine.csv", "mutators.csv", "pauses.csv",
         "throughput.csv", "workers.csv"}
# Finishes one invocation; hangs, with a grandchild, in the next.
HANGING = [TINY, *peer("p", first="! [ -e ran ] || { sleep 100 & touch hung; wait; }; touch ran"),
           "--marker", "p", "--threads", 1, "--cycles", 2, "--invocations", 2, "--out", "r"]


class Interruptions(RunTest):
    def assert_every_sample_once(self, folder, invocations):
        for name in "throughput.csv", "pauses.csv", "workers.csv":
            self.assertCountEqual(
                [(row["case"], int(row["invocation"]), row["cycle"], row.get("status", "ok"))
                 for row in self.rows(f"{folder}/{name}")],
                [(case, invocation + 1, cycle, "ok")
                 for case in self.column(f"{folder}/cases.csv", "case")
                 for invocation in range(invocations) for cycle in "12"])

    def kill_at_random(self, run, throughput, kills):
        chance = random.Random(6)
        for _ in range(kills):
            size = self.size(throughput)
            process = self.start(*run)
            if chance.random() < 0.7:
                self.wait_until(lambda: self.size(throughput) > size or process.poll() is not None)
            time.sleep(chance.uniform(0, 0.015))
            process.kill()
            self.assert_nothing_is_left_of(process)
            self.assertEqual(process.returncode, -signal.SIGKILL)

    def finish(self, run, folder):
        """The kills hit a run that is too long to end by itself; this cuts it short."""
        begun = max(map(int, self.column(f"{folder}/throughput.csv", "invocation")))
        self.grayset("run", *run, "--invocations", begun + 1)
        return begun + 1

    def test_resuming_after_twenty_kills_gives_every_sample_once(self):
        run = [TINY, *ONE_CASE, "--allocator", "bump,jemalloc", "--trace", "--resume", "--out", "r"]
        self.kill_at_random([*run, "--invocations", "1m"], "r/throughput.csv", 20)
        self.assert_every_sample_once("r", self.finish(run, "r"))

    def test_two_builds_resume_in_step(self):
        run = [TINY, *ONE_CASE, "--against", GRAYSET, "--threshold", "99%", "--resume",
               "--out", "r"]
        self.kill_at_random([*run, "--invocations", "1m"], "r/new/throughput.csv", 5)
        invocations = self.finish(run, "r/new")
        self.assert_every_sample_once("r/base", invocations)
        self.assert_every_sample_once("r/new", invocations)

    def start_hanging(self):
        process = self.start(*HANGING)
        self.wait_until((self.folder / "hung").exists)
        return process

    def test_a_signal_takes_every_process_along_and_keeps_finished_rows(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            with self.subTest(number):
                self.setUp()
                process = self.start_hanging()
                process.send_signal(number)
                self.assert_nothing_is_left_of(process)
                self.assertEqual(process.returncode, -number)
                self.assertEqual("--resume --out r" in process.stderr.read(),
                                 number != signal.SIGKILL)
                self.assertEqual(set(os.listdir(self.folder / "r")), FILES)
                self.assertEqual(self.column("r/throughput.csv", "invocation"), ["1", "1"])
                (self.folder / "ran").unlink()
                self.grayset("run", *HANGING, "--resume")
                self.assertEqual(self.column("r/throughput.csv", "invocation"), list("1122"))

    def test_a_killed_invocation_is_one_crashed_row(self):
        process = self.start_hanging()
        child, = {os.getpgid(member) for member in session_members(process.pid)} - {process.pid}
        os.kill(child, signal.SIGKILL)
        self.assert_nothing_is_left_of(process)
        self.assertEqual(process.returncode, 1)
        self.assertIn("killed by signal 9", process.stderr.read())
        self.assertEqual(self.column("r/throughput.csv", "status"), ["ok", "ok", "crashed"])

    def test_a_second_run_is_kept_out_of_the_folder(self):
        self.start_hanging()
        for resume in [], ["--resume"]:
            self.assert_refused(*HANGING, *resume, naming=["another run is writing"])

    def test_running_out_of_room_keeps_whole_invocations(self):
        run = ["run", TINY, *ONE_CASE, "--invocations", 12, "--out", "r"]
        result = self.grayset(*run, status=2, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (4000, 4000)))
        self.assertRegex(result.stderr, r"r/throughput.csv: File too large\n.*--resume")
        kept = self.rows("r/throughput.csv")
        self.assertGreater(len(kept), 2)
        self.assert_every_sample_once("r", len(kept) // 2)
        self.grayset(*run, "--resume")
        self.assertEqual(self.rows("r/throughput.csv")[:len(kept)], kept)
        self.assert_every_sample_once("r", 12)

    def test_resuming_refuses_other_settings_and_edited_files(self):
        run = [TINY, "--marker", "serial", "--invocations", 2, "--resume", "--out", "r"]
        self.grayset("run", *run)
        self.assert_refused(*run, "--cycles", 2, naming=["other cases or settings", "grayset run"])
        self.assert_refused(*run, "star", naming=["other cases or settings"])
        path = self.folder / "r/throughput.csv"
        edited = path.read_bytes().replace(b"\r\n", b"\n")
        path.write_bytes(edited)
        self.assert_refused(*run, naming=["throughput.csv has changed"])
        self.assertEqual(path.read_bytes(), edited)


if __name__ == "__main__":
    unittest.main()
