"""A query that finds no partition says so if a folder of data would have matched."""

import pytest


@pytest.fixture
def table(skep, tmp_path):
    skep.output("""CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (day string, hour int);
                   INSERT INTO t VALUES (1, 'mon', 1), (2, 'old', 1);
                   ALTER TABLE t PARTITION (day='old', hour=1)
                   RENAME TO PARTITION (day='new', hour=1)""")
    for name in ("day=tue/hour=07/rows", "day=wed/hour=1/_SUCCESS"):
        path = tmp_path / "warehouse" / "t" / name
        path.parent.mkdir(parents=True)
        path.write_text("3\n")
    return skep


@pytest.mark.parametrize(
    "condition", ["day = 'tue'", "hour > 5", "upper(day) = 'TUE' AND hour = 7"]
)
def test_it_warns_once_or_if_strict_fails(table, condition):
    query = f"SELECT count(*) FROM t WHERE {condition}"
    process = table.run("-c", query)
    assert (process.returncode, process.stdout) == (0, b"0\n")
    assert process.stderr.count(b"t/day=tue/hour=07 does, and has data") == 1
    assert "MSCK REPAIR TABLE default.t" in table.error(f"SET skep.strict.reads=true; {query}")


@pytest.mark.parametrize(
    "condition", ["day = 'thu'", "day = 'wed'", "day = 'old'", "hour % 7 = 3", "n = 9"]
)
def test_it_is_silent_otherwise(table, condition):
    process = table.run("-c", f"SELECT count(*) FROM t WHERE {condition}")
    assert (process.stdout, process.stderr) == (b"0\n", b"")


def test_it_looks_below_many_folders(table, tmp_path):
    for day in range(40):
        path = tmp_path / "warehouse" / "t" / f"day={day}" / f"hour={100 + day}" / "rows"
        path.parent.mkdir(parents=True)
        path.write_text("3\n")
    warnings = table.run(
        "-c", "".join(f"SELECT n FROM t WHERE hour = {100 + d};" for d in range(40))
    )
    assert warnings.stderr.count(b"does, and has data") == 40
