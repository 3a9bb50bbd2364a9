"""`grayset explain` in the terminal."""
import random
import re
import unittest

from support.program import SOURCE, ProgramTest

EXAMPLES = SOURCE / "workloads/examples"
REAL_BARRIERS = ["satb", "yuasa", "dijkstra", "steele", "card", "hybrid", "load"]


def gray_sets(output):
    return re.findall(r"\[.*?\]", output)


def ending(output):
    return dict(re.findall(r"^([a-z ]+): (.*)$", output, re.M))


def reachable(links):
    found = ["root"]
    for name in found:
        found += [target for target in dict.fromkeys(links[name]) if target not in found]
    return found


def random_story(seed):
    """Returns its text, and the objects that are unreachable at its end."""
    chance = random.Random(seed)
    names = list("ABCDEFG")
    links = {name: chance.sample(names, chance.randint(0, 2)) for name in names}
    links["root"] = ["A", "B"]
    lines = names + [f"{name} -> {target}" for name in links for target in links[name]]
    for step in range(12):
        live = reachable(links)
        source, kind = chance.choice(live), chance.choice(["scan", "store", "store", "cut", "new"])
        if kind == "cut" and links[source]:
            lines.append(f"cut {source} -> {links[source].pop()}")
        elif kind == "new" or (kind == "store" and live[1:]):
            target = f"N{step}" if kind == "new" else chance.choice(live[1:])
            over = links[source] and chance.random() < 0.5
            lines.append(f"{kind} {source} -> {target}" +
                         (f" over {links[source].pop()}" if over else ""))
            links[source].append(target)
            links.setdefault(target, [])
        else:
            lines.append("scan")
    return "\n".join(lines), set(links) - set(reachable(links))


class ExplainTest(ProgramTest):
    def explain(self, *arguments, **options):
        return self.grayset("explain", *arguments, **options).stdout

    def example(self, name, *arguments):
        return self.explain(EXAMPLES / f"{name}.story", *arguments)

    def refusal(self, *arguments, **options):
        result = self.grayset("explain", *arguments, status=2, **options)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_a_chain_is_marked_in_order_and_its_neighbouring_cycle_is_garbage(self):
        output = self.example("chain")
        self.assertEqual(gray_sets(output), ["[A]", "[B]", "[C]", "[]"])
        self.assertRegex(output, r"scan A +black +gray +white +white +white +\[B\]")
        self.assertTrue(output.endswith("reference counting would leak: D E\ngarbage: D E\n"))

    def test_a_shared_object_is_gray_once(self):
        output = self.example("shared")
        self.assertEqual(gray_sets(output), ["[A, B]", "[B, C]", "[C]", "[]"])
        self.assertEqual(ending(output)["garbage"], "D E")

    def test_the_oldest_gray_object_is_scanned_first(self):
        self.assertEqual(gray_sets(self.example("fork")), ["[A]", "[B]", "[C, D]", "[D]", "[]"])

    def test_reference_counting_leaks_only_cycles_and_what_they_hold(self):
        facts = ending(self.explain("root -> A; P -> Q -> D <-> E -> F -> A; S -> S"))
        self.assertEqual(facts["reference counting would leak"], "D E F S")
        self.assertEqual(facts["garbage"], "P Q D E F S")

    def test_without_a_barrier_the_hidden_object_is_lost(self):
        output = self.example("lost-object", "--barrier", "none")
        self.assertRegex(output, r"store A -> C .* holds .*\n.*cut B -> C .* broken: A -> C")
        facts = ending(output)
        self.assertEqual((facts["lost"], facts["garbage"]), ("C", "D E"))
        self.assertEqual(facts["weak invariant"], "broken at step 4")

    def test_each_barrier_shows_what_it_did(self):
        for barrier, row in [("satb", "cut B -> C .* logs C"), ("yuasa", "cut B -> C .* shades C"),
                             ("dijkstra", "store A -> C .* shades C"),
                             ("steele", "store A -> C .* turns A gray again"),
                             ("card", "store A -> C .* dirties the card of A"),
                             ("hybrid", "store A -> C .* shades C"),
                             ("load", "store A -> C .* shades C")]:
            output = self.example("lost-object", "--barrier", barrier)
            self.assertRegex(output, row)
            self.assertEqual(ending(output)["lost"], "none")

    def test_the_classic_races_are_safe_in_every_order_with_a_real_barrier_only(self):
        for name in ["lost-object", "hidden-on-the-stack", "allocation"]:
            output = self.example(name, "--barrier", "all", "--all-orders")
            self.assertEqual(re.findall(r"(\w+): safe in every order", output), REAL_BARRIERS)
            self.assertIn("none: this order loses an object", output)

    def test_all_orders_finds_a_loss_that_the_written_order_avoids(self):
        story = "root -> A -> B -> C; store A -> C; cut B -> C"
        self.assertEqual(ending(self.explain(story, "--barrier", "none"))["lost"], "none")
        output = self.explain(story, "--barrier", "none", "--all-orders")
        self.assertRegex(output, r"scan A .*\n.*store A -> C .*\n.*cut B -> C")
        self.assertEqual(ending(output)["lost"], "C")

    def test_a_search_that_reaches_its_cap_gives_no_verdict(self):
        self.assertIn("no verdict within the cap of 5 states",
                      self.refusal(EXAMPLES / "lost-object.story", "--all-orders",
                                   "--max-states", 5))

    def test_satb_keeps_floating_garbage_that_dijkstra_frees(self):
        satb = ending(self.example("floating-garbage", "--barrier", "satb"))
        dijkstra = ending(self.example("floating-garbage", "--barrier", "dijkstra"))
        self.assertEqual((satb["floating"], satb["garbage"]), ("B C", "none"))
        self.assertEqual((dijkstra["floating"], dijkstra["garbage"]), ("none", "B C"))

    def test_random_stories_keep_each_invariant_and_account_for_every_dead_object(self):
        for seed in range(8):
            story, dead = random_story(seed)
            threads = ["--threads", 3, "--seed", seed] if seed % 2 else []
            barriers = ["--barrier", ",".join(REAL_BARRIERS)]
            tables = self.explain(*barriers, *threads, input=story).split("\nbarrier ")
            self.assertEqual(len(tables), len(REAL_BARRIERS))
            for table in tables:
                facts = ending(table)
                self.assertIn("held at every step", table)
                self.assertEqual(facts["lost"], "none")
                self.assertEqual({*facts["floating"].split(), *facts["garbage"].split()} - {"none"},
                                 dead, story)
            self.assertEqual(self.explain(*barriers, "--all-orders", input=story).count("safe"), 7)

    def test_workers_steal_the_oldest_entry_on_a_seeded_schedule(self):
        def run(seed):
            return self.explain("tree:objects=40", "--threads", 4, "--seed", seed)
        output = run(1)
        self.assertEqual(output, run(1))
        self.assertNotEqual(output, run(2))
        self.assertCountEqual(re.findall(r"scans #(\d+)", output), map(str, range(40)))
        steals = re.findall(r"(.*)\n.* steals (#\d+) from w(\d)", output)
        self.assertTrue(steals)
        for before, stolen, victim in steals:
            self.assertRegex(gray_sets(before)[1 + int(victim)], rf"^\[{stolen}[],]")

    def test_a_story_reads_the_same_however_it_is_typed_or_saved(self):
        expected = self.example("chain")
        for text in ["root->A->B->C;D<->E", "ROOT → A → B → C → null\n\n\tD ↔ E // dead\n",
                     '\ufeff# title\r\nRoots --> "A"\r\nA\u00a0-> B -> C\rD -> E -> D']:
            (self.folder / "typed.txt").write_bytes(text.encode())
            self.assertEqual(self.explain("typed.txt"), expected)
            self.assertEqual(self.explain("-", input=text), expected)

    def test_an_edge_list_keeps_its_names(self):
        (self.folder / "edges.txt").write_text("# from -> to\nA B\nD E\n")
        self.assertEqual(ending(self.explain("edges.txt"))["garbage"], "D E")

    def test_a_verb_can_be_a_name(self):
        self.assertEqual(gray_sets(self.explain("root -> new; new -> scan")),
                         ["[new]", "[scan]", "[]"])

    def test_errors_have_a_line_a_column_and_a_cause(self):
        for text, message in [
                ("root -> A\né -> -> B", "line 2, column 6: expected a name, not '->'"),
                ("root -> A ->\n", "line 1, column 13: expected a name"),
                ("root => A", "line 1, column 6: unexpected '='"),
                ('root -> "A', "line 1, column 9: this quote is not closed"),
                ("My graph\nroot -> A", "line 1, column 4: expected '->'"),
                ("root -> A, B -> C", "column 14: it is unclear where this arrow starts"),
                ("root <-> A", "column 6: nothing can refer to root"),
                ("root -> A; D\nstore A -> D", "line 2, column 1: the program cannot reach D"),
                ("root -> A -> B; cut A -> B; store B -> A", "cannot reach B"),
                ("root -> A, B; cut A -> B", "A does not refer to B"),
                ("root -> A; store A -> X", "column 23: no object is called X"),
                ("root -> A; new A -> A", "A exists already"),
                ("root -> A; scan; A -> B", "the graph comes before the first step"),
                ("root -> A\0", "line 1, column 10: a control character"),
                ("A -> B", "no root"), ("", "no root")]:
            self.assertIn(message, self.refusal("-", input=text))

    def test_over_200_objects_points_to_inspect(self):
        self.assertIn("garbage: none", self.explain("chain:objects=200"))
        self.assertIn("inspect", self.refusal("chain:objects=201"))
        self.assertIn("inspect", self.refusal("chain:objects=1g"))
        story = "root" + "".join(f"->n{i}" for i in range(201))
        self.assertIn("inspect", self.refusal(input=story))

    def test_a_missing_graphviz_is_named_and_spares_the_old_page(self):
        page = self.folder / "page.html"
        page.write_text("old")
        self.assertIn("install Graphviz",
                      self.refusal("root -> A", "--html", page, env={"PATH": str(self.folder)}))
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_the_page_never_replaces_its_story(self):
        (self.folder / "a.story").write_text("root -> A")
        self.assertIn("would replace", self.refusal("a.story", "--html", "./a.story"))


if __name__ == "__main__":
    unittest.main()
