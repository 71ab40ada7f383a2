"""Iceberg tables that are written by hand, in each file format."""

import gzip
import json
import shutil
from datetime import date
from decimal import Decimal

import pytest
from iceberg_by_hand import IcebergTable

ID = (1, "id", "long")
NAME = (2, "name", "string")
each_format = pytest.mark.parametrize("form", ["parquet", "orc", "avro"])


def register(skep, folder, name="t", metadata=None):
    skep.text(
        f"CREATE EXTERNAL TABLE {name} LOCATION '{folder}' TBLPROPERTIES ('table_type'='ICEBERG',"
        f" 'metadata_location'='{metadata or folder / 'metadata.json'}')"
    )


@pytest.fixture
def create(skep, tmp_path):
    def make(*columns, key=None):
        register(skep, tmp_path / "ice")
        return IcebergTable(tmp_path / "ice", columns, key)

    return make


def ids(skep, rest=""):
    return sorted(row[0] for row in skep.rows(f"SELECT id FROM t {rest}"))


@each_format
def test_columns_are_found_by_id_and_absent_ones_take_their_defaults(skep, create, form):
    old = [(1, "a", "int"), (2, "b", "string"), (3, "s", [(4, "x", "float"), (5, "y", "int")])]
    table = create(*old)
    assert skep.rows("SELECT * FROM t") == []
    table.commit(table.file(form, old, [(1, "one", {"x": 1.5, "y": 2}), (2, None, None)]))
    table.evolve(
        [
            (2, "a", "string", "unused"),
            (1, "B", "long"),
            (3, "s", [(6, "x", "date", "2020-01-02"), (4, "y", "double"), (7, "z", "int")]),
            (8, "price", "decimal(9, 2)", "1.50"),
            (9, "key", "uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7"),
            (10, "at", "time", "22:31:08.5"),
            (11, "pair", [(12, "n", "int", 7)], {}),
        ]
    )
    added = Decimal("1.50"), "f79c3e09-677c-4bbd-a479-3f349cb785e7", "22:31:08.5", {"n": 7}
    assert skep.rows("SELECT * FROM t WHERE price = 1.5 AND key LIKE 'f7%'") == [
        ("one", 1, {"x": date(2020, 1, 2), "y": 1.5, "z": None}, *added),
        (None, 2, None, *added),
    ]
    assert skep.rows("SELECT b FROM t WHERE price IS NULL OR price > 2") == []
    assert skep.rows("SELECT * FROM t VERSION AS OF 1 WHERE a = 2") == [(2, None, None)]


@each_format
def test_position_deletes_hold_through_filters_until_a_vector_replaces_them(skep, create, form):
    count = 10_000
    table = create(ID, NAME)
    data = table.file(form, [ID, NAME], [(n, str(n % 3)) for n in range(count)])
    other = table.file(form, [ID, NAME], [(-1, "1")])
    first, second = range(0, count, 7), range(6000, 9000)
    table.commit(data, other, table.position_deletes(form, data, first))
    table.commit(table.position_deletes(form, data, second))
    table.commit(table.vector(data, [5002]))
    for version, gone in {1: set(first), 2: {*first, *second}, 3: {5002}}.items():
        live = [n for n in range(count) if n not in gone]
        query = f"SET skep.split.size=3000; SELECT count(*) FROM t VERSION AS OF {version}"
        assert skep.rows(query) == [(len(live) + 1,)]
        assert ids(skep, f"VERSION AS OF {version} WHERE id > 5000 AND name = '1'") == [
            n for n in live if n > 5000 and n % 3 == 1
        ]


@each_format
def test_equality_deletes_reach_only_older_files_of_their_partition(skep, create, form):
    place = (3, "place", [(4, "code", "int")])
    columns = [ID, NAME, place, (5, "region", "string")]
    table = create(*columns, key=5)

    def data(region, *rows):
        return table.file(form, columns, [(*row, region) for row in rows], region)

    table.commit(
        data("n", (1, "a", {"code": 1}), (2, None, {"code": 2}), (3, "c", {"code": 3})),
        data("s", (4, "a", {"code": 4}), (5, "e", None), (6, "f", {"code": 6})),
    )
    table.commit(
        table.equality_deletes(form, [NAME], [2], [("a",), (None,)], "n"),
        data("n", (7, "a", {"code": 7})),
    )
    assert ids(skep) == [3, 4, 5, 6, 7]
    table.commit(table.equality_deletes(form, columns[2:], [4, 5], [({"code": None}, "s")], "s"))
    assert ids(skep) == [3, 4, 6, 7]

    table.metadata["partition-specs"].append({"spec-id": 1, "fields": []})
    table.commit(table.equality_deletes(form, [(1, "id", "int")], [1], [(3,), (6,)]), spec=1)
    table.evolve([ID, place, (5, "region", "string")])
    assert ids(skep) == [4, 7]
    assert skep.rows("SELECT count(*) FROM t WHERE region = 'n'") == [(1,)]


@each_format
@pytest.mark.parametrize("respecified", [False, True])
def test_files_from_a_hive_table_need_the_name_mapping(skep, create, form, respecified):
    table = create((3, "region", "string"), ID, (2, "s", [(4, "x", "int")]), key=3)
    if respecified:
        table.metadata["partition-specs"].append({"spec-id": 1, "fields": []})
    stored = [(0, "old_id", "long"), (0, "s", [(0, "old_x", "int")])]
    table.commit(table.file(form, stored, [(1, {"old_x": 2})], "north", with_ids=False))
    assert "no name mapping" in skep.error("SELECT * FROM t")
    inner = [{"field-id": 4, "names": ["old_x"]}]
    names = [
        {"field-id": 1, "names": ["id", "old_id"]},
        {"field-id": 2, "names": ["s"], "fields": inner},
    ]
    table.metadata["properties"]["schema.name-mapping.default"] = json.dumps(names)
    table.save()
    assert skep.rows("SELECT * FROM t WHERE region = 'north'") == [("north", 1, {"x": 2})]
    assert skep.text("SHOW PARTITIONS t") == "part=north\n"


def test_history(skep, create):
    table = create(ID)
    for number in (1, 2, 3):
        table.commit(table.file("parquet", [ID], [(number,)]))
    table.metadata["current-snapshot-id"] = 2
    table.metadata["snapshot-log"].append({"snapshot-id": 2, "timestamp-ms": 9 * 86_400_000})
    table.save()
    assert ids(skep) == ids(skep, "TIMESTAMP AS OF '1970-01-10'") == [1, 2]
    assert ids(skep, "FOR SYSTEM_TIME AS OF '1970-01-09'") == [1, 2, 3]
    assert "no snapshot as old" in skep.error("SELECT * FROM t TIMESTAMP AS OF '1970-01-01'")
    assert "no snapshot 4" in skep.error("SELECT * FROM t VERSION AS OF 4")
    query = (
        "SELECT day(committed_at), snapshot_id, parent_id, operation, summary FROM `t$snapshots`"
    )
    assert skep.rows(query)[1] == (3, 2, 1, "append", [("files", "1")])
    query = "SELECT snapshot_id, is_current_ancestor FROM `t$history`"
    assert skep.rows(query) == [(1, True), (2, True), (3, False), (2, True)]


def test_paths_move_only_with_the_metadata(skep, create, tmp_path):
    table = create(ID)
    data = table.file("parquet", [ID], [(1,), (2,)])
    table.commit(data, table.position_deletes("parquet", data, [0]))
    copy = shutil.copytree(table.root, tmp_path / "ice2")
    packed = copy / "v1.gz.metadata.json"
    packed.write_bytes(gzip.compress((copy / "metadata.json").read_bytes()))
    register(skep, copy, "moved", packed)
    register(skep, copy, "stale_location", table.root / "metadata.json")
    register(skep, tmp_path / "elsewhere", "stray_metadata", packed)
    for name, folder in {
        "moved": copy,
        "stale_location": table.root,
        "stray_metadata": table.root,
    }.items():
        assert skep.rows(f"SELECT id, input__file__name FROM {name}") == [
            (2, f"file:{folder}/1.parquet")
        ]


def test_what_cannot_be_read_is_refused_by_name(skep, create):
    table = create(ID)
    data = table.file("parquet", [ID], [(1,)])
    table.commit(data)
    table.evolve([ID, (2, "v", "variant")])
    assert "column v: skep cannot read Iceberg's type variant" in skep.error("SELECT * FROM t")
    assert ids(skep, "VERSION AS OF 1") == [1]

    table.evolve([ID])
    table.commit(table.vector(data, [0]))
    (table.root / "4.puffin").write_bytes(b"PFA1" + bytes(99))
    assert "deletion vector is damaged" in skep.error("SELECT * FROM t")
    (table.root / "2.avro").unlink()
    assert "2.avro" in skep.error("SELECT * FROM t")

    table.metadata["format-version"] = 4
    table.save()
    assert "format version 4" in skep.error("SELECT * FROM t")
    (table.root / "metadata.json").write_text("{")
    assert "metadata is damaged" in skep.error("SELECT * FROM t")


@pytest.mark.parametrize(
    ("key", "number"),
    [("timestamp-ms", 8e82), ("snapshot-id", 1.5), ("snapshot-id", 2**63), ("schema-id", 2**32)],
)
def test_a_number_that_does_not_fit_its_field_is_damage(skep, create, key, number):
    table = create(ID)
    table.commit(table.file("parquet", [ID], [(1,)]))
    table.metadata["snapshots"][0][key] = number
    table.save()
    assert "damaged: " in (message := skep.error("SELECT * FROM t"))
    assert f"expected an integer in range, not {number}" in message
