"""Drives the page of `grayset explain --html` in headless Chromium.

Set GRAYSET_SCREENSHOTS to a folder to keep pictures of it."""
import os
import unittest

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from support.browser import start_browser
from support.program import SOURCE, ProgramTest

EXAMPLES = SOURCE / "workloads/examples"
WIDE, NARROW = (1200, 680), (375, 900)


class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments, size=WIDE):
        self.grayset("explain", *arguments, "--html", "page.html")
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})
        self.browser.get((self.folder / "page.html").as_uri())

    def find(self, name):
        return self.browser.find_element(By.ID, name)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def colours(self):
        named = dict(zip(self.texts(".node .name"), self.texts(".node .colour")))
        return " ".join(named[name] for name in "ABC")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def photograph(self, name):
        if "GRAYSET_SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['GRAYSET_SCREENSHOTS']}/{name}.png")

    def test_buttons_keys_slider_and_play_move_through_the_steps(self):
        self.open(EXAMPLES / "chain.story")
        self.assertFalse(self.find("switch").is_displayed())
        self.assertEqual(self.colours(), "white white white")
        self.find("forward").click()
        self.press(Keys.RIGHT)
        self.assertEqual(self.colours(), "black gray white")
        self.assertEqual(self.texts(".chip"), ["B"])
        self.assertIn("scans A", self.find("sentence").text)
        self.find("back").click()
        self.assertEqual(self.colours(), "gray white white")
        self.find("slider").click()
        self.assertRegex(self.find("position").text, "Step [23] of 5")
        self.press(Keys.END, Keys.LEFT, Keys.LEFT, Keys.SPACE)
        WebDriverWait(self.browser, 30).until(lambda _: self.find("position").text == "Step 5 of 5")
        self.assertEqual(self.find("play").text, "Play")
        self.assertCountEqual(self.texts(".freed .name"), ["D", "E"])

    def test_the_switch_replays_the_story_with_another_barrier(self):
        self.open(EXAMPLES / "lost-object.story", "--barrier", "none")
        self.assertEqual(self.find("edge-0-2").value_of_css_property("display"), "none")
        self.press(*[Keys.RIGHT] * 4)
        self.assertIn("broken", self.find("edge-0-2").get_attribute("class"))
        self.photograph("wide")
        self.press(Keys.END)
        self.assertEqual(self.colours(), "black black lost")
        self.find("barrier-dijkstra").click()
        self.assertEqual(self.colours(), "black black black")
        self.press(Keys.HOME, *[Keys.RIGHT] * 3)
        self.assertIn("The barrier shades C.", self.find("sentence").text)
        self.press("b")
        self.assertIn("The barrier turns A gray again.", self.find("sentence").text)

    def test_a_narrow_window_needs_no_sideways_scrolling(self):
        self.open(EXAMPLES / "lost-object.story", "--barrier", "none", size=NARROW)
        self.press(Keys.END)
        self.photograph("narrow")
        for element in [self.browser.find_element(By.TAG_NAME, "html"), self.find("picture")]:
            self.assertEqual(element.get_property("scrollWidth"),
                             element.get_property("clientWidth"))

    def test_each_worker_has_its_deque(self):
        self.open(EXAMPLES / "stealing.story", "--threads", 2)
        self.browser.find_element(By.XPATH, "//button[contains(., 'steals')]").click()
        self.photograph("threads")
        self.assertIn("steals", self.find("sentence").text)
        self.assertEqual(len(self.texts("#state dt")), 3)
        self.assertCountEqual(self.texts(".chip"), self.texts(".node.gray .name"))

    def test_a_dense_graph_has_every_reference_drawn(self):
        group = ", ".join(f"n{i}" for i in range(12))
        self.open(f"root -> n0; {group} -> {group}")
        self.photograph("dense")
        self.assertEqual(len(self.texts(".edge:not(.absent)")), 1 + 12 * 12)

    def test_names_stay_text(self):
        names = ["</script><b>bold</b>", "<!--<script>", "a&amp;b\\N", "日本語"]
        self.open("root" + "".join(f' -> "{name}"' for name in names))
        self.press(Keys.RIGHT)
        self.photograph("names")
        self.assertCountEqual(self.texts(".node .name"), ["root", *names])
        self.assertIn(names[0], self.find("sentence").text)
        self.assertEqual(self.texts("b"), [])
        self.assertEqual(self.texts("[src], [href]"), [])


if __name__ == "__main__":
    unittest.main()
