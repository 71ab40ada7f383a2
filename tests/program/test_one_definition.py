"""The linker keeps one of two inline functions that share a signature, and says nothing."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = re.compile(
    r"^namespace (?P<opened>[\w:]+) \{$|(?P<closed>^\} +// namespace \S+$)"
    r"|^(?:inline|constexpr) [^(=;{]*?(?P<name>\w+)\((?P<parameters>[^()]*)\)",
    re.MULTILINE,
)
NAME_AND_DEFAULT = re.compile(r"\w+\s*(=[^,]*)?(?=,|$)|\s")


def signatures(header):
    namespaces = []
    for part in PARTS.finditer(header):
        if part["opened"]:
            namespaces.append(part["opened"])
        elif part["closed"]:
            namespaces.pop()
        else:
            types = NAME_AND_DEFAULT.sub("", part["parameters"])
            yield f"{'::'.join([*namespaces, part['name']])}({types})"


def test_a_signature_leaves_out_the_result_and_the_names():
    first = "namespace a {\ninline auto at(const View& column, size_t row) {"
    second = "namespace a {\ninline List at(const View& lists,\n  size_t i = 0) {"
    assert list(signatures(first)) == list(signatures(second)) == ["a::at(constView&,size_t)"]


def test_no_two_headers_define_one_function():
    places = defaultdict(set)
    for folder in ("src", "apps", "python"):
        for path in (ROOT / folder).rglob("*.h"):
            for signature in signatures(path.read_text()):
                places[signature].add(path)
    assert places
    assert {signature: paths for signature, paths in places.items() if len(paths) > 1} == {}
