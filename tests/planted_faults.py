"""A healthy warehouse, and a way to plant each fault that `skep check` knows."""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import conftest
import pyarrow as pa
import pyarrow.parquet as pq
from delta_by_hand import DeltaTable, field, metadata, protocol
from iceberg_by_hand import IcebergTable
from pyarrow import orc

CSV = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
PARTITIONED = "CREATE TABLE t (n int) PARTITIONED BY (p string);"
FILLED = PARTITIONED + "INSERT INTO t VALUES (1, 'a'), (2, 'b');"


class Site:
    """A database of its own, in which the table `t` gets the fault."""

    def __init__(self, skep: conftest.Skep, root: Path, database: str = "d") -> None:
        self.skep, self.root, self.database = skep, root / database, database
        self.folder = root / "warehouse" / f"{database}.db" / "t"
        skep.output(f"CREATE DATABASE {database}")

    def sql(self, script: str) -> None:
        self.skep.output(script, "--database", self.database)

    def rows(self, query: str) -> list[tuple]:
        return self.skep.rows(query, "--database", self.database)

    def put(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def text(self, columns: str, content: str | bytes, layout: str = CSV) -> None:
        self.sql(f"CREATE EXTERNAL TABLE t ({columns}) {layout}")
        self.put("rows.csv", content)

    def parquet(self, name: str, **columns: list) -> None:
        pq.write_table(pa.table(columns), self.put(name, ""))

    def delta(self) -> DeltaTable:
        table = DeltaTable(self.root / "delta")
        table.commit(protocol(version=1), metadata(field("n", "long")), table.add({"n": [1]}))
        self.sql(f"CREATE TABLE t USING DELTA LOCATION '{table.root}'")
        return table

    def iceberg(self) -> IcebergTable:
        """With the rows 1 and 2, of which a file of its own deletes the first."""
        self.root.mkdir(exist_ok=True)
        columns = [(1, "n", "long")]
        table = IcebergTable(self.root / "iceberg", columns)
        rows = table.file("parquet", columns, [(1,), (2,)])
        table.commit(rows)
        table.commit(table.position_deletes("orc", rows, [0]))
        self.sql(f"""CREATE EXTERNAL TABLE ice LOCATION '{table.root}' TBLPROPERTIES
                     ('table_type'='ICEBERG', 'metadata_location'='{table.root}/metadata.json')""")
        return table

    def scatter(self, content: str) -> None:
        for number in range(40):
            self.put(f"part-{number}", content)


def make_old(path: Path) -> None:
    """A file and its folder."""
    then = time.time() - 3.5 * 86400
    for entry in (path, path.parent):
        os.utime(entry, (then, then))


def check(skep: conftest.Skep, *arguments: object) -> dict:
    process = skep.run("check", "--format", "json", *arguments)
    assert process.stdout, process.stderr.decode()
    report = json.loads(process.stdout)
    assert process.returncode == (1 if report["findings"] else 0), process.stderr.decode()
    return report


@dataclass(frozen=True)
class Fault:
    plant: Callable[[Site], None]
    codes: list[str]
    evidence: str
    rows: list[tuple] | None  # Those of `t` after the repair.


FAULTS: dict[str, Fault] = {}


def fault(codes: str, evidence: str, rows: list[tuple] | None = None) -> Callable:
    def register(plant: Callable[[Site], None]) -> None:
        FAULTS[plant.__name__] = Fault(plant, codes.split(), evidence, rows)

    return register


def text_fault(
    name: str, codes: str, evidence: str, columns: str, content: str | bytes, rows
) -> None:
    FAULTS[name] = Fault(lambda site: site.text(columns, content), codes.split(), evidence, rows)


def plant_health(site: Site) -> None:
    """Things that look a little like faults, and are none."""
    site.sql(
        FILLED
        + f"""ALTER TABLE t ADD PARTITION (p='empty'); INSERT INTO t VALUES (3, NULL);
        ALTER TABLE t ADD COLUMNS (note string) CASCADE; INSERT INTO t VALUES (4, 'a,"b"', 'a');
        ALTER TABLE t DROP PARTITION (p='b'); CREATE VIEW v AS SELECT n FROM t;
        CREATE EXTERNAL TABLE one (n int, s string) {CSV} LOCATION '{site.root}/shared';
        INSERT INTO one VALUES (1, 'é'), (NULL, NULL); ALTER TABLE one ADD COLUMNS (m int);
        CREATE EXTERNAL TABLE other (line string) LOCATION '{site.root}/shared';
        CREATE TABLE empty (n int); CREATE TABLE gone AS SELECT 1 AS n; DROP TABLE gone;"""
        + "".join(
            f"""CREATE TABLE in_{name} STORED AS {name} AS SELECT 1Y AS a, 2.5 AS b, 'x' AS c,
                DATE '2026-01-01' AS d, TIMESTAMP '2026-01-01 02:03:04' AS e, array(1) AS f,
                map('k', named_struct('g', 1L)) AS g, CAST('y' AS char(2)) AS h;"""
            for name in ("textfile", "orc", "parquet", "avro", "jsonfile")
        )
    )
    site.iceberg()
    site.sql("""ALTER TABLE t ADD PARTITION (p='kept') LOCATION '_temporary';
                CREATE EXTERNAL TABLE of_spark (n int); ALTER TABLE of_spark SET TBLPROPERTIES
                ('COLUMN_STATS_ACCURATE'='false', 'totalSize'='0', 'numRows'='-1')""")
    make_old(site.put("_temporary/rows", "6\n"))
    site.put("../of_spark/rows", "7\n")
    site.put("_SUCCESS", "")
    site.put("p=a/.hive-staging_hive_now/000000_0", "5\n")


@fault("unregistered-folder", "p=c: 1 file, 2 B", [(1, "a"), (2, "b"), (3, "c")])
def folder_without_partition(site):
    site.sql(FILLED)
    site.put("p=c/rows", "3\n")


@fault("stray-files", "backup/[x]';", [(1, "a"), (2, "b")])
def files_outside_partitions(site):
    site.sql(FILLED)
    site.put("top", "3\n")
    site.parquet("backup/[x]';", n=[4])


@fault("missing-folder", "p=a", [(2, "b")])
def partition_without_folder(site):
    site.sql(FILLED)
    shutil.rmtree(site.folder / "p=a")


@fault("missing-folder", "p=b", [])
def partitions_without_table_folder(site):
    site.sql(FILLED)
    shutil.rmtree(site.folder)


@fault("missing-folder", "/t", [])
def table_without_folder(site):
    site.sql("CREATE TABLE t AS SELECT 1 AS n")
    shutil.rmtree(site.folder)


@fault("missing-files", "p=a: the metastore counts 2 bytes in 1 file", [(2, "b")])
def partition_without_files(site):
    site.sql(FILLED)
    next((site.folder / "p=a").glob("0*")).unlink()


@fault("interrupted-write", "plan.7", [(1,)])
def dead_writer(site):
    site.sql("CREATE TABLE t AS SELECT 1 AS n")
    site.put("half", "2\n")
    lines = ["skep-journal 1", "action insert", f"table {site.database} t 0"]
    lines += [f"source {site.database} t ./", "fate kept    ", "publish ./half 2", "end", ""]
    site.put(".skep/plan.7.abc.all", "\n".join(lines).replace(" ", "\t"))


@fault("abandoned-staging", "3 days ago", [(1, "a"), (2, "b")])
def staging_of_other_engines(site):
    site.sql(FILLED)
    for name in ("_temporary/part-0", "p=a/.hive-staging_hive_1/000000_0"):
        make_old(site.put(name, "9\n"))


@fault("shared-location", "twin is there too", [(1,)])
def two_tables_in_one_folder(site):
    site.sql(f"""CREATE TABLE t AS SELECT 1 AS n;
                 CREATE EXTERNAL TABLE twin (n int) LOCATION 'file://{site.folder}/'""")


@fault("nested-location", "lodger is at", [(1, "a"), (2, "b")])
def table_inside_another(site):
    site.sql(FILLED + f"CREATE EXTERNAL TABLE lodger (n int) LOCATION '{site.folder}/lodger'")
    site.put("lodger/rows", "3\n")


@fault("shared-location", "partition p=x of")
def partition_in_another_table(site):
    site.sql(f"""CREATE TABLE t AS SELECT 1 AS n;
                 CREATE EXTERNAL TABLE e (n int) PARTITIONED BY (p string);
                 ALTER TABLE e ADD PARTITION (p='x') LOCATION '{site.folder}'""")


@fault("shared-location", "and partition p=c is there too")
def two_partitions_in_one_folder(site):
    site.sql(FILLED + f"ALTER TABLE t ADD PARTITION (p='c') LOCATION '{site.folder}/p=a'")


@fault("managed-outside-warehouse", "/far")
def managed_table_far_away(site):
    site.sql(f"CREATE TABLE t (n int) LOCATION '{site.root}/far'")


@fault("format-mismatch", "it is PARQUET, not ORC", [(1,)])
def table_of_another_format(site):
    site.sql("CREATE EXTERNAL TABLE t (n bigint) STORED AS ORC")
    site.parquet("rows", n=[1])


@fault("format-mismatch", "it is PARQUET, not TEXTFILE", [(1, "a"), (2, "b")])
def one_file_of_another_format(site):
    site.sql(FILLED)
    site.parquet("p=a/odd", n=[3])


@fault("unreadable-file", "truncated", [(1,)])
def truncated_file(site):
    site.sql("CREATE EXTERNAL TABLE t (n bigint) STORED AS PARQUET")
    site.parquet("whole", n=[1])
    site.put("cut", (site.folder / "whole").read_bytes()[:-20])


@fault("column-mismatch", "it has amount where the table has total", [(1, 5)])
def renamed_column(site):
    site.sql("CREATE EXTERNAL TABLE t (n bigint, total bigint) STORED AS PARQUET")
    site.parquet("rows", n=[1], amount=[5])


@fault("column-mismatch", "it has b where the table has a", [(1, None), (None, 2)])
def column_renamed_in_some_files(site):
    site.sql("CREATE EXTERNAL TABLE t (a bigint) STORED AS PARQUET")
    site.parquet("1", a=[1])
    site.parquet("2", b=[2])


@fault("column-mismatch undeclared-column", "n is string there, and int", [("x", [1])])
def other_type_and_more_columns(site):
    site.sql("CREATE EXTERNAL TABLE t (n int) STORED AS PARQUET")
    site.parquet("rows", n=["x"], more=[[1]])


@fault("column-mismatch", "n is bigint there, and int", [(2**40,)])
def wider_type_in_orc(site):
    site.sql("CREATE EXTERNAL TABLE t (n int) STORED AS ORC")
    orc.write_table(pa.table({"n": [2**40]}), site.put("rows", ""))


@fault("column-mismatch", "s is struct<a:bigint> there")
def wider_field(site):
    site.sql("CREATE EXTERNAL TABLE t (s struct<a:int>) STORED AS PARQUET")
    site.parquet("rows", s=[{"a": 2**40}])


@fault("partition-columns", "p=it%27s $%7Benv%3AHOME}: it lacks s", [(1, "x", "it's ${env:HOME}")])
def alter_without_cascade(site):
    site.sql(
        PARTITIONED
        + """ALTER TABLE t ADD PARTITION (p="it's $" '{env:HOME}') LOCATION 'own';
                              ALTER TABLE t ADD COLUMNS (s string)"""
    )
    site.put("own/rows", "1\x01x\n")


PAIR = "n int, s string"
text_fault(
    "delimiter", "text-delimiter", "by ';', not ','", PAIR, "1;a\n2;b\n", [(1, "a"), (2, "b")]
)
text_fault("header", "text-header", "'N,S'", "n string, s string", "N,S\r\n1,a\r\n", [("1", "a")])
text_fault(
    "title", "text-header", "below the title 'Sales'", PAIR, "Sales\n\nid,x\n1,a\n", [(1, "a")]
)
text_fault("quotes", "text-quotes", '"a,b"', PAIR, '1,"a,b"\n"2",c\n', [("1", "a,b"), ("2", "c")])
text_fault(
    "dates", "text-dates", "dd/MM/yyyy or MM/dd/yyyy", "d date", "01/02/2026\n", [("01/02/2026",)]
)
text_fault("times", "text-dates", "dd.MM.yyyy HH:mm", "d timestamp", "31.01.2026 10:20\n", None)
text_fault("latin", "text-encoding", "is not UTF-8", PAIR, b"1,caf\xe9\n", [(1, "café")])
text_fault("utf16", "text-encoding", "UTF-16", PAIR, "1,a\n".encode("utf-16"), [])
text_fault("utf16_unmarked", "text-encoding", "UTF-16", PAIR, "1,a\n".encode("utf-16-le"), [])
text_fault("items", "text-nulls", "no array<int> in a", "a array<int>", "1\2x\n", [("1\2x",)])
text_fault("numbers", "text-nulls", "such as '$5'", "n int", "1\n$5\n", [("1",), ("$5",)])
text_fault(
    "word_in_the_first_row",
    "text-nulls",
    "such as 'unknown'",
    PAIR,
    "unknown,a\n1,b\nunknown,c\n",
    [("unknown", "a"), ("1", "b"), ("unknown", "c")],
)
text_fault(
    "spreadsheet",
    "text-delimiter text-encoding text-header",
    "is not UTF-8",
    PAIR,
    b"n;s\n1;\xe9\n",
    [(1, "é")],
)


@fault("text-delimiter", "p=c", [(1, "x", "a"), (2, "y", "c")])
def delimiter_of_one_partition(site):
    site.sql("""CREATE TABLE t (n int, s string) PARTITIONED BY (p string);
                INSERT INTO t VALUES (1, 'x', 'a'); ALTER TABLE t ADD PARTITION (p='c')""")
    site.put("p=c/rows", "2\ty\n")


@fault("transactional-files", "delta_0000001_0000001")
def deltas_in_a_plain_table(site):
    site.sql("CREATE EXTERNAL TABLE t (n int)")
    site.put("delta_0000001_0000001/000000_0", "1\n")


@fault("small-files", "p=7: 40 files", [(1, 7)] * 40 + [(2, 8)])
def small_files(site):
    site.sql("""CREATE TABLE t (n int) PARTITIONED BY (p bigint);
                ALTER TABLE t ADD PARTITION (p=7); INSERT INTO t VALUES (2, 8)""")
    for number in range(40):
        site.put(f"p=7/part-{number}", "1\n")


@fault("stale-statistics", "counts 2 bytes in 1 file, and the folder has 4 in 2")
def file_added_behind_the_statistics(site):
    site.sql(FILLED)
    site.put("p=b/more", "3\n")


@fault("delta-schema", "column 2 is s string in the log", [(1, None)])
def delta_log_with_a_new_column(site):
    site.delta().commit(metadata(field("n", "long"), field("s", "string")))


@fault("missing-files", "part-1.parquet")
def delta_without_a_file(site):
    (site.delta().root / "part-1.parquet").unlink()


@fault("missing-files", "4.orc")
def iceberg_without_its_deletes(site):
    (site.iceberg().root / "4.orc").unlink()


@fault("missing-files", "2.avro")
def iceberg_without_a_manifest(site):
    (site.iceberg().root / "2.avro").unlink()


@fault("broken-view", "does not exist")
def view_of_a_dropped_table(site):
    site.sql("CREATE TABLE t (n int); CREATE VIEW `order` AS SELECT n FROM t; DROP TABLE t")


ACID = """CREATE TABLE t (n int) PARTITIONED BY (p int) STORED AS ORC
          TBLPROPERTIES ('transactional'='true', 'no_auto_compaction'='true');"""


@fault(
    "transactional-misread", "p=1: delete_delta_0000002_0000002_0000 deletes rows", [(2, 1), (3, 2)]
)
def deleted_rows(site):
    site.sql(ACID + "INSERT INTO t VALUES (1, 1), (2, 1), (3, 2); DELETE FROM t WHERE n = 1")


@fault("transactional-files", "p=2/delta_0000001", [(2, 1), (3, 2)])
def copy_of_a_transactional_table(site):
    site.sql(ACID + "INSERT INTO t VALUES (2, 1), (3, 2)")
    shutil.copytree(site.folder, site.root / "copy")
    site.sql(f"""DROP TABLE t; CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (p int) STORED AS ORC
                 LOCATION '{site.root}/copy'; MSCK REPAIR TABLE t""")


@fault("compaction-overdue", "p=1: 11 deltas", [(1, 1)] * 11)
def many_deltas(site):
    site.sql(ACID + "INSERT INTO t VALUES (1, 1);" * 11)


@fault("stuck-transaction", "transaction 99 of ada on far began")
def silent_transaction(site):
    site.sql(ACID)
    with closing(sqlite3.connect(site.folder.parent.parent / ".skep-metastore.sqlite")) as store:
        store.execute(
            "INSERT INTO transactions VALUES (99, 'open', 'ada', 'far', '', 1, '', 1, 1, 5, 99)"
        )
        store.commit()
