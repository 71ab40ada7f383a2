"""Writes Iceberg tables file by file, for what no library here will write."""

import json

import fastavro
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
from delta_by_hand import bitmap, framed

ARROW_TYPES = {"int": pa.int32(), "long": pa.int64(), "string": pa.string(), "float": pa.float32()}
POSITION_DELETES = [(2147483546, "file_path", "string"), (2147483545, "pos", "long")]


def column(number, name, kind, default=None):
    """`kind` is a primitive type, or a list of columns for a struct."""
    if isinstance(kind, list):
        kind = {"type": "struct", "fields": [column(*member) for member in kind]}
    return {"id": number, "name": name, "required": False, "type": kind, "initial-default": default}


def avro_record(name, columns, with_ids=True):
    return {
        "type": "record",
        "name": name,
        "fields": [
            {
                "name": label,
                "type": [
                    "null",
                    avro_record(f"r{number}", kind, with_ids) if isinstance(kind, list) else kind,
                ],
                **({"field-id": number} if with_ids else {}),
            }
            for number, label, kind in columns
        ],
    }


def arrow_fields(columns, key):
    return [
        pa.field(
            name,
            pa.struct(arrow_fields(kind, key)) if isinstance(kind, list) else ARROW_TYPES[kind],
            metadata={key: str(number)} if key else None,
        )
        for number, name, kind in columns
    ]


def write_avro(path, columns, records, with_ids=True):
    with path.open("wb") as file:
        schema = avro_record("row", columns, with_ids)
        fastavro.writer(file, schema, records, sync_interval=2000, sync_marker=b"sixteen  bytes..")


class IcebergTable:
    """A partition is the value of the identity field 1000, if the table has a `key`."""

    def __init__(self, root, columns, key=None):
        root.mkdir(exist_ok=True)
        self.root = root
        self.manifests = []
        self.files = 0
        spec = [{"source-id": key, "field-id": 1000, "name": "part", "transform": "identity"}]
        self.metadata = {
            "format-version": 3,
            "location": f"file://{root}",
            "schemas": [],
            "partition-specs": [{"spec-id": 0, "fields": spec if key else []}],
            "properties": {},
            "snapshots": [],
            "snapshot-log": [],
        }
        self.evolve(columns)

    def evolve(self, columns):
        number = self.metadata["current-schema-id"] = len(self.metadata["schemas"])
        fields = [column(*entry) for entry in columns]
        self.metadata["schemas"].append({"schema-id": number, "type": "struct", "fields": fields})
        self.save()

    def save(self):
        (self.root / "metadata.json").write_text(json.dumps(self.metadata))

    def new_path(self, extension):
        self.files += 1
        return self.root / f"{self.files}.{extension}"

    def describe(self, path, rows, partition, **more):
        return {
            "file_path": f"file://{path}",
            "file_format": path.suffix[1:].upper(),
            "partition": {"part": partition},
            "record_count": rows,
            "file_size_in_bytes": path.stat().st_size,
            **more,
        }

    def file(self, form, columns, rows, partition=None, with_ids=True, **more):
        path = self.new_path(form)
        records = [dict(zip((name for _, name, _ in columns), row, strict=True)) for row in rows]
        key = with_ids and {"parquet": "PARQUET:field_id", "orc": "iceberg.id"}.get(form)
        if form == "avro":
            write_avro(path, columns, records, with_ids)
        else:
            table = pa.Table.from_pylist(records, pa.schema(arrow_fields(columns, key)))
            if form == "orc":
                pa.orc.write_table(table, path, row_index_stride=1000)
            else:
                pq.write_table(table, path, row_group_size=3000)
        return self.describe(path, len(rows), partition, **more)

    def position_deletes(self, form, target, positions):
        rows = [(target["file_path"], position) for position in positions]
        return self.file(form, POSITION_DELETES, rows, target["partition"]["part"], content=1)

    def equality_deletes(self, form, columns, ids, rows, partition=None):
        return self.file(form, columns, rows, partition, content=2, equality_ids=ids)

    def vector(self, target, positions):
        path = self.new_path("puffin")
        blob = framed(bitmap(positions))
        path.write_bytes(b"PFA1" + blob)
        place = {"content_offset": 4, "content_size_in_bytes": len(blob)}
        more = {"content": 1, "referenced_data_file": target["file_path"], **place}
        return self.describe(path, len(positions), target["partition"]["part"], **more)

    def commit(self, *files, spec=0):
        """The snapshot's id is its sequence number, and its time that many days after 1970."""
        number = len(self.metadata["snapshots"]) + 1
        for has_deletes in (0, 1):
            chosen = [file for file in files if ("content" in file) == has_deletes]
            if chosen:
                self.add_manifest(chosen, spec, has_deletes, number)
        path = self.new_path("avro")
        write_avro(path, MANIFEST_LIST, self.manifests)
        when = {"snapshot-id": number, "timestamp-ms": number * 86_400_000}
        self.metadata["snapshot-log"].append(when)
        self.metadata["snapshots"].append(
            {
                **when,
                "parent-snapshot-id": self.metadata.get("current-snapshot-id"),
                "schema-id": self.metadata["current-schema-id"],
                "manifest-list": f"file://{path}",
                "summary": {"operation": "append", "files": str(len(files))},
            }
        )
        self.metadata["current-snapshot-id"] = number
        self.save()

    def add_manifest(self, files, spec, content, sequence):
        path = self.new_path("avro")
        write_avro(path, MANIFEST, [{"status": 1, "data_file": file} for file in files])
        values = f"file://{path}", path.stat().st_size, spec, content, sequence
        self.manifests.append(
            dict(zip((name for _, name, _ in MANIFEST_LIST), values, strict=True))
        )


MANIFEST_LIST = [
    (500, "manifest_path", "string"),
    (501, "manifest_length", "long"),
    (502, "partition_spec_id", "int"),
    (517, "content", "int"),
    (515, "sequence_number", "long"),
]
DATA_FILE = [
    (134, "content", "int"),
    (100, "file_path", "string"),
    (101, "file_format", "string"),
    (102, "partition", [(1000, "part", "string")]),
    (103, "record_count", "long"),
    (104, "file_size_in_bytes", "long"),
    (135, "equality_ids", {"type": "array", "items": "int"}),
    (143, "referenced_data_file", "string"),
    (144, "content_offset", "long"),
    (145, "content_size_in_bytes", "long"),
]
MANIFEST = [(0, "status", "int"), (3, "sequence_number", "long"), (2, "data_file", DATA_FILE)]
