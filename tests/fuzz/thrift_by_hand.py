"""Thrift's messages. A dict is a struct by its fields' numbers, and an int has 32 bits."""

import struct

CALL, REPLY, EXCEPTION = 1, 2, 3


class Short(int):
    pass


class Long(int):
    pass


class Map(dict):
    pass


# The number of each type in the binary protocol, and in the compact one.
TYPES = {
    bool: (2, 1),
    float: (4, 7),
    Short: (6, 4),
    int: (8, 5),
    Long: (10, 6),
    str: (11, 8),
    dict: (12, 12),
    Map: (13, 11),
    list: (15, 9),
}
NUMBERS = {bool: ">?", float: ">d", Short: ">h", int: ">i", Long: ">q"}


def frame(payload):
    return struct.pack(">I", len(payload)) + payload


def binary(value):
    """A list or a map must not be empty."""

    def types(*values):
        return bytes(TYPES[type(one)][0] for one in values)

    if type(value) in NUMBERS:
        return struct.pack(NUMBERS[type(value)], value)
    if isinstance(value, str):
        return frame(value.encode())
    if isinstance(value, list):
        return types(value[0]) + binary(len(value)) + b"".join(map(binary, value))
    if isinstance(value, Map):
        pairs = list(value.items())
        body = b"".join(binary(key) + binary(item) for key, item in pairs)
        return types(*pairs[0]) + binary(len(pairs)) + body
    parts = (types(item) + binary(Short(number)) + binary(item) for number, item in value.items())
    return b"".join(parts) + b"\0"


def compact(value):
    """Only for strings, lists and structs, each short enough to have its size in one byte."""
    if isinstance(value, str):
        return bytes([len(value)]) + value.encode()
    if isinstance(value, list):
        return bytes([len(value) << 4 | TYPES[type(value[0])][1]]) + b"".join(map(compact, value))
    parts = (bytes([TYPES[type(item)][1], 2 * n]) + compact(item) for n, item in value.items())
    return b"".join(parts) + b"\0"


def message(kind, method, fields):
    return bytes([0x80, 1, 0, kind]) + binary(method) + binary(0) + binary(fields)


def compact_message(kind, method, fields):
    return bytes([0x82, kind << 5 | 1, 0]) + compact(method) + compact(fields)
