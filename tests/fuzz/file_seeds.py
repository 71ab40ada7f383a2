"""Seeds for the file formats. Most are uncompressed, so that a change reaches the decoders."""

import bz2
import io
import json
import lzma
import re
import struct
import zlib

import fastavro
import pyarrow as pa
import pyarrow.orc
from sample_columns import GROUPS, HADOOP_CODECS, compressed_by, row_type
from synced_by_hand import blocks, columnar, counted, number, records

from fuzz.seed import TESTS, table_file

MIXED = [GROUPS["integers"][0], GROUPS["strings"][0]]
FLAT = {name: columns for name, columns in GROUPS.items() if name != "union"}
SAMPLE = b"a sample that repeats, a sample that repeats, " + bytes(70) + bytes(range(70))
SERDES = {
    "OpenCSV": ["csv", "spark_csv"],
    "openx": ["openx_json"],
    "Json|JSONFILE": ["json", "spark_json"],
    "RegexSerDe": ["regex"],
    "MultiDelimit": ["multi_delimited"],
    "": ["delimited"],
}
TEXT_OPTIONS = [
    {},
    {"escape.delim": "\\", "serialization.null.format": "7", "skip.header.line.count": 1},
    {"serialization.encoding": "Shift_JIS", "skip.footer.line.count": 2},
    {"timestamp.formats": "yyyy-MM-dd HH:mm:ss.SSS,dd MMM yy hh:mm a Z,millis"},
]
SPARK_OPTIONS = {"header": "true", "comment": "#", "ignoreleadingwhitespace": "true", "sep": ","}


def files_of_sql_tests():
    """Each file of a test, with the table that is next declared."""
    record = re.compile(
        r"---- file \S+\n((?:\".*\n)+)"
        r"(?=(?s:.*?)CREATE EXTERNAL TABLE \w+\s+\((.*?)\)\s+([A-Z][^;]*))"
    )
    for path in sorted([*TESTS.glob("sql/text/*.test"), *TESTS.glob("sql/serde/*.test")]):
        for quoted, columns, clauses in record.findall(path.read_text()):
            content = "".join(map(json.loads, quoted.splitlines())).encode(errors="replace")
            kind = "struct<" + re.sub(r"(^|,)\s*(\w+) ", r"\1\2:", columns) + ">"
            pairs = dict(re.findall(r"'([\w.]+)'='(.*?)'[,)]", clauses.replace("\\\\", "\\")))
            for words, key in ("FIELDS", "field"), ("ITEMS", "collection"), ("KEYS", "mapkey"):
                for delimiter in re.findall(rf"{words} TERMINATED BY '(.)'", clauses):
                    pairs[f"{key}.delim"] = delimiter
            for target in next(SERDES[mark] for mark in SERDES if re.search(mark, clauses)):
                yield target, table_file(kind, content, pairs)


def text(maker):
    yield from files_of_sql_tests()
    groups = list(GROUPS.values())
    for columns, path in zip(groups, maker.write([(c, 20) for c in groups]), strict=True):
        for options in TEXT_OPTIONS:
            yield "delimited", table_file(row_type(columns), path.read_bytes(), options)
        commas = path.read_bytes().replace(b"\x01", b",")
        yield "spark_csv", table_file(row_type(columns), commas, SPARK_OPTIONS)
        for content in (path.read_bytes(), b'Title\nc0,c1\n"a,b",\xe9,31.01.2026\n' + commas):
            yield "diagnosis", table_file(row_type(columns), content)
    groups = list(FLAT.values())
    paths = maker.write([(columns, 5, "STORED AS JSONFILE") for columns in groups])
    for columns, path in zip(groups, paths, strict=True):
        for target in ("json", "openx_json", "spark_json"):
            yield target, table_file(row_type(columns), path.read_bytes())
    for path in maker.write([(MIXED, 30, "", compressed_by(codec)) for codec in HADOOP_CODECS]):
        yield (
            "delimited",
            table_file(row_type(MIXED), path.read_bytes() * 2, name="t" + path.suffix),
        )


def avro_record(**fields):
    listed = [{"name": name, **field} for name, field in fields.items()]
    return {"type": "record", "name": "row", "fields": listed}


def logical(kind, meaning, **more):
    return {"type": {"type": kind, "logicalType": meaning, **more}}


AVRO_MARKER = b"sixteen  bytes.."
ENUM = {"type": "enum", "name": "e", "symbols": ["A", "B"], "default": "A"}
NESTED = {"type": "map", "values": {"type": "array", "items": ["null", "long", "string"]}}
AVRO_FILES = [
    (
        "struct<a:string,b:binary,c:decimal(6,2)>",
        avro_record(
            a={"type": ENUM},
            b={"type": {"type": "fixed", "name": "f", "size": 2}},
            c=logical("fixed", "decimal", name="d", size=3, precision=6, scale=2),
        ),
        {"a": "B", "b": b"xy", "c": b"\0\1\2"},
    ),
    (
        "struct<a:timestamp,b:timestamp,c:bigint>",
        avro_record(
            a=logical("long", "timestamp-millis"),
            b=logical("long", "local-timestamp-micros"),
            c={"type": "int", "field-id": 3},
        ),
        {"a": 1_700_000_000_000, "b": -(10**16), "c": 7},
    ),
    (
        "struct<b:map<string,array<uniontype<bigint,string>>>>",
        avro_record(a={"type": ["null", "row"]}, b={"type": NESTED}),
        {"a": {"a": None, "b": {}}, "b": {"k": [1, None, "s"]}},
    ),
]
EVOLVED = avro_record(
    n={"type": ["null", "double"], "aliases": ["c"]},
    e={"type": ENUM, "default": "B"},
    m={"type": NESTED, "default": {"k": [None]}},
)


def avro(maker):
    orders = [(columns, 12, "STORED AS AVRO") for columns in GROUPS.values()]
    for codec in ("deflate", "snappy", "zstandard", "bzip2", "xz"):
        settings = {"hive.exec.compress.output": "true", "avro.output.codec": codec}
        orders.append((MIXED, 40, "STORED AS AVRO", settings | {"avro.mapred.sync.interval": 100}))
    for order, path in zip(orders, maker.write(orders), strict=True):
        content = path.read_bytes()  # It ends in its random marker.
        yield "avro", table_file(row_type(order[0]), content.replace(content[-16:], AVRO_MARKER))
    for kind, schema, row in AVRO_FILES:
        file = io.BytesIO()
        zone = {"writer.time.zone": "Asia/Tokyo", "writer.proleptic": "false"}
        marks = {"sync_interval": 40, "sync_marker": AVRO_MARKER}
        fastavro.writer(file, schema, [row] * 9, metadata=zone, **marks)
        yield "avro", table_file(kind, file.getvalue())
        evolved = "struct<n:double,e:string,m:map<string,array<uniontype<bigint,string>>>>"
        literal = {"avro.schema.literal": json.dumps(EVOLVED)}
        yield "avro", table_file(evolved, file.getvalue(), literal)
        yield "avro_schema", json.dumps(schema).encode()
    yield "avro_schema", json.dumps(EVOLVED).encode()
    yield "deflate", zlib.compress(SAMPLE, wbits=-15)
    yield "bzip2", bz2.compress(SAMPLE, 1)
    yield "xz", lzma.compress(SAMPLE, preset=0)
    for target, codec in ("snappy", "snappy"), ("lz4", "lz4_raw"), ("zstd", "zstd"):
        yield target, pa.compress(SAMPLE, codec, asbytes=True)


# LazyBinary's values, as the cells of an RCFile hold them.
BINARY_CELLS = {
    "boolean": b"\1",
    "smallint": b"\1\2",
    "bigint": number(70_000),
    "double": struct.pack(">d", 2.5),
    "decimal(9,2)": number(1) + counted(b"\1\2"),
    "date": number(19_000),
    "timestamp": struct.pack(">I", 1 << 31 | 1_700_000_000) + number(321),
    "char(3)": b"text",
    "array<string>": number(3) + b"\5" + counted(b"a") + counted(b"bc"),
    "map<int,float>": number(2) + b"\7" + number(1) + bytes(4) + number(2),
    "struct<a:tinyint,b:binary>": b"\3\7" + counted(b"xy"),
    "uniontype<int,string>": b"\1" + counted(b"s"),
}


def synced(_maker):
    groups = [[[b"%d" % n, b"a\2name %d" % n] for n in range(start, start + 4)] for start in (0, 4)]
    kind = "struct<c0:int,c1:array<string>>"
    for pack in (bytes, zlib.compress):
        yield "sequence", table_file(kind, records(groups, pack))
        yield "rcfile", table_file(kind, columnar(groups, pack))
    yield "sequence", table_file(kind, blocks(groups), {"serialization.encoding": "ISO-8859-1"})
    for kind, cell in BINARY_CELLS.items():
        row = f"struct<c0:{kind},c1:int>"
        yield "binary_rcfile", table_file(row, columnar([[[cell, b"\7"]] * 3], bytes))
        if "<" in kind:
            cell = struct.pack(">i", len(cell)) + cell
        elif "char" in kind:
            cell = counted(cell)
        yield "binary_sequence", table_file(row, records([[[b"\3", cell, b"\7"]] * 3], bytes, b""))


def orc(maker):
    indexed = {"orc.compress": "NONE", "orc.row.index.stride": 16, "orc.bloom.filter.columns": "c0"}
    orders = [
        (columns, 40, "STORED AS ORC", indexed | more)
        for columns in GROUPS.values()
        for more in ({}, {"orc.write.format": "0.11", "orc.bloom.filter.columns": "none"})
    ]
    for codec in ("ZLIB", "SNAPPY", "LZ4", "ZSTD"):
        settings = indexed | {"orc.compress": codec, "orc.compress.size": 64}
        orders.append((MIXED, 60, "STORED AS ORC", settings))
    orders.append(
        (GROUPS["small"], 2500, "STORED AS ORC", indexed | {"orc.row.index.stride": 1000})
    )
    for order, path in zip(orders, maker.write(orders), strict=True):
        yield "orc", table_file(row_type(order[0]), path.read_bytes())
    for columns in FLAT.values():
        file = io.BytesIO()
        stripes = {"batch_size": 30, "stripe_size": 1, "dictionary_key_size_threshold": 0.5}
        pa.orc.write_table(maker.arrow(columns, 60), file, row_index_stride=20, **stripes)
        yield "orc", table_file(row_type(columns), file.getvalue())
    yield "lzo", b"\x16hello\x27\x10\x00\x40\x00\x01abcd\x11\x00\x00"
