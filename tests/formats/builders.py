"""Builds small graph files and heap dumps. Run it to rewrite the generated files in fixtures/."""
import json
import pathlib
import struct

FIXTURES = pathlib.Path(__file__).resolve().parent / "fixtures"
NULL = 0xFFFFFFFF


def graph_file(sizes, slots, roots):
    """`slots` has a list of targets for each object."""
    targets = [target for own in slots for target in own]
    words = [*sizes, *map(len, slots), *targets, *roots]
    return b"GRAYSET1" + struct.pack(f"<3Q{len(words)}I", len(sizes), len(targets), len(roots),
                                     *words)


def parse_graph_file(data):
    """The inverse of graph_file."""
    objects, slots, roots = struct.unpack_from("<3Q", data, 8)
    words = iter(struct.unpack(f"<{2 * objects + slots + roots}I", data[32:]))
    sizes, counts = ([next(words) for _ in range(objects)] for _ in range(2))
    return sizes, [[next(words) for _ in range(count)] for count in counts], list(words)


NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "detachedness"]
NODE_TYPES = ["hidden", "array", "string", "object", "closure", "synthetic"]
EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]


def snapshot(nodes, node_fields=NODE_FIELDS, edge_fields=("type", "name_or_index", "to_node")):
    """A node is (type, name, size, edges) and an edge (type, name, node); node i has id 2i + 1."""
    strings, node_rows, edge_rows = {}, [], []
    for index, (kind, name, size, edges) in enumerate(nodes):
        row = {"type": NODE_TYPES.index(kind), "name": strings.setdefault(name, len(strings)),
               "id": 2 * index + 1, "self_size": size, "edge_count": len(edges)}
        node_rows += [row.get(field, 0) for field in node_fields]
        for kind, name, target in edges:
            row = {"type": EDGE_TYPES.index(kind), "to_node": target * len(node_fields),
                   "name_or_index": strings.setdefault(name, len(strings))}
            edge_rows += [row[field] for field in edge_fields]
    meta = {"node_fields": node_fields, "node_types": [NODE_TYPES, "string", "number"],
            "edge_fields": edge_fields, "edge_types": [EDGE_TYPES, "string_or_number", "node"]}
    return {"snapshot": {"meta": meta, "node_count": len(nodes),
                         "edge_count": len(edge_rows) // len(edge_fields)},
            "nodes": node_rows, "edges": edge_rows, "trace_tree": [1, [2, []]],
            "strings": list(strings)}


def compact(document):
    return json.dumps(document, separators=(",", ":")).encode()


PAIR = "1 / part of key (Key @5) -> value (Value @7) pair in WeakMap (table @3)"
WEAK_MAP = [
    ("synthetic", "", 0, [("element", "", 1), ("shortcut", "key", 2), ("weak", "cache", 4)]),
    ("array", "", 48, [("weak", "3", 2), ("weak", "4", 3), ("internal", PAIR, 3)]),
    ("object", "Key", 24, [("internal", PAIR, 3), ("property", "self", 2)]),
    ("object", "Value", 40, [("property", "text", 5), ("hidden", "", 5)]),
    ("closure", "callback", 64, []),
    ("string", "a secret", 32, []),
]

OBJECT, BYTE, INT = 2, 8, 10


class Hprof:
    """Each method returns the bytes of one record."""

    def __init__(self, id_bytes=8):
        self.id_bytes = id_bytes

    def ids(self, *values):
        return b"".join(value.to_bytes(self.id_bytes, "big") for value in values)

    def header(self):
        return b"JAVA PROFILE 1.0.2\0" + struct.pack(">IQ", self.id_bytes, 0)

    def record(self, tag, body=b""):
        return struct.pack(">BII", tag, 0, len(body)) + body

    def string(self, key, text):
        return self.record(0x01, self.ids(key) + text.encode())

    def class_name(self, address, string):
        return self.record(0x02, bytes(4) + self.ids(address) + bytes(4) + self.ids(string))

    def segments(self, *bodies):
        return b"".join(self.record(0x1C, body) for body in bodies) + self.record(0x2C)

    def root(self, address, tag=0xFF):
        details = {0xFF: 0, 1: self.id_bytes, 2: 8, 3: 8, 4: 4, 5: 0, 6: 4, 7: 0, 8: 8}[tag]
        return bytes([tag]) + self.ids(address) + bytes(details)

    def klass(self, address, superclass=0, fields=(), constants=(), statics=()):
        return b"".join([
            b"\x20", self.ids(address), bytes(4), self.ids(superclass, 0, 0, 0, 0, 0), bytes(4),
            struct.pack(">H", len(constants)),
            *(b"\0\0\x02" + self.ids(value) for value in constants),
            struct.pack(">H", len(statics) + 1), self.ids(4) + bytes([INT]) + bytes(4),
            *(self.ids(4) + b"\x02" + self.ids(value) for value in statics),
            struct.pack(">H", len(fields)),
            *(self.ids(name) + bytes([kind]) for name, kind in fields)])

    def instance(self, address, klass, data=b""):
        return (b"\x21" + self.ids(address) + bytes(4) + self.ids(klass) +
                struct.pack(">I", len(data)) + data)

    def array(self, address, klass, elements):
        return (b"\x22" + self.ids(address) + struct.pack(">II", 0, len(elements)) +
                self.ids(klass, *elements))

    def byte_array(self, address, data):
        return b"\x23" + self.ids(address) + struct.pack(">IIB", 0, len(data), BYTE) + data

    def sample(self, slash="/"):
        """Instances come before their classes, and out of address order. In address order:
        Reference, Entry (extends it), Entry[], an Entry, an array, and two byte arrays."""
        names = [f"java{slash}lang{slash}ref{slash}Reference", f"app{slash}Entry",
                 f"[Lapp{slash}Entry;", "referent", "next"]
        return b"".join([
            self.header(), *(self.string(key, name) for key, name in enumerate(names, 1)),
            *(self.class_name(0x100 * key, key) for key in (1, 2, 3)),
            self.segments(
                self.array(0x9000, 0x300, [0x1008, 0, 0xDEAD0, 0x1008]) +
                self.instance(0x1008, 0x200, bytes(4) + self.ids(0xA000, 0xB000, 0x1008)),
                self.byte_array(0xB000, b"a secret") + self.byte_array(0xA000, b"kept"),
                self.klass(0x200, 0x100, [(5, INT), (4, OBJECT)], [0x300], [0x9000]) +
                self.klass(0x100, 0, [(4, OBJECT), (5, OBJECT)]) + self.klass(0x300),
                b"".join(self.root(0x9000, tag) for tag in (0xFF, *range(1, 9))) +
                self.root(0) + self.root(0xBAD0) + self.root(0x100))])


def generated_fixtures():
    return {
        "graph/cycle.graph": graph_file([32, 0, 48, 16], [[1, NULL, 2], [0], [], [3]], [0, 2]),
        "v8/weak-map.heapsnapshot": compact(snapshot(WEAK_MAP)),
        "v8/sorted.heapsnapshot": json.dumps(snapshot(WEAK_MAP), sort_keys=True).encode(),
        "hprof/wide.hprof": Hprof(8).sample(),
        "hprof/narrow.hprof": Hprof(4).sample("."),
    }


if __name__ == "__main__":
    for name, data in generated_fixtures().items():
        (FIXTURES / name).write_bytes(data)
