"""Real Hive 3.1 and Trino read what skep wrote, through a real Hive Metastore 3.1."""

from base64 import b64decode
from datetime import UTC, datetime

import pytest
from hive import Hive
from servers import hive_metastore
from trino import trino_server
from written_tables import (
    BUCKET_ROWS,
    BUCKETED,
    TABLES,
    assert_same_rows,
    odd_partitions,
    sample_query,
    writing_script,
)

# Hive 3.1 lacks these codecs, or has them only from Hadoop's native library.
BEYOND_HIVE = {
    "text_snappy",
    "text_lz4",
    "text_zstandard",
    "orc_zstd",
    "parquet_zstd",
    "avro_zstandard",
}
# Trino 434 lacks Avro's xz, and fails on the narrow integers of an Avro table.
BEYOND_TRINO = {"avro_xz"}
NARROW_INTEGERS = ("tiny", "small")
FORMATS_WITH_UNIONS = ["textfile", "orc", "avro"]
FORMATS_WITH_INSTANTS = ["orc", "parquet"]

# Many row groups and chunks, with columns that end in NULLs or give up their dictionaries.
INDEXED_ORC = {
    "indexed_zlib": "'orc.compress'='ZLIB', 'orc.compress.size'='4096'",
    "indexed_plain": "'orc.compress'='NONE', 'orc.stripe.size'='500000'",
}
INDEXED_ROWS = """
    SELECT n, n * 7919 % 30011 AS scattered, CAST(n DIV 3 AS bigint) AS steps,
           IF(n < 20000, concat('a longer text ', n * 31 % 30011), NULL) AS words,
           IF(n % 7 = 0, NULL, concat('k', n % 13)) AS kind, IF(n < 9000, n % 3 = 0, NULL) AS flag,
           CAST(IF(n < 25000, n / 8, NULL) AS decimal(12,3)) AS price,
           CAST(n % 99 AS tinyint) AS tiny,
           IF(n < 15000, n / 4, NULL) AS ratio, date_add(DATE '1960-01-01', n) AS since,
           IF(n % 5 = 0, NULL, array(n, n % 3)) AS pair
    FROM (SELECT posexplode(split(space(29999), ' ')) AS (n, blank)) numbers
"""
INDEXED_FILTERS = [
    "n BETWEEN 11990 AND 12010 OR n > 29990",
    "scattered IN (5, 20000)",
    "steps = 7000",
    "words = 'a longer text 310'",
    "price = 1000.5",
    "ratio = 3000.25",
    "since = DATE '2000-02-29'",
    "flag IS NULL AND n < 9003",
]

FURTHER_TABLES = [
    *(
        f"CREATE TABLE {name} STORED AS ORC TBLPROPERTIES ({properties}, "
        f"'orc.row.index.stride'='1000', 'orc.bloom.filter.columns'='*') AS {INDEXED_ROWS}"
        for name, properties in INDEXED_ORC.items()
    ),
    *(
        f"CREATE TABLE unions_{name} STORED AS {name} AS "
        "SELECT create_union(n % 2, n, concat('s', n)) AS u FROM (SELECT explode(array(2, 3)) n) t"
        for name in FORMATS_WITH_UNIONS
    ),
    *(
        f"CREATE TABLE instants_{name} STORED AS {name} AS "
        "SELECT TIMESTAMPLOCALTZ '2024-07-01 12:00:00.5 Europe/Oslo' AS t"
        for name in ["textfile", *FORMATS_WITH_INSTANTS]
    ),
    "CREATE TABLE headed (n int, s string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' "
    "ESCAPED BY '\\\\' TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1')",
    "INSERT INTO headed VALUES (1, 'a,b'), (2, 'two\\nlines')",
    "CREATE TABLE widened (n int, s varchar(2)) PARTITIONED BY (p int) STORED AS ORC",
    "INSERT INTO widened PARTITION (p=1) VALUES (1, 'ab')",
    "ALTER TABLE widened CHANGE n n bigint CASCADE",
    "ALTER TABLE widened ADD COLUMNS (d double)",
    "INSERT INTO widened PARTITION (p=2) VALUES (5000000000, 'cd', 1.5)",
]
WIDENED = [[1, "ab", None, 1], [5000000000, "cd", 1.5, 2]]

TRINO_VIEW = """
    SELECT whole / 2 AS half, upper(words) || '!' AS shout, tags[1] AS first, point.x AS x,
           CAST(since AS varchar) AS "the day", price * 2 AS twice
    FROM written.orc_zlib WHERE "whole" IS NOT NULL AND short NOT LIKE 's\\%'
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("read_back")


@pytest.fixture(scope="module")
def metastore(folder):
    with hive_metastore("3.1", folder / "metastore") as uri:
        yield uri


@pytest.fixture(scope="module")
def writer(connect, metastore):
    skep = connect("--metastore", metastore)
    skep.output(";\n".join([writing_script(), *FURTHER_TABLES]))
    return skep


@pytest.fixture(scope="module")
def sample(writer):
    return writer.table(sample_query())


def assert_reads_sample(rows_of, name, sample, unpack=bytes.fromhex, unread=()):
    columns = TABLES[name].columns(unread)
    rows = rows_of(f"SELECT {columns} FROM written.{name}")
    assert_same_rows(rows, sample.select(columns.split(", ")), unpack)


def assert_finds_indexed_rows(rows_of, name, writer):
    for condition in ["n >= 0", *INDEXED_FILTERS]:
        expected = writer.table(f"SELECT * FROM ({INDEXED_ROWS}) t WHERE {condition}")
        assert expected.num_rows > 0
        assert_same_rows(rows_of(f"SELECT * FROM written.{name} WHERE {condition}"), expected)


class TestHive:
    @pytest.fixture(scope="class")
    @classmethod
    def hive(cls, writer, metastore):
        with Hive(metastore=metastore) as session:
            yield lambda sql: session.query(sql).rows

    @pytest.mark.parametrize("name", [name for name in TABLES if name not in BEYOND_HIVE])
    def test_reads_every_type(self, hive, sample, name):
        assert_reads_sample(hive, name, sample)

    @pytest.mark.parametrize("name", FORMATS_WITH_UNIONS)
    def test_reads_unions(self, hive, name):
        assert {held for (held,) in hive(f"SELECT u FROM written.unions_{name}")} == {2, "s3"}

    @pytest.mark.parametrize("name", INDEXED_ORC)
    def test_skips_by_orc_indexes(self, hive, writer, name):
        hive("SET hive.optimize.index.filter=true")
        assert_finds_indexed_rows(hive, name, writer)

    def test_reads_an_instant(self, hive):
        rows = hive("SELECT CAST(t AS timestamp) FROM written.instants_textfile")
        assert datetime.fromisoformat(rows[0][0]) == datetime(2024, 7, 1, 10, 0, 0, 500_000)

    def test_skips_the_header_and_footer(self, hive):
        assert hive("SELECT * FROM written.headed") == [[1, "a,b"], [2, "two\nlines"]]

    def test_reads_odd_partitions(self, hive, writer):
        assert_same_rows(hive("SELECT * FROM written.odd"), writer.table(odd_partitions()))

    def test_reads_an_altered_table(self, hive):
        assert sorted(hive("SELECT * FROM written.widened")) == WIDENED

    @pytest.mark.parametrize("name", BUCKETED)
    def test_finds_each_row_in_the_bucket_of_its_hash(self, hive, writer, name):
        key, version = BUCKETED[name]
        hashed = f"{'hash' if version == 1 else 'murmur_hash'}({key})"
        rows = hive(f"SELECT *, ({hashed} & 2147483647) % 7, INPUT__FILE__NAME FROM written.{name}")
        assert_same_rows([row[:-2] for row in rows], writer.table(BUCKET_ROWS))
        assert all(path.rpartition("/")[2].startswith(f"{n:06}_") for *_, n, path in rows)

    def test_runs_the_statement_that_skep_shows(self, hive, writer):
        shown = "\n".join(line for (line,) in writer.rows("SHOW CREATE TABLE written.text_escaped"))
        hive(shown.replace("`text_escaped`", "`again`").replace("TABLE", "EXTERNAL TABLE", 1))
        assert hive("SELECT * FROM written.again") == hive("SELECT * FROM written.text_escaped")


class TestTrino:
    @pytest.fixture(scope="class")
    @classmethod
    def trino(cls, writer, metastore, folder):
        with trino_server(metastore, folder / "trino") as server:
            server.headers["X-Trino-Session"] = "hive.orc_bloom_filters_enabled=true"
            yield server.rows

    @pytest.mark.parametrize("name", [name for name in TABLES if name not in BEYOND_TRINO])
    def test_reads_every_type(self, trino, sample, name):
        unread = NARROW_INTEGERS if name.startswith("avro") else ()
        assert_reads_sample(trino, name, sample, b64decode, unread)

    @pytest.mark.parametrize("name", INDEXED_ORC)
    def test_skips_by_orc_indexes(self, trino, writer, name):
        assert_finds_indexed_rows(trino, name, writer)

    def test_reads_unions(self, trino):
        """Only in Avro: from text and ORC, Trino 434 gives NULL for what a union holds."""
        rows = trino("SELECT u FROM written.unions_avro")
        assert sorted(rows) == [[[0, 2, None]], [[1, None, "s3"]]]

    @pytest.mark.parametrize("name", FORMATS_WITH_INSTANTS)
    def test_reads_an_instant(self, trino, name):
        instant = datetime(2024, 7, 1, 10, 0, 0, 500_000, UTC)
        assert trino(f"SELECT to_unixtime(t) FROM written.instants_{name}") == [
            [instant.timestamp()]
        ]

    def test_skips_the_header_and_footer(self, trino):
        """Trino 434 knows no escape for a line break, and keeps its letter."""
        assert trino("SELECT * FROM written.headed") == [[1, "a,b"], [2, "twonlines"]]

    def test_reads_odd_partitions(self, trino, writer):
        assert_same_rows(trino("SELECT * FROM written.odd"), writer.table(odd_partitions()))

    def test_reads_an_altered_table(self, trino):
        assert sorted(trino("SELECT * FROM written.widened")) == WIDENED

    @pytest.mark.parametrize("name", BUCKETED)
    def test_finds_rows_by_their_buckets(self, trino, writer, name):
        """Trino checks the bucket of each row that it reads, and opens only the one for a key."""
        expected = writer.table(BUCKET_ROWS)
        assert_same_rows(trino(f"SELECT * FROM written.{name}"), expected)
        key, _ = BUCKETED[name]
        for value in expected[key].to_pylist()[:3]:
            literal = {"words": f"'{value}'", "since": f"DATE '{value}'"}.get(key, value)
            assert trino(f"SELECT count(*) FROM written.{name} WHERE {key} = {literal}") == [[1]]

    def test_skep_reads_a_view_that_trino_stored(self, trino, writer):
        trino(f"CREATE VIEW written.by_trino AS {TRINO_VIEW}")
        ours = writer.table("SELECT * FROM written.by_trino")
        assert ours.num_rows == 3
        assert_same_rows(trino("SELECT * FROM written.by_trino"), ours)
