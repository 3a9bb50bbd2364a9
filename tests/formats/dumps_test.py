"""The .graph file and the three kinds of heap dump."""
import csv
import gzip
import io
import json
import random
import struct
import unittest
import zipfile

from formats.builders import (FIXTURES, NULL, OBJECT, WEAK_MAP, Hprof, compact, generated_fixtures,
                              graph_file, snapshot)
from formats.reading import COUNTS, ReaderTest
from support.program import SAMPLES


class AnyFormatTest(ReaderTest):
    def test_generated_fixtures_are_current(self):
        for name, data in generated_fixtures().items():
            self.assertEqual((FIXTURES / name).read_bytes(), data, name)

    @unittest.skipUnless((SAMPLES / "EXPECTED.csv").exists(), "no public samples")
    def test_public_samples_have_the_expected_counts(self):
        rows = list(csv.DictReader((SAMPLES / "EXPECTED.csv").read_text().splitlines()))
        self.assertTrue(rows)
        for row in rows:
            self.assertEqual(self.counts(SAMPLES / row["file"]), [int(row[key]) for key in COUNTS],
                             row["file"])

    def test_gzip_in_several_members_gives_the_same_graph(self):
        for path in FIXTURES.glob("*/*"):
            data = path.read_bytes()
            members = gzip.compress(data[:9]) + gzip.compress(data[9:])
            self.assertEqual(self.graph(members, name=path.name + ".gz"),
                             self.graph(data, name=path.name), path.name)

    def test_damaged_gzip_is_refused(self):
        packed = gzip.compress(b"a,b\nb,c\n")
        self.assert_refused(packed[:-3], "offset 8: the gzip data is truncated", name="a.csv.gz")
        self.assert_refused(packed[:-8] + bytes(8), "gzip data is damaged", name="a.csv.gz")

    def test_a_dump_is_known_whatever_its_name(self):
        self.assertEqual(self.graph(Hprof().sample(), name="a.csv"), self.graph(Hprof().sample()))

    def test_unsupported_formats_are_named(self):
        workbook = io.BytesIO()
        with zipfile.ZipFile(workbook, "w") as archive:
            archive.writestr("xl/workbook.xml", "")
        for data, cause in [(workbook.getvalue(), "xlsx"), ("a,b".encode("utf-16"), "UTF-16"),
                            ("a,b".encode("utf-16-le"), "UTF-16"), (b"\xfd7zXZ\0", "xz"),
                            (b"JAVA PROFILE 1.0.3\0", "Android"), (b"", "empty"),
                            (b'<?xml version="1.0"?>', "GraphML"),
                            (b'{"directed": true, "links": []}', "JSON")]:
            self.assert_refused(data, cause, name="a.csv")
        self.assert_refused("Dear reader\n", "unsupported format.*ends in .csv", name="letter.md")

    def test_a_dump_has_its_own_roots(self):
        self.assert_refused(Hprof().sample(), "has its own roots", "--root", "1")


class GraphFileTest(ReaderTest):
    def test_repeated_roots_count_once(self):
        self.assertEqual(self.graph(graph_file([8, 99], [[], [NULL, 0]], [1, 0, 1])),
                         ([8, 99], [[], [NULL, 0]], [1, 0]))

    def test_damage_is_found_at_its_offset(self):
        good = graph_file([8, 8], [[1], [0]], [0])

        def with_count(index, count):
            return good[:8 + 8 * index] + struct.pack("<Q", count) + good[16 + 8 * index:]

        self.assert_refused(graph_file([8, 8], [[1], [2]], [0]), "offset 52: .* is object 2")
        self.assert_refused(graph_file([8], [[]], [NULL]), "offset 40: one of the roots")
        self.assert_refused(graph_file([], [], []), "no objects")
        self.assert_refused(good + b"\0", "offset 60: unexpected bytes")
        self.assert_refused(b"GRAYSET2" + good[8:], "unsupported .graph version")
        self.assert_refused(with_count(0, 2**40), "offset 8: .* more than the limit")
        self.assert_refused(with_count(0, 4 * 10**9), "offset 60: the file is truncated")
        self.assert_refused(with_count(1, 2**62), "offset 16: .* but the objects have 2")
        self.assert_refused(with_count(2, 4 * 10**9), "offset 60: the file is truncated")


class V8Test(ReaderTest):
    expected = ([0, 48, 24, 40, 64, 32], [[1, 2], [], [3, 2], [5, 5], [], []], [0])

    def test_a_weak_map_value_hangs_on_its_key_alone(self):
        self.assertEqual(self.graph(compact(snapshot(WEAK_MAP))), self.expected)
        self.assertEqual(self.inspect(self.name)["weak_references_dropped"], 4)

    def test_fields_are_placed_by_the_meta(self):
        moved = snapshot(WEAK_MAP, ["edge_count", "new", "id", "type", "self_size", "name"],
                         ["to_node", "type", "name_or_index"])
        self.assertEqual(self.graph(compact(moved)), self.expected)

    def test_a_reformatted_snapshot_gives_the_same_graph(self):
        text = json.dumps(snapshot(WEAK_MAP), indent=2, sort_keys=True)
        self.assertEqual(self.graph("\ufeff" + text.replace("\n", "\r\n")), self.expected)

    def test_a_snapshot_of_many_windows_is_read_exactly(self):
        pick = random.Random(1).randrange
        slots = [[pick(20000) for _ in range(pick(4))] for _ in range(20000)]
        sizes = [pick(10**pick(1, 9)) for _ in slots]
        nodes = [("object", "A", size, [("property", "x", target) for target in own])
                 for size, own in zip(sizes, slots)]
        for comma in b",", b"\n,":
            self.assertEqual(self.graph(compact(snapshot(nodes)).replace(b",", comma)),
                             (sizes, slots, [0]))

    def test_labels_are_types_and_never_data(self):
        self.assertEqual(self.labels(compact(snapshot(WEAK_MAP))),
                         ["(unnamed)", "(unnamed)", "Key", "Value", "(closure)", "(string)"])

    def test_a_size_past_the_limit_is_cut_with_a_note(self):
        data = compact(snapshot([("object", "A", 2**33, [])]))
        self.assertEqual(self.graph(data)[0], [2**32 - 1])
        self.assertIn("4 GiB", self.inspect(self.name)["notice"])

    def test_inconsistent_snapshots_are_refused(self):
        for section, index, value, cause in [
                ("edges", 2, 7, "leads to 7, where no node"), ("edges", 2, 36, "leads to 36"),
                ("edges", 0, 7, "edge type 7"), ("nodes", 4, 4, "fewer edges"),
                ("nodes", 4, 2, "more edges"), ("nodes", 4, 10**12, "slots; the limit"),
                ("nodes", 1, 99, "string 99"), ("nodes", 3, -1, "whole numbers"),
                ("nodes", 3, 1.5, "whole numbers"), ("edges", 3, [1], "whole numbers"),
                ("strings", 0, None, "only strings"),
                ("snapshot", "node_count", 10**12, "there are 6 nodes"),
                ("snapshot", "edge_count", 9, "there are 10 edges"),
                ("snapshot", "meta", {}, 'lack "type"')]:
            document = snapshot(WEAK_MAP)
            document[section][index] = value
            self.assert_refused(compact(document), r"byte offset \d+: .*" + cause)
        good = compact(snapshot(WEAK_MAP))
        self.assert_refused(good.replace(b'"edges"', b'"links"'), 'lacks "edges"')
        self.assert_refused(good.replace(b'"trace_tree"', b'"nodes"'), "twice")
        self.assert_refused(good.replace(b",48,", b",048,"), "damaged JSON")
        self.assert_refused(good + good, "damaged JSON")

    def test_json_limits(self):
        self.assert_refused('{"snapshot":' + "[" * 10**6, "nests deeper than the limit")
        self.assert_refused('{"snapshot":"' + "x" * (20 << 20), "longer than the limit")


class HprofTest(ReaderTest):
    slots = [[NULL] * 4, [0, NULL, NULL, NULL, 2, 4], [NULL] * 4, [1, 5, 3],
             [2, 3, NULL, NULL, 3], [], []]

    def test_both_identifier_widths_and_both_spellings_of_names(self):
        self.assertEqual(self.graph(Hprof(8).sample()),
                         ([20, 36, 20, 44, 48, 20, 24], self.slots, [4, 0]))
        self.assertEqual(self.graph(Hprof(4).sample(".")),
                         ([12, 20, 12, 24, 24, 12, 16], self.slots, [4, 0]))
        facts = self.inspect(self.name)
        self.assertEqual(facts["weak_references_dropped"], 1)
        self.assertIn("became null: 1", facts["notice"])

    def test_labels_are_written_as_in_java(self):
        self.assertEqual(self.labels(Hprof().sample()),
                         ["java.lang.Class"] * 3 + ["app.Entry", "app.Entry[]", "byte[]", "byte[]"])

    def test_only_the_first_dump_is_read_and_the_user_is_told(self):
        hprof = Hprof()
        second = (hprof.string(4, "other") + hprof.class_name(0x100, 2) +
                  hprof.segments(hprof.byte_array(8, b"")))
        self.assertEqual(self.graph(hprof.sample() + second)[1], self.slots)
        self.assertIn("holds 2 heap dumps", self.grayset("inspect", self.name).stderr)

    def test_objects_at_any_addresses_come_in_address_order(self):
        hprof, pick = Hprof(), random.Random(2)
        for address_of in (lambda: 8 * pick.randrange(1, 50000), lambda: pick.randrange(1, 2**64)):
            addresses = sorted({address_of() for _ in range(5000)})
            slots = [pick.choices(range(len(addresses)), k=pick.randrange(6)) for _ in addresses]
            records = [hprof.array(address, 0, [addresses[target] for target in own])
                       for address, own in zip(addresses, slots)]
            pick.shuffle(records)
            self.assertEqual(self.graph(hprof.header() + hprof.segments(*records))[1],
                             [[NULL, *own] for own in slots])

    def test_inconsistent_dumps_are_refused(self):
        hprof = Hprof()
        for body, cause in [
                (hprof.instance(8, 16), "offset 40: .* class 0x10 is not in the dump"),
                (hprof.instance(8, 16) + hprof.klass(16, 24), "superclass 0x18 is not in"),
                (hprof.instance(8, 16) + hprof.klass(16, 16), "cycle"),
                (hprof.instance(8, 16) + hprof.klass(16, 0, [(1, OBJECT)]), "declares more"),
                (hprof.instance(8, 16) + hprof.instance(24, 16, b"x"), "another of its class"),
                (hprof.byte_array(8, b"") * 2, "offset 58: two objects have the address 0x8"),
                (hprof.byte_array(8, b"xx")[:-1], "past the end of its segment"),
                (hprof.array(8, 0, [])[:13] + b"\x10\0\0\0" + bytes(8), "truncated"),
                (b"\x77", "offset 40: unknown heap record 0x77")]:
            self.assert_refused(hprof.header() + hprof.segments(body), cause)
        self.assert_refused(hprof.sample()[:-9], "before its end record")

    def test_a_pipe_is_refused_by_name(self):
        self.assertIn(b"not a pipe", self.inspect_pipe(Hprof().sample()).stderr)


class RubyTest(ReaderTest):
    dump = (FIXTURES / "ruby/small.heap").read_text()

    def test_objects_come_in_address_order_without_shapes(self):
        self.assertEqual(self.graph(self.dump),
                         ([640, 40, 40, 200], [[], [0, 3], [], [1, NULL, 1]], [3, 0]))
        self.assertEqual(self.labels(self.dump), ["CLASS", "Order", "STRING", "ARRAY"])

    def test_a_line_may_be_longer_than_the_window(self):
        references = ", ".join(['"0x7f0028"'] * 200000)
        line = f'{{"address":"0x8", "type":"ARRAY", "references":[{references}]}}\n'
        self.assertEqual(self.graph(self.dump + line)[1][0], [1] * 200000)

    def test_inconsistent_dumps_are_refused(self):
        self.assert_refused(self.dump * 2, "a second object at 0x7f00a0")
        self.assert_refused(self.dump.split("\n", 2)[2], "no ROOT lines")
        self.assert_refused(self.dump.replace("0xbad0", "0xbaz0"), '"0xbaz0" is not an address')
        self.assert_refused(self.dump.replace('"0xbad0"', "12"), "must hold addresses")
        self.assert_refused(self.dump[:-5], f"offset {len(self.dump) - 5}: the file is truncated")
        self.assert_refused(self.dump + "[]", "not a line of a Ruby heap dump")


if __name__ == "__main__":
    unittest.main()
