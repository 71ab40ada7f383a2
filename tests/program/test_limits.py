"""Generated SQL of any likely size works, and what is beyond a limit is refused by name."""

import pytest


@pytest.fixture
def numbers(skep):
    skep.output("""CREATE TABLE t (n int) PARTITIONED BY (p string);
                   INSERT INTO t VALUES (1, 'v1'), (9999, 'v9999'), (10000, 'other')""")
    return skep


@pytest.mark.parametrize("term", ["n = {0}", "p = 'v{0}'", "(n = {0} AND p = 'v{0}')"])
def test_ten_thousand_or_terms(numbers, term):
    condition = " OR ".join(term.format(n) for n in range(10_000))
    assert numbers.rows(f"SELECT sum(n) FROM t WHERE {condition}") == [(10_000,)]


@pytest.mark.parametrize("union", ["UNION ALL", "UNION"])
def test_a_thousand_union_branches(numbers, union):
    branches = f" {union} ".join(f"SELECT n + {k} AS m FROM t WHERE p = 'v1'" for k in range(1000))
    assert numbers.rows(f"SELECT count(*), max(m) FROM ({branches}) u") == [(1000, 1000)]


@pytest.mark.parametrize("stored", ["TEXTFILE", "ORC", "PARQUET"])
def test_five_thousand_columns(skep, stored):
    columns = ", ".join(f"{n} AS c{n}" for n in range(5000))
    script = (
        f"CREATE TABLE w STORED AS {stored} AS SELECT {columns}; SELECT * FROM w WHERE c4999 > 0"
    )
    assert skep.text(script).split() == [str(n) for n in range(5000)]


def test_sizes_beyond_the_limits(skep):
    assert "more than 64 MiB" in skep.error(f"SELECT '{'x' * (64 << 20)}'")
    assert "more than 4000000 words" in skep.error("SELECT 1" + ",1" * 2_000_000)
    assert "more than 300 levels" in skep.error("SELECT " + "(" * 100_000 + "1" + ")" * 100_000)
    assert "more than 100 levels" in skep.error(
        f"CREATE TABLE t (a {'array<' * 101}int{'>' * 101})"
    )
    assert "over the limit of 500 MiB" in skep.error("", "-f", "/dev/zero")


def nested(form, levels, innermost="n"):
    """`form` inside itself, in place of its @."""
    for _ in range(levels):
        innermost = form.replace("@", innermost)
    return innermost


def chain(step, length, end="SELECT n FROM @"):
    """A WITH in which each table reads the one before it as @."""
    tables = "".join(f", c{k + 1} AS ({step.replace('@', f'c{k}')})" for k in range(length))
    return f"WITH c0 AS (SELECT n FROM t WHERE p = 'v1'){tables} {end.replace('@', f'c{length}')}"


def macros(body, count):
    """Macros of which each calls the one before it as @, and a call of the last."""
    bodies = ["x", *(body.replace("@", f"m{k}") for k in range(count))]
    script = "".join(f"CREATE TEMPORARY MACRO m{k}(x int) {text};" for k, text in enumerate(bodies))
    return f"{script} SELECT m{count}(n) FROM t"


def repeated(clause, count):
    return "SELECT 1 FROM t " + " ".join(clause.format(k) for k in range(count))


CHAINS = {
    "plain": (chain("SELECT n FROM @", 2000), 1),
    "grouped": (chain("SELECT n FROM @ GROUP BY n", 60), 1),
    "windows": (chain("SELECT max(n) OVER (PARTITION BY n) n FROM @", 60), 1),
    "joined": (chain("SELECT a.n FROM @ a JOIN @ b USING (n)", 30, "SELECT n FROM @ LIMIT 1"), 1),
    "united": (
        chain("SELECT n FROM @ UNION ALL SELECT n FROM @", 18, "FROM @ SELECT n LIMIT 1"),
        1,
    ),
    "filtered": (chain("SELECT n + n - n + 1 n FROM @", 60, "SELECT n FROM @ WHERE n > 9"), 61),
    "except": (" EXCEPT ".join(f"SELECT {k}" for k in range(1000)), 0),
    "intersect": (" INTERSECT ".join(["SELECT 1"] * 1000), 1),
}


@pytest.mark.parametrize("name", CHAINS)
def test_long_chains_of_queries(numbers, name):
    query, value = CHAINS[name]
    assert numbers.rows(query) == [(value,)]


@pytest.mark.parametrize(
    ("operator", "left"),
    [("EXCEPT", []), ("EXCEPT ALL", [1]), ("INTERSECT", [1, 2]), ("INTERSECT ALL", [1, 2])],
)
def test_chains_of_set_operations_count_duplicates(skep, operator, left):
    operands = ["1, 1, 1, 1, 1, 2, 2", "1, 2", "1, 1, 2", "1, 2, 3"]
    query = f" {operator} ".join(f"SELECT explode(array({values}))" for values in operands)
    assert sorted(skep.rows(query)) == [(value,) for value in left]


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ("nullif(@, 9999)", [1, None, 10_000]),
        ("if(@ BETWEEN 1 AND 9999, n, NULL)", [1, 9999, None]),
        ("CASE @ WHEN 1 THEN n WHEN 9999 THEN 1 END", [1, 9999, None]),
        ("if((@, p) IN ((1, 'v1'), (10000, 'other')), n, 0)", [1, 0, 10_000]),
    ],
)
def test_nested_forms_that_repeat_an_operand(numbers, form, values):
    rows = numbers.rows(f"SELECT n, {nested(form, 28)} FROM t ORDER BY n")
    assert [value for _, value in rows] == values


EXPANSIONS = {
    "common tables": (chain("SELECT n FROM @", 3000), "5000 levels"),
    "deep common tables": (
        chain("FROM " + nested("(FROM @ SELECT n) q", 50, "@") + " SELECT n", 60),
        "5000 levels",
    ),
    "deep macros": (macros("@(x)" + " + 1" * 1500, 4), "5000 levels"),
    "window in itself": (
        "SELECT sum(n) OVER w FROM t WINDOW w AS (ORDER BY sum(n) OVER w)",
        "5000 levels",
    ),
    "macros that repeat": (macros("@(x + x)", 40), "250000 operands"),
    "null-safe equality": (
        f"SELECT {nested('CAST(@ <=> 1 AS string)', 30, 'p')} FROM t",
        "250000 operands",
    ),
    "unions": (chain("SELECT n FROM @ UNION ALL SELECT n FROM @", 30), "100000000 branches"),
    "stars": (chain("SELECT *, *, *, * FROM @", 30), "100000 columns"),
    "structs": (chain("SELECT struct(n, n) n FROM @", 40), "100000 fields"),
    "lateral views": (repeated("LATERAL VIEW explode(array(1)) e{0} AS x{0}", 1500), "500 joins"),
    "outer joins": (repeated("LEFT JOIN t t{0} ON t{0}.n = t.n", 501), "500 joins"),
    "inner joins": (repeated("JOIN t t{0} ON t{0}.n = t.n", 100), "100 tables"),
    "aggregations": ("SELECT * FROM " + nested("(SELECT max(n) n FROM @) q", 25, "t"), "24 deep"),
}


@pytest.mark.parametrize("name", EXPANSIONS)
def test_expansions_beyond_the_limits(numbers, name):
    script, limit = EXPANSIONS[name]
    assert f"more than {limit}" in numbers.error(script)


def test_views_that_multiply(skep):
    def view(name, source):
        return f"CREATE VIEW {name} AS " + " UNION ALL ".join([f"SELECT n FROM {source}"] * 101)

    script = f"CREATE VIEW a AS SELECT 1 n; {view('b', 'a')}; {view('c', 'b')}"
    assert "more than 10000 uses of views" in skep.error(script)


def test_macros_that_multiply(numbers):
    assert "more than 1000000 expressions" in numbers.error(macros("@(@(x))", 40))


@pytest.mark.parametrize("save", [str, "\ufeff{}".format, lambda text: text.replace("\n", "\r\n")])
def test_scripts_and_configuration_as_editors_save_them(connect, tmp_path, save):
    config, script, inner = (tmp_path / name for name in ("skép.toml", "é.hql", "inner.hql"))
    config.write_text(
        save(f'[[catalog.embedded]]\nname = "c"\nwarehouse = "{tmp_path}/entrepôt"\n'), newline=""
    )
    inner.write_text(save("-- Données\nset hivevar:ville=Orléans;\n"), newline="")
    text = f"""source {inner};\ncreate TABLE Villes (Nom STRING) Partitioned By (P string);
        INSERT into VILLES values ('${{ville}}', '../é');\nSelect NOM, p From villes; -- fin\n"""
    script.write_text(save(text), newline="")
    assert connect("--config", config).text("", "-f", script) == "Orléans\t../é\n"
    assert (tmp_path / "entrepôt" / "villes" / "p=..%2Fé").is_dir()
