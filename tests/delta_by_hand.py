"""Writes Delta tables action by action, for what no library here will write."""

import json
import struct
import uuid
import zlib
from itertools import groupby

import pyarrow as pa
import pyarrow.parquet as pq

Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
TEXTS = pa.map_(pa.string(), pa.string())
VECTOR = pa.struct(
    {
        "storageType": pa.string(),
        "pathOrInlineDv": pa.string(),
        "offset": pa.int32(),
        "sizeInBytes": pa.int32(),
        "cardinality": pa.int64(),
    }
)
ADD = {
    "path": pa.string(),
    "partitionValues": TEXTS,
    "size": pa.int64(),
    "stats": pa.string(),
    "deletionVector": VECTOR,
}
CHECKPOINT = {
    "add": pa.struct(ADD),
    "sidecar": pa.struct({"path": pa.string()}),
    "protocol": pa.struct(
        {"minReaderVersion": pa.int32(), "readerFeatures": pa.list_(pa.string())}
    ),
    "metaData": pa.struct(
        {
            "schemaString": pa.string(),
            "partitionColumns": pa.list_(pa.string()),
            "configuration": TEXTS,
        }
    ),
}


def z85(raw):
    raw += b"\0" * (-len(raw) % 4)
    words = struct.unpack(f">{len(raw) // 4}I", raw)
    return "".join(Z85[word // 85**power % 85] for word in words for power in range(4, -1, -1))


def bitmap(positions):
    """The magic number and a portable Roaring bitmap, for positions below 2^32."""
    groups = [
        (high, [position & 0xFFFF for position in group])
        for high, group in groupby(sorted(positions), lambda position: position >> 16)
    ]
    bodies = [
        struct.pack(f"<{len(lows)}H", *lows)
        if len(lows) <= 4096
        else sum(1 << low for low in lows).to_bytes(8192, "little")
        for _, lows in groups
    ]
    head = struct.pack("<IQIII", 1681511377, 1, 0, 12346, len(groups))
    head += b"".join(struct.pack("<HH", high, len(lows) - 1) for high, lows in groups)
    offset = 8 + 8 * len(groups)
    for body in bodies:
        head += struct.pack("<I", offset)
        offset += len(body)
    return head + b"".join(bodies)


def framed(vector):
    return struct.pack(">I", len(vector)) + vector + struct.pack(">I", zlib.crc32(vector))


def field(name, kind, **metadata):
    notes = {f"delta.columnMapping.{key}": value for key, value in metadata.items()}
    return {"name": name, "type": kind, "nullable": True, "metadata": notes}


def record(*fields):
    return {"type": "struct", "fields": list(fields)}


def protocol(*features, version=3):
    return {"protocol": {"minReaderVersion": version, "readerFeatures": list(features)}}


def metadata(*fields, keys=(), **configuration):
    return {
        "metaData": {
            "schemaString": json.dumps(record(*fields)),
            "partitionColumns": list(keys),
            "configuration": {f"delta.{key}": value for key, value in configuration.items()},
        }
    }


def remove(action):
    return {"remove": action["add"]}


class DeltaTable:
    def __init__(self, root):
        self.root = root
        self.log = root / "_delta_log"
        self.log.mkdir(parents=True)
        self.version = -1
        self.files = 0

    def add(self, rows, partition=None, stats=None, **options):
        """Writes a data file, and gives the action that adds it."""
        self.files += 1
        path = self.root / f"part-{self.files}.parquet"
        pq.write_table(pa.table(rows), path, **options)
        add = {"path": path.name, "partitionValues": partition or {}, "size": path.stat().st_size}
        return {"add": {**add, "stats": json.dumps(stats) if stats else None}}

    def masked(self, action, positions, storage="u"):
        """The same file with a deletion vector."""
        raw = bitmap(positions)
        vector = {"storageType": storage, "sizeInBytes": len(raw), "cardinality": len(positions)}
        if storage == "i":
            vector["pathOrInlineDv"] = z85(raw)
        else:
            name = uuid.uuid5(uuid.NAMESPACE_URL, action["add"]["path"] + raw.hex())
            path = self.root / "ab" / f"deletion_vector_{name}.bin"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(b"\1padding" + framed(raw))
            vector["pathOrInlineDv"] = path.as_uri() if storage == "p" else "ab" + z85(name.bytes)
            vector["offset"] = 8
        return {"add": {**action["add"], "deletionVector": vector}}

    def write(self, name, actions, schema=None):
        path = self.log / name
        path.parent.mkdir(exist_ok=True)
        if name.endswith(".json"):
            path.write_text("".join(json.dumps(action) + "\n" for action in actions))
        else:
            pq.write_table(pa.Table.from_pylist(actions, pa.schema(schema or CHECKPOINT)), path)
        return path

    def commit(self, *actions):
        self.version += 1
        return self.write(f"{self.version:020}.json", actions)

    def forget_commits(self):
        for version in range(self.version + 1):
            (self.log / f"{version:020}.json").unlink(missing_ok=True)
