"""Seeds for parcels, laid out as the overloads of `carry` have them."""

import struct

from delta_by_hand import bitmap, z85

# TypeKind's numbers.
SCALARS = {"boolean": 1, "int": 4, "decimal(5,2)": 6, "double": 8, "string": 9}
ARRAY, MAP, STRUCT, UNION = range(18, 22)
NO, YES = b"\0", b"\1"


def longs(*numbers):
    return struct.pack(f"<{len(numbers)}q", *numbers)


def enums(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def texts(*words):
    return b"".join(longs(len(word)) + word.encode() for word in words)


def listed(*items):
    """An optional is a list too."""
    return longs(len(items)) + b"".join(items)


def scalar(name):
    return bytes([SCALARS[name]]) + texts(name) + listed()


def fields(*types):
    return listed(*(texts("c") + kind for kind in types))


def nested(kind, *types):
    return bytes([kind]) + texts("") + fields(*types)


def mapping(*children):
    """Its value in a file that lacks it is NULL."""
    return (
        enums(0)
        + listed(enums(7))
        + listed(listed(texts("c")))
        + texts("")
        + YES
        + listed(*children)
    )


INT, SEVEN = scalar("int"), NO + longs(7)
PROPERTIES = listed(texts("k", "v"))
FILE = texts("/table/a") + longs(3) + NO + longs(1)
KEYS = [
    (scalar("boolean"), NO + YES),
    (scalar("decimal(5,2)"), NO + longs(150, 0)),
    (scalar("double"), YES),
    (nested(ARRAY, scalar("string")), NO + listed(NO + texts("a"))),
    (nested(MAP, INT, nested(STRUCT, INT)), NO + listed(SEVEN, NO + listed(SEVEN))),
    (nested(UNION, INT, INT), NO + listed(NO + longs(1), SEVEN)),
]


def splits(deletes, keys=()):
    """Two, of which the second shares the layout and the deletes of the first."""
    start = texts("/table/a") + longs(3, 0, 3, 1) + NO + b"".join(value for _, value in keys)
    layout = enums(1, 0) + fields(INT, nested(STRUCT, INT)) + PROPERTIES + YES
    layout += listed(mapping(), mapping(mapping())) + PROPERTIES
    number = longs(2 if deletes else 0)
    both = listed(start + longs(1) + layout + number + deletes, start + longs(1) + number)
    return fields(*(kind for kind, _ in keys)) + both


def acid_deletes():
    deleted = enums(0) + listed(longs(0)) + longs(3) + listed(FILE)
    deleted += longs(9) + listed(longs(8)) + listed(longs(7))
    yield deleted + longs(0) + FILE
    yield deleted + longs(4) + listed(longs(1, 2, 0)) + listed(FILE, FILE) + longs(1)


def delta_deletes():
    vector = bitmap([1, 7])
    for place in (("i", z85(vector)), ("u", "ab" + z85(bytes(16))), ("p", "a%20b")):
        sizes = listed(longs(1)) + longs(len(vector), 2)
        yield enums(1) + listed() + texts(*place) + sizes + texts("file:/table")


def iceberg_deletes():
    entry = enums(1) + texts("/old/d", "avro") + longs(3, 1, 2, 0, 3)
    column = nested(STRUCT, INT)
    key = longs(1) + listed(longs(0)) + texts("c") + column + column + mapping(mapping())
    start = enums(2) + listed(longs(1)) + longs(3) + texts("/old", "/table", "/old/a") + longs(1)
    yield start + listed(entry) + listed(longs(4) + entry) + listed()
    yield start + listed() + listed() + listed(longs(4) + listed(entry) + listed(key))


def parcels(_maker):
    columns = listed(texts("c", "int"))
    storage = columns + texts("/table", "i", "o", "s") + PROPERTIES + enums(4)
    storage += listed(texts("c")) + listed(texts("c") + YES)
    yield "table", storage + enums(1) + texts("default", "t") + longs(1) + columns + PROPERTIES
    yield "splits", splits(b"", KEYS)
    for deletes in (*acid_deletes(), *delta_deletes(), *iceberg_deletes()):
        yield "splits", splits(deletes)
