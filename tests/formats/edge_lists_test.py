"""Edge lists as people save them, Matrix Market files, and exports."""
import csv
import io
import random
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from formats.builders import FIXTURES, NULL, Hprof, graph_file
from formats.reading import ReaderTest


def graph_of(rows):
    """The slots that the rules give for a list of (source, target)."""
    index = {}
    edges = [[index.setdefault(name, len(index)) for name in row] for row in rows]
    slots = [[] for _ in index]
    for source, target in edges:
        slots[source].append(target)
    return slots


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class EdgeListTest(ReaderTest):
    name = "edges.csv"

    def test_every_way_of_saving_a_list_gives_the_same_graph(self):
        pick = random.Random(3)
        pools = [["0", "1", "2", "30", "400"], ["A", "B", "C", "D", "a"],
                 ["Zürich", "東京", "New York", 'say "hi"', "07", "7"]]
        for _ in range(150):
            names = pick.choice(pools)
            edges = [pick.choices(names, k=2) for _ in range(pick.randrange(1, 40))]
            edges.append(edges[0][::-1])
            extra = pick.choice([[], ["0.5"], ["12", "a remark"]])
            header = pick.choice([[], ["Source", "Target"], ["FROM", "TO"], ["src_id", "dst_id"],
                                  ["FromNodeId", "ToNodeId"], ["parent", "child"]])
            delimiter, ending = pick.choice(",;\t| "), pick.choice(["\n", "\r\n", "\r"])
            rows = [row + extra for row in [header] * bool(header) + edges]
            rows.insert(pick.randrange(len(rows)), pick.choice([[], ["", ""], ["# so far"]]))
            rows[:0] = pick.choice([[], [["My heap"], []], [["Heap of 2024", "", ""]]])
            text = pick.choice(["", "\ufeff", "% generated" + ending]) + table(
                rows, delimiter=delimiter, lineterminator=ending,
                quoting=pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
            text = pick.choice([text, text.rstrip("\r\n")])
            with self.subTest(text=text):
                self.assertEqual(self.graph(text)[1:], (graph_of(edges), [0]))

    def test_particular_habits(self):
        for text in ["A -> B\nB -> C\n", " A , B \n B , C \n", "1  2\n2\t3\n", "A\tB\nB C\n",
                     "A;B;0,5\nB;C;1,5\n", "A B 0,5\nB C 1,5\n", "1 2 0,5\n2 3 1,5\n",
                     "A,B,x;y\nB,C,x;y\n", "sep=;\nA,1;B,2\nB,2;C,3\n", "A\xa0,B\nB,\xa0C\n",
                     "weight,target,source\n1,B,A\n1,C,B\n", ",source,target\n0,A,B\n1,B,C\n",
                     "source,target\nA,B\n\ufeffsource,target\nB,C\n", 'A,B,"two\nlines"\nB,C\n',
                     "Exported today, by hand\nsource,target\nA,B\nB,C\n",
                     "A small graph\nfrom to\nA B\nB C\n", "My heap\nowner pointee\n1 2\n2 3\n",
                     "Edges from objects to fields\nsource target\nA B\nB C\n",
                     "owner,pointee,weight\nA,B,1\nB,C,2\n", "node1,node2\nnode2,node3\n",
                     "My heap\nNew York City,Los Angeles\nLos Angeles,San Luis Obispo\n",
                     "1 2 {}\n2 3 {'weight': \"x\"}\n", '5" disk,B\nB,C\n',
                     'source,target\n"#A",B\nB,C\n', "A\tB, Inc.\nB, Inc.\tC\n"]:
            with self.subTest(text=text):
                self.assertEqual(self.graph(text)[1:], ([[1], [2], []], [0]))

    def test_a_first_row_on_its_own_can_be_an_edge(self):
        for text, *options in [["A,B\nC,D\n"], ["source,target\nmain,log\nold,older\n"],
                               ["main,log\nold,older\n", "--root", "main"]]:
            self.assertEqual(self.graph(text, *options)[1], [[1], [], [3], []])

    def test_a_guess_comes_with_a_note(self):
        self.assertIn("line 2 was read as a header",
                      self.inspect(self.save("\nparent,child\nA,B\n"))["notice"])
        self.assertIn("line 2 was read as an edge",
                      self.inspect(self.save("from,to\n(id),(id)\n1,2\n"))["notice"])

    def test_what_is_ambiguous_or_broken_is_refused_at_its_line(self):
        for text, cause in [
                ("owner,pointee\nA,B\n", "line 1: .* may be a title or a header"),
                ("source,a\na,target\nsource,target\n", "line 1: .* title or part of the graph"),
                ("A\nA,B\nB,C\n", "line 1: .* title or part of the graph"),
                ("a,1;b,2\nb,2;c,3\n", "both ';' and ','"),
                ("A B\nB\tC\n", "line 1: .* title or part of the graph"),
                ("Boston Denver\nNew York Boston\nDenver Boston\n", "line 2: .* more words than"),
                ("A,B\nB,C\nC\n", "line 3: .* but has 'C'"), ("A,B\n,C\n", "line 2: .* has 'C'"),
                ('A,B\n"B,C\nC,D\n', "line 2: a quote is never closed"),
                ('A,B\n"B"x,C\n', "line 2: a misplaced quote"),
                ('A,B\n"B' + ",C\n" * 500000, "line 2: a quote is not closed within 1 MB"),
                ("A,B\nB," + "C" * 2000000, "line 2: longer than the limit"),
                ("source,target\n", "no edges"), ("# nothing\n", "no edges")]:
            self.assert_refused(text, cause)

    def test_a_list_of_many_windows_is_read_exactly(self):
        pick = random.Random(4)
        kinds = [lambda: pick.randrange(30000), lambda: pick.randrange(10**20),
                 lambda: f"0{pick.randrange(99)}", lambda: f"n{pick.randrange(9999)}",
                 lambda: "long" * 5000]
        edges = [[str(kind()) for kind in pick.choices(kinds, [9000, 300, 300, 300, 1], k=2)]
                 for _ in range(100000)]
        rows = [edge + pick.choice([[], [], ["1"], ["a\nb"]]) for edge in edges]
        self.assertEqual(self.graph(table(rows))[1], graph_of(edges))
        self.assertEqual(self.counts(self.name), self.counts("out.graph"))

    def test_roots_are_chosen_by_name_and_shown(self):
        path = self.save('from,to\nA,B\nC,D\n"E, F",A\n')
        for roots, shown, live in [("C", "C", 2), ("B, C", "B, C", 3), ("E, F", "E, F", 3)]:
            facts = self.inspect(path, "--root", roots)
            self.assertEqual((facts["root_names"], facts["live_objects"]), (shown, live))
        self.assertEqual(self.inspect(path)["root_names"], "A")
        self.assert_refused("A,B\n", "no object is named 'Z'", "--root", "A,Z")


class MatrixMarketTest(ReaderTest):
    name = "matrix.mtx"
    text = (FIXTURES / "matrix-market/symmetric.mtx").read_text()

    def test_entries_off_the_diagonal_are_mirrored(self):
        untidy = "\ufeff\n" + self.text.upper().replace(" ", " \t").replace("\n", "\r")
        for text in self.text, untidy:
            self.assertEqual(self.graph(text), ([32] * 4, [[1], [0, 2], [1, 2], []], [0]))
        self.assertEqual(self.graph(self.text.replace("symmetric", "general"), "--root", "4,2")[1:],
                         ([[], [0], [1, 2], []], [3, 1]))
        self.assertEqual(self.labels(self.text), ["1", "2", "3", "4"])

    def test_inconsistent_matrices_are_refused(self):
        for old, new, cause in [
                ("4 4 3", "4 4 4", "truncated: it has 3 of its 4"), ("4 4 3", "4 5 3", "4 by 5"),
                ("4 4 3", "4 4 2", "line 6: more entries"), ("4 4 3", "4 4", "three whole numbers"),
                ("4 4 3", "4000000000 4000000000 3", "more than the limit"),
                ("4 4 3", "4000000000 4000000000 4000000000", "truncated"),
                ("2 1 ", "2 0 ", "line 4: .* from 1 to 4"), ("2 1 ", "5 1 ", "from 1 to 4"),
                (" 0.5", "", "line 4: .* lacks the value"), ("coordinate", "array", "unsupported"),
                ("symmetric", "odd", "unknown symmetry"), ("%%Matrix", "", "starts with a line")]:
            self.assert_refused(self.text.replace(old, new), cause)
        self.assert_refused(self.text, "no object is named '0'", "--root", "0")


class ExportTest(ReaderTest):
    name = "edges.csv"
    names = ["=1+1", "+x", "-2", "@sum", "'quoted", "#tag", 'a "b" \\N &lt;', "x\"];evil[a=\"", "é"]

    def export(self, source, name):
        self.grayset("export", source, "-o", name)
        return self.folder / name

    def save_names(self):
        return self.save(table([["from", "to"], *zip(self.names, self.names[1:])],
                               quoting=csv.QUOTE_ALL))

    def test_random_graphs_come_back(self):
        pick = random.Random(5)
        for _ in range(15):
            objects = range(pick.randrange(1, 30))
            graph = ([pick.randrange(500) for _ in objects],
                     [pick.choices([NULL, *objects], k=pick.randrange(3)) for _ in objects],
                     pick.sample(objects, pick.randrange(min(len(objects), 4) + 1)))
            self.assertEqual(self.graph(graph_file(*graph), name="in.graph"), graph)
            self.assertEqual(self.counts(self.export("in.graph", "out.csv")),
                             self.counts("in.graph"))

    def test_copies_keep_their_objects_apart(self):
        self.grayset("export", self.save("A,B\n"), "--copies", "3", "-o", "out.csv")
        self.assertEqual(self.counts("out.csv"), self.counts(self.name, "--copies", "3"))

    def test_a_dumps_strings_stay_behind(self):
        data = self.export(self.save(Hprof().sample()), "out.graph").read_bytes()
        for text in b"secret", b"Entry":
            self.assertIn(text, Hprof().sample())
            self.assertNotIn(text, data)

    def test_names_stay_text_in_a_spreadsheet_and_come_back(self):
        exported = self.export(self.save_names(), "out.csv").read_text()
        cells = [cell for row in csv.reader(exported.splitlines()) for cell in row]
        self.assertIn("'=1+1", cells)
        self.assertEqual([cell for cell in cells if cell.startswith(tuple("=+-@"))], [])
        self.assertEqual(self.export("out.csv", "again.csv").read_text(), exported)

    @unittest.skipUnless(shutil.which("dot"), "no Graphviz")
    def test_names_stay_text_in_a_drawing(self):
        drawing = subprocess.check_output(["dot", "-Tsvg", self.export(self.save_names(), "a.dot")])
        texts = ElementTree.fromstring(drawing).iter("{http://www.w3.org/2000/svg}text")
        self.assertCountEqual([text.text for text in texts], self.names)

    def test_a_failed_export_leaves_the_old_file(self):
        old = self.save("precious", "out.graph")
        result = subprocess.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 1; "$GRAYSET" export '
                                 "chain:objects=10k -o out.graph"], cwd=self.folder, text=True,
                                capture_output=True)
        self.assertIn("File too large", result.stderr)
        self.assertEqual((old.read_text(), list(self.folder.iterdir())), ("precious", [old]))

    def test_an_unknown_ending_is_refused_with_the_choices(self):
        result = self.grayset("export", "chain:objects=2", "-o", "a.json", status=2)
        self.assertIn(".graph, .csv, .dot", result.stderr)


if __name__ == "__main__":
    unittest.main()
