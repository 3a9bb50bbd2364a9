import json
import shutil
import unittest

from made_up_results import Results, sweep
from support.browser import start_browser
from support.program import ProgramTest

AWKWARD = "<script>alert(1)</script>|$_$1"


class ReportTest(ProgramTest):
    def plots(self, folder):
        """The names of the plots that are there in both formats."""
        svg, png = ({path.stem for path in (self.folder / folder / "plots").glob(pattern)}
                    for pattern in ("*.svg", "*.png"))
        self.assertEqual(svg, png)
        return svg

    def open_page(self, path):
        browser = start_browser()
        self.addCleanup(browser.quit)
        browser.get(path.as_uri())
        return browser

    def check_page(self, page, pictures):
        browser = self.open_page(page)
        self.assertEqual(browser.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"]
                  for entry in browser.get_log("performance")]
        requests = [event["params"]["request"]["url"] for event in events
                    if event["method"] == "Network.requestWillBeSent"]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [page.as_uri()])
        self.assertEqual(browser.execute_script(
            "return [...document.images].filter(image => image.naturalWidth).length"), pictures)
        self.assertEqual(browser.execute_script("return document.scripts.length"), 0)
        return browser.execute_script("return document.body.innerText")

    def test_a_history_gets_every_plot_on_a_page_that_stands_alone(self):
        sweep(self.folder / "late", [AWKWARD], scale=2, started="2027-02-02", cpu=AWKWARD,
              baseline="marker=adaptive")
        sweep(self.folder / "early", [AWKWARD], started="2027-02-01")
        self.grayset("report", "late", "early", "--out", "made/here")
        out = self.folder / "made/here"
        self.assertEqual(self.plots(out), {
            "baseline", "throughput", "peers", "speedup", "workers", "overhead", "end-to-end",
            "pauses", "utilisation", "floating", "history"})
        self.assertIn("go: timeout", (out / "plots/throughput.svg").read_text())
        self.assertIn("oversubscribed", (out / "plots/speedup.svg").read_text())

        markdown = (out / "summary.md").read_text()
        self.assertIn("## late", markdown)
        self.assertIn("might have been the fastest", markdown)
        self.assertNotIn("<script", markdown)
        benchmarks = json.loads((out / "benchmark.json").read_text())
        self.assertEqual(len(benchmarks), 19)  # the case that failed has no time
        self.assertEqual(set(benchmarks[0]), {"name", "unit", "value", "range", "extra"})

        if not (shutil.which("chromium") and shutil.which("chromedriver")):
            self.skipTest("the page was not opened: that takes chromium and chromedriver")
        text = self.check_page(out / "report.html", 11)
        for expected in (AWKWARD, "No result for 1 of 20 cases", "why it is timeout"):
            self.assertIn(expected, text)

    def test_shards_make_one_run_and_old_plots_go(self):
        for shard in (1, 2):
            results = Results(self.folder / f"run/{shard}", shard=f"{shard}/3")
            for threads in range(1, shard + 1):
                results.timed([1e6, 2e6], workload=f"heap{shard}", threads=threads)
            results.write()
        self.grayset("report", "run")
        self.assertEqual(self.plots("run/report"), {"throughput", "speedup"})
        markdown = (self.folder / "run/report/summary.md").read_text()
        for expected in ("| heap1 |", "| heap2 |", "Shard 3 is not in this report"):
            self.assertIn(expected, markdown)
        self.grayset("report", "run", "--only", "heap1")
        self.assertEqual(self.plots("run/report"), {"throughput"})

    def test_a_busy_host_is_reported_for_the_cases_that_met_it(self):
        results = Results(self.folder / "run")
        results.timed([1e6, 2e6], "host-busy")
        results.timed([1e6, 2e6], "fits-in-cache", threads=2)
        self.grayset("report", results.write())
        markdown = (self.folder / "run/report/summary.md").read_text()
        for expected in ("busy host: 1 of 2 cases", "waiting during 1 of 2 cases"):
            self.assertIn(expected, markdown)

    def test_a_run_in_which_nothing_worked_still_gets_a_page(self):
        results = Results(self.folder / "run")
        results.failed("crashed")
        self.grayset("report", results.write())
        self.assertIn("why it is crashed", (self.folder / "run/report/report.html").read_text())
        self.assertIn("holds results",
                      self.grayset("report", "run", "--out", "run", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
