"""`skep check` finds each planted fault, and the statements that it gives clear them."""

import csv
import io
import json
import os
import re
import shutil
from datetime import date, datetime
from pathlib import Path

import pyarrow as pa
import pytest
from glue_catalog import glue_flags
from planted_faults import CSV, FAULTS, FILLED, PAIR, Site, check, make_old, plant_health

ROOT = Path(__file__).resolve().parent.parent.parent
WITH_TESTS_OF_THEIR_OWN = {"not-checked", "no-trash", "lifecycle-rule"}


@pytest.fixture
def site(skep, tmp_path):
    return Site(skep, tmp_path)


def codes(report):
    return sorted(finding["code"] for finding in report["findings"])


def verdicts(skep):
    return [(finding["code"], finding["only_accepts"]) for finding in check(skep)["findings"]]


def repair(skep, report):
    skep.output("\n".join(finding["repair"] for finding in report["findings"]))


def state_of(root):
    return {path: path.lstat().st_ctime_ns for path in root.rglob("*")}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_found_and_its_repair_clears_it(skep, site, tmp_path, fault):
    fault.plant(site)
    before = state_of(tmp_path)
    report = check(skep)
    assert state_of(tmp_path) == before
    assert codes(report) == fault.codes, report["findings"]
    assert fault.evidence in "\n".join(line for f in report["findings"] for line in f["evidence"])
    repair(skep, report)
    assert check(skep)["findings"] == []
    if fault.rows is not None:
        assert not any(finding["only_accepts"] for finding in report["findings"])
        assert sorted(site.rows("SELECT * FROM t"), key=repr) == sorted(fault.rows, key=repr)


def test_every_code_is_planted_and_documented():
    declared = set(re.findall(r'"([a-z-]+)", Severity', (ROOT / "src/check/faults.h").read_text()))
    planted = {code for fault in FAULTS.values() for code in fault.codes}
    assert planted | WITH_TESTS_OF_THEIR_OWN == declared
    assert (
        set(re.findall(r"(?m)^\| `([a-z-]+)` \| [enw]", (ROOT / "docs/check.md").read_text()))
        == declared
    )


def test_a_healthy_warehouse_has_an_inventory_and_no_finding(skep, site):
    plant_health(site)
    report = check(skep)
    assert report["findings"] == []
    tables = {table["table"]: table for table in report["tables"]}
    assert tables["d.t"] == {
        "table": "d.t",
        "kind": "plain",
        "type": "managed",
        "drop_deletes": "files, to the trash",
        "format": "textfile",
        "location": f"file:{site.folder}",
        "partitions": 4,
        "files": 4,
        "bytes": 14,
        "readers": ["skep", "Hive", "Spark", "Trino"],
    }
    assert (tables["d.one"]["type"], tables["d.one"]["drop_deletes"]) == ("external", "no files")
    assert (tables["d.v"]["kind"], tables["d.v"]["bytes"]) == ("view", None)


def test_an_absent_warehouse_is_not_created(skep, tmp_path):
    assert check(skep) == {"scope": check(skep)["scope"], "tables": [], "findings": []}
    assert list(tmp_path.iterdir()) == []


def test_a_scope_narrows_the_report_but_not_the_comparison(skep, site):
    site.sql(f"""CREATE TABLE t (n int); CREATE TABLE fine (n int); CREATE DATABASE e;
                 CREATE EXTERNAL TABLE e.twin (n int) LOCATION '{site.folder}'""")
    assert [table["table"] for table in check(skep, "D")["tables"]] == ["d.fine", "d.t"]
    assert codes(check(skep, "d.fine")) == []
    (finding,) = check(skep, "e.twin")["findings"]
    assert (finding["table"], finding["repair"].split()[2]) == ("e.twin", "d.t")
    assert "did you mean: fine" in skep.error("", "check", "d.fien")


def test_a_listing_that_fails_is_not_taken_for_an_empty_folder(skep, site):
    site.sql(FILLED + "ALTER TABLE t ADD PARTITION (p='loop')")
    (site.folder / "p=loop").rmdir()
    os.symlink("p=loop", site.folder / "p=loop")
    report = check(skep)
    assert codes(report) == ["not-checked"]
    assert (report["findings"][0]["repair"], report["tables"][0]["files"]) == ("", None)


def test_a_header_in_some_files_is_never_skipped_in_all(skep, site):
    site.text("n int", "1\n2\n")
    site.put("headed.csv", "n\n3\n")
    (finding,) = check(skep)["findings"]
    assert (finding["code"], finding["only_accepts"]) == ("text-header", True)


def lodger_of_another_format(site):
    site.text("n int", "1\n")
    site.sql(f"CREATE EXTERNAL TABLE u (n bigint) STORED AS PARQUET LOCATION '{site.folder}/u'")
    site.parquet("u/rows", n=[5])


def lodger_named_as_staging(site):
    site.text("n int", "1\n")
    site.sql(f"CREATE EXTERNAL TABLE u (n int) LOCATION '{site.folder}/_temporary'")
    make_old(site.put("_temporary/rows", "5\n"))


def lodger_among_small_files(site):
    site.sql(f"""CREATE EXTERNAL TABLE t (n int); CREATE DATABASE e;
                 CREATE EXTERNAL TABLE e.u (n int) LOCATION '{site.folder}/u'""")
    site.scatter("1\n")
    site.put("u/rows", "5\n")


def small_files_with_more_fields(site):
    site.sql(f"CREATE EXTERNAL TABLE t (n int) {CSV}")
    site.scatter("1,kept\n")


def small_files_with_one_late_field(site):
    site.sql(f"CREATE EXTERNAL TABLE t (n int) {CSV}")
    for number in range(100, 400):
        site.put(f"part-{number}", "1\n" * 40_000 + "2,kept\n" if number == 218 else "1\n")


def small_files_with_more_members(site):
    site.sql("CREATE EXTERNAL TABLE t (s struct<a:int>)")
    site.scatter("1\x02kept\n")


def small_files_with_more_keys(site):
    site.sql("CREATE EXTERNAL TABLE t (n int) STORED AS JSONFILE")
    site.scatter('{"n": 1, "more": 2}\n')


def small_files_with_wider_structs(site):
    site.sql("CREATE EXTERNAL TABLE t (s struct<a:bigint>) STORED AS PARQUET")
    for number in range(40):
        site.parquet(f"part-{number}", s=[{"a": 1, "b": 2}])


def wider_field_in_a_struct_with_fewer(site):
    site.sql("CREATE EXTERNAL TABLE t (s struct<a:int, b:string>) STORED AS PARQUET")
    site.parquet("1", s=[{"a": 2**40}])
    site.parquet("2", s=[{"b": "kept"}])


def bad_value_in_the_column_of_buckets(site):
    site.sql("""CREATE TABLE t (n int) CLUSTERED BY (n) INTO 2 BUCKETS; INSERT INTO t VALUES (1);
                ALTER TABLE t SET TBLPROPERTIES ('numRows'='-1')""")
    site.put("000000_0_copy_9", "$5\n")


@pytest.mark.parametrize(
    "plant",
    [
        lodger_of_another_format,
        lodger_named_as_staging,
        lodger_among_small_files,
        small_files_with_more_fields,
        small_files_with_one_late_field,
        small_files_with_more_members,
        small_files_with_more_keys,
        small_files_with_wider_structs,
        wider_field_in_a_struct_with_fewer,
        bad_value_in_the_column_of_buckets,
    ],
)
def test_no_repair_is_given_that_would_lose_data(skep, site, plant):
    plant(site)
    (finding,) = check(skep, "d.t")["findings"]
    assert finding["only_accepts"], finding


@pytest.mark.parametrize(
    ("kind", "kept", "cut"),
    [
        ("varchar(3)", "abc", "abcd"),
        ("char(3)", "a ", "abcd"),
        ("int", "+7.0", "1.987"),
        ("int", "", "N/A"),
        ("decimal(4,1)", "12.30", "12.349"),
        ("double", "10000000.50", "0.12345678901234567890123"),
        ("date", "2026-01-02", "2026-01-02 03:04:05"),
        ("timestamp", "2026-01-02 03:04:05.120", "2026-01-02 03:04:05.123456789"),
        ("array<int>", "1\x022", "1\x022.5"),
        ("map<int,string>", "1\x03a\x022\x03b", "1\x03a\x021\x03b"),
        ("string", "é", "\udce9"),
    ],
)
def test_text_is_rewritten_only_if_no_value_would_be_cut(skep, site, kind, kept, cut):
    site.sql(f"CREATE EXTERNAL TABLE t (v {kind}, n int) {CSV}")
    site.scatter(f"{kept},1\n")
    assert verdicts(skep) == [("small-files", False)]
    site.put("late", (f"{kept},1\n" * 300 + f"{cut},1\n").encode(errors="surrogateescape"))
    assert verdicts(skep) == [("small-files", True)]


@pytest.mark.parametrize(
    ("kind", "kept", "cut"),
    [
        ("varchar(3)", ["abc"], ["abcd"]),
        ("array<varchar(3)>", [["abc", None]], [["abcd"]]),
        ("string", [b"a"], [b"\xe9"]),
        ("tinyint", pa.array([7], pa.int32()), pa.array([700], pa.int32())),
        ("date", [date(2026, 1, 2)], [datetime(2026, 1, 2, 3)]),
        ("timestamp", pa.array([1000], pa.timestamp("ns")), pa.array([1001], pa.timestamp("ns"))),
    ],
)
def test_columns_are_rewritten_only_if_no_value_would_be_cut(skep, site, kind, kept, cut):
    site.sql(f"CREATE EXTERNAL TABLE t (v {kind}) STORED AS PARQUET")
    for number in range(40):
        site.parquet(f"part-{number}", v=kept)
    assert verdicts(skep) == [("small-files", False)]
    site.parquet("odd", v=cut)
    assert verdicts(skep) == [("small-files", True)]


OPEN_CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
QUOTED = b'1,"Smith, J"\n' + b"2,plain\n" * 20_000


@pytest.mark.parametrize(
    ("columns", "layout", "content", "code"),
    [
        (PAIR, CSV, QUOTED + b"3,\\N\n", "text-quotes"),
        (PAIR, CSV, QUOTED + b"3,C:\\temp\n", "text-quotes"),
        (PAIR, CSV, QUOTED + b'3,5" nail\n', "text-quotes"),
        ("n int, a array<string>", CSV, QUOTED, "text-quotes"),
        ("n string, s string", OPEN_CSV, b'1,5" nail\n', "text-quotes"),
        (PAIR, CSV, b"1,caf\xe9\n" + b"2,a\n" * 20_000 + "3,café\n".encode(), "text-encoding"),
        (PAIR, CSV, b"unknown,Ada\n3,Bo\n4,Cy\n", "text-header"),
    ],
    ids=["null", "backslash", "inches", "array", "unclosed", "encodings", "word"],
)
def test_no_repair_is_given_that_would_spoil_a_row(skep, site, columns, layout, content, code):
    site.text(columns, content, layout)
    assert verdicts(skep) == [(code, True)]


def moved_column(site):
    site.sql("""CREATE TABLE t (a int, b string, c string) PARTITIONED BY (p int);
                INSERT INTO t VALUES (1, 'b', 'c', 1); SET skep.force.schema.change=true;
                ALTER TABLE t REPLACE COLUMNS (a int, c string)""")


def one_new_column_in_two_types(site):
    site.sql("CREATE EXTERNAL TABLE t (n bigint) STORED AS PARQUET")
    site.parquet("1", n=[1], x=[1])
    site.parquet("2", n=[2], x=["a"])


def stray_name_in_another_encoding(site):
    site.sql(FILLED)
    site.put("caf\udce9", "3\n")


@pytest.mark.parametrize(
    "plant", [moved_column, one_new_column_in_two_types, stray_name_in_another_encoding]
)
def test_no_repair_is_given_that_would_be_refused(skep, site, plant):
    plant(site)
    (finding,) = check(skep)["findings"]
    assert finding["only_accepts"], finding


def test_a_broken_view_takes_a_name_that_is_free(skep, site):
    FAULTS["view_of_a_dropped_table"].plant(site)
    site.sql("CREATE VIEW order_broken AS SELECT 1")
    repair(skep, check(skep))
    assert site.rows("SHOW VIEWS") == [("order_broken",), ("order_broken_2",)]


def test_a_broken_view_keeps_its_definition(skep, site):
    FAULTS["view_of_a_dropped_table"].plant(site)
    repair(skep, check(skep))
    assert site.rows("CREATE TABLE t AS SELECT 1 AS n; SELECT * FROM order_broken") == [(1,)]


def test_an_iceberg_table_that_is_gone_whole_is_forgotten(skep, site):
    shutil.rmtree(site.iceberg().root)
    (finding,) = check(skep)["findings"]
    assert (finding["code"], finding["repair"]) == ("missing-files", "DROP TABLE d.ice;")


@pytest.mark.parametrize("name", ["deleted_rows", "silent_transaction"])
def test_a_repair_of_transactions_can_be_rehearsed(skep, site, tmp_path, name):
    FAULTS[name].plant(site)
    before = state_of(tmp_path)
    (finding,) = check(skep)["findings"]
    effects = {effect[2:4] for effect in skep.rows(finding["repair"], "--dry-run")}
    assert effects in ({("create", "files"), ("delete", "files")}, {("alter", "transaction")})
    assert state_of(tmp_path) == before


def test_a_fault_in_the_sample_widens_it(skep, site):
    site.sql(f"CREATE EXTERNAL TABLE t (n int, s string) {CSV}")
    for number in range(9):
        site.put(f"part-{number}", "1,a\n" if number == 4 else "1|a\n")
    assert codes(check(skep, "--sample", 0)) == []
    repair(skep, check(skep, "--sample", 2))
    assert site.rows("SELECT * FROM t") == [(1, "a")]


def test_each_format(skep, site):
    site.sql(FILLED)
    site.put("p=\x1b[2J<b>/rows", "3\n")
    shown = {
        name: skep.run("check", "--format", name).stdout.decode()
        for name in ("table", "csv", "jsonl", "html")
    }
    assert re.search(r"\| d\.t +\| managed textfile \| 4 B, 2 files \|", shown["table"])
    assert "error unregistered-folder in d.t" in shown["table"]
    assert shown["table"].endswith("1 table, 4 B: 1 error\n")
    (row,) = csv.DictReader(io.StringIO(shown["csv"]))
    assert row == json.loads(shown["jsonl"])
    assert row["repair"] == "MSCK REPAIR TABLE d.t ADD PARTITIONS;"
    assert "<b>" not in shown["html"]
    assert not any("\x1b" in text for text in shown.values())


def test_an_object_store_has_no_trash_and_may_have_lifecycle_rules(skep, bucket):
    skep.output(f"""CREATE DATABASE d LOCATION '{bucket.url("d")}';
                    CREATE TABLE d.t AS SELECT 1 AS n; CREATE EXTERNAL TABLE d.t2 (n int)""")
    assert codes(check(skep)) == ["no-trash"]
    rules = "".join(
        f"""<Rule><ID>{name}</ID><Status>{status}</Status><Filter><Prefix>{prefix}</Prefix></Filter>
            <Expiration><Days>30</Days></Expiration></Rule>"""
        for name, status, prefix in [
            ("old", "Enabled", "d/t/"),
            ("off", "Disabled", "d/"),
            ("tidy", "Enabled", "d/t2/_temporary/"),
        ]
    )
    body = f"<LifecycleConfiguration>{rules}</LifecycleConfiguration>".encode()
    bucket.server.request("PUT", f"/{bucket.name}", {"lifecycle": ""}, body)
    report = check(skep)
    assert codes(report) == ["lifecycle-rule", "no-trash"]
    assert report["findings"][0]["evidence"] == [
        f"rule 'old' deletes what begins with {bucket.url('d/t/')}, after 30 days"
    ]
    assert report["tables"][0]["drop_deletes"] == "files, for good"
    repair(skep, report)
    assert codes(check(skep)) == []


def test_glue_is_checked_and_a_repair_can_be_rehearsed(connect, glue, tmp_path):
    skep = connect(*glue_flags(glue.endpoint, tmp_path / "warehouse"))
    site = Site(skep, tmp_path)
    FAULTS["folder_without_partition"].plant(site)
    (finding,) = check(skep)["findings"]
    effects = skep.rows(finding["repair"], "--dry-run")
    assert [effect[2:5] for effect in effects] == [("create", "partition", "d.t/p=c")]
    assert codes(check(skep)) == ["unregistered-folder"]
    skep.output(finding["repair"])
    assert codes(check(skep)) == []
