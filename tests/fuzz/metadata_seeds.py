"""Seeds for what describes tables."""

import json
import struct
import subprocess
from pathlib import Path

from delta_by_hand import bitmap, field, record
from iceberg_by_hand import DATA_FILE, MANIFEST, MANIFEST_LIST, IcebergTable, write_avro
from sample_columns import data_files
from sample_lakes import delta_table, iceberg_table

from fuzz.seed import TESTS, archive, lines, properties, tree

TRANSFORMS = ["identity", "bucket[4]", "truncate[2]", "void"]
PROJECTIONS = [
    ("string", {"type": "enum", "values": "a,b,name 7"}),
    ("int", {"type": "integer", "range": "-5,90", "interval": 3, "digits": 4}),
    ("string", {"type": "injected"}),
    ("date", {"type": "date", "format": "yyyy-MM-dd", "range": "2024-01-01,NOW+3DAYS"}),
    (
        "string",
        {
            "type": "date",
            "format": "yy/M/dd'T'HH:mm:ss.SSS",
            "range": "NOW-2YEARS,NOW",
            "interval": 2,
            "interval.unit": "MONTHS",
        },
    ),
]
LOCATIONS = [
    "file:///table/../table/{a,e}/[b-c]*.t?t",
    "s3a://key:secret@bucket/a%20b//c/",
    "hdfs://[::1]:8020/a/./b",
    "https://host:443/?password=a+b",
    "10ms",
]
STATUS = {"pathSuffix": "a", "type": "FILE", "length": 7, "modificationTime": 1, "fileId": 2}
HDFS_REPLIES = [
    {"FileStatus": STATUS},
    {"FileStatuses": {"FileStatus": [STATUS]}},
    {
        "DirectoryListing": {
            "partialListing": {"FileStatuses": {"FileStatus": [STATUS]}},
            "remainingEntries": 1,
        }
    },
    {"boolean": True, "Token": {"urlString": "t"}},
    {"RemoteException": {"exception": "E", "javaClassName": "a.E", "message": "m"}},
]
ED25519_KEY_HEADER = bytes.fromhex("302e020100300506032b657004220420")
COLUMNS = [{"Name": "a", "Type": "int", "Comment": "c"}]
GLUE_TABLE = {
    "Name": "t",
    "TableType": "EXTERNAL_TABLE",
    "CreateTime": 1.7e9,
    "Values": ["1"],
    "PartitionKeys": COLUMNS,
    "Parameters": {"k": "v"},
    "StorageDescriptor": {
        "Columns": COLUMNS,
        "NumberOfBuckets": 4,
        "SortColumns": [{"Column": "a", "SortOrder": 1}],
        "SerdeInfo": {"SerializationLibrary": "s", "Parameters": {}},
        "SkewedInfo": {"SkewedColumnNames": ["a"], "SkewedColumnValues": ["1"]},
    },
}

FIELDS = [{"name": "A", "type": "int", "comment": ""}]
FIGURES = dict.fromkeys(["nulls", "distinct", "longest", "average_length", "trues", "falses"], 1)
EMBEDDED_RECORDS = [
    {"k": "v"},
    ["a", "b"],
    FIELDS,
    {
        "columns": FIELDS,
        "input_format": "i",
        "output_format": "o",
        "serde": "s",
        "serde_parameters": {"k": "v"},
        "bucket_count": 4,
        "bucket_columns": ["a"],
        "sort_columns": [{"name": "a", "ascending": True}],
        "skewed_columns": ["a"],
        "skewed_values": [["1"]],
        "stored_as_directories": False,
    },
    FIGURES | {"type": "decimal(5,2)", "low": "-1.5", "high": "999.99"},
    FIGURES | {"type": "date", "low": "", "high": "2024-02-29"},
]
SITE_FILE = """<?xml version="1.0"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property><name>fs.default.name</name><value>${a}/${x${given}}</value>
    <final>true</final></property>
  <property name="a" value="${hiveconf:b} ${env.UNSET:-d} ${env:UNSET-e} ${system:java.io.tmpdir}"/>
  <property name="b" value="${b}${b} &amp; ${ $"/>
  <xi:include href="file:///absent">
    <xi:fallback><property name="x1" value="y"/></xi:fallback>
  </xi:include>
</configuration>
"""
METASTORE_SETTINGS = [
    {},
    {"metastore.client.socket.timeout": "10s", "hive.metastore.connect.retries": 2},
    {
        "hive.metastore.client.thrift.transport.mode": "http",
        "hive.metastore.client.http.additional.headers": "A=1, b=2",
    },
    {
        "hive.metastore.sasl.enabled": "true",
        "hive.metastore.kerberos.principal": "hive/_HOST@A",
        "hadoop.rpc.protection": "privacy,integrity",
    },
]


def bounded_iceberg_table(root, transform):
    """With what a filter skips by: a transform, a manifest's summary, and a file's bounds."""

    def listed(*fields):
        members = [{"name": name, "type": kind, "field-id": n} for n, name, kind in fields]
        record = {"type": "record", "name": f"r{fields[0][0]}", "fields": members}
        return {"type": "array", "items": record}

    table = IcebergTable(root, [(1, "id", "long"), (2, "name", "string")], key=2)
    table.metadata["partition-specs"][0]["fields"][0]["transform"] = transform
    table.metadata["properties"]["schema.name-mapping.default"] = '[{"field-id":1,"names":["i"]}]'
    file = table.file("avro", [(1, "id", "long")], [(7,)], None if "b" in transform else "a")
    table.commit(file)
    bounds = {"lower_bounds": 125, "upper_bounds": 128}
    fields = [
        (n, name, listed((n + 1, "key", "int"), (n + 2, "value", "bytes")))
        for name, n in bounds.items()
    ]
    file |= {name: [{"key": 1, "value": struct.pack("<q", 7)}] for name in bounds}
    manifest = [*MANIFEST[:2], (2, "data_file", DATA_FILE[1:6] + fields)]
    write_avro(root / "2.avro", manifest, [{"status": 1, "data_file": file}])
    summary = listed((509, "contains_null", "boolean"), (510, "low", "bytes"), (511, "up", "bytes"))
    entry = table.manifests[0] | {
        "manifest_length": (root / "2.avro").stat().st_size,
        "partitions": [{"contains_null": False, "low": b"a", "up": b"b"}],
    }
    write_avro(root / "3.avro", [*MANIFEST_LIST, (507, "partitions", summary)], [entry])


def lakes(maker):
    for checkpoint in ("", "json", "parquet"):
        root = maker.scratch / f"delta-{checkpoint}"
        delta_table(root, checkpoint)
        yield "delta", archive(root, [p for p in data_files(root) if not p.name.startswith("part")])
    roots = []
    for deletes in ("positions", "equality", "vector"):
        roots.append(iceberg_table(maker.scratch / deletes, [deletes]).root)
    for number, transform in enumerate(TRANSFORMS):
        roots.append(maker.scratch / f"bounded-{number}")
        bounded_iceberg_table(roots[-1], transform)
    for root in roots:  # Each reads as a table that has been moved.
        yield "iceberg", archive(root, [p for p in data_files(root) if p.name != "1.avro"])
    yield "vector", lines(4) + bitmap([1, 2, 7, 70_000])
    native = bitmap([1, 7])[16:]
    yield "vector", lines(2) + struct.pack("<III", 1681511376, 1, len(native)) + native


def records(_maker):
    for journal in sorted(TESTS.glob("data/warehouse/*/*/.skep")):
        yield "journal", archive(journal.parent, sorted(filter(Path.is_file, journal.rglob("*"))))
    for manifest in sorted(TESTS.glob("data/**/manifest.json")):
        yield "trash", archive(manifest.parent.parent, [manifest])
    events = {"bucket_00000": b"ORC", "bucket_00001": b"ORC", "bucket_00001_1": b"ORC"}
    streamed = {"bucket_00000_flush_length": struct.pack(">QQ", 0, 3) + b"\0"}
    yield "contents", tree(events | streamed | {"_orc_acid_version": b"2", "000000_0": b"ORC"})
    data = {"a": b"1", "b/c": b"2", "b/_d": b"3"}
    for paths in (b"file:/table/a\r\n\n/table/b\n", b"file:///table/*"):
        yield "symlinks", tree(data | {"manifests/m": paths})
    for stored in EMBEDDED_RECORDS:
        yield "record", json.dumps(stored).encode()


def settings(_maker):
    yield "site", SITE_FILE.encode()
    for pairs in METASTORE_SETTINGS:
        yield "metastore", properties(pairs) + b"thrift://a:9083/, THRIFT://[::1]:1,[::1],b"
    for size in ("8GB", " 1.5 gib", "1024"):
        yield "memory", size.encode()
    yield "history", lines(r"SELECT 1\nFROM t; -- \\n", "", "SET 'fs.s3a.secret.key' = x;\\")


def fixed_certificate(folder):
    """Ed25519 signs without chance, so the same key and dates give the same bytes."""
    (folder / "key").write_bytes(ED25519_KEY_HEADER + bytes(32))
    request = (
        "openssl req -x509 -key key -subj /CN=a -outform DER -set_serial 1"
        " -not_before 20240101000000Z -not_after 20340101000000Z"
    )
    return subprocess.check_output(request.split(), cwd=folder)


def names(maker):
    for name in ("base_0000005_v0000012", "delete_delta_1_5_0002", "bucket_00003_1", "03_0_copy_1"):
        yield "acid", name.encode()
    array = {
        "type": "array",
        "elementType": {"type": "map", "keyType": "long", "valueType": "date"},
    }
    schema = json.dumps(record(field("a", array), field("b", "decimal(5,2)")))
    key = "spark.sql.sources.schema"
    yield "spark", properties({key: schema})
    parts = {f"{key}.numParts": 2, f"{key}.part.0": schema[:9], f"{key}.part.1": schema[9:]}
    yield "spark", properties(parts)
    for kind, pairs in PROJECTIONS:
        pairs = {f"projection.k.{name}": value for name, value in pairs.items()}
        yield "projection", lines(kind) + properties(pairs)
    for location in LOCATIONS:
        yield "location", location.encode()
    for reply in HDFS_REPLIES:
        yield "hdfs", json.dumps(reply).encode()
    yield "glue", json.dumps(GLUE_TABLE).encode()
    certificate = fixed_certificate(maker.scratch)
    entry = b"\0\5X.509" + struct.pack(">I", len(certificate)) + certificate
    start = struct.pack(">II", 2, 1)
    yield "jks", start + struct.pack(">IHcq", 2, 1, b"a", 0) + entry + bytes(20)
    yield "jks", start + struct.pack(">IHcqIcI", 1, 1, b"a", 0, 1, b"k", 1) + entry + bytes(20)
