"""Seeds for what comes over a connection."""

import base64
import json

from fuzz.seed import lines, properties
from fuzz.thrift_by_hand import (
    CALL,
    EXCEPTION,
    REPLY,
    Long,
    Map,
    Short,
    binary,
    compact_message,
    frame,
    message,
)

START, OK, BAD, COMPLETE = b"\1", b"\2", b"\3", b"\5"
ONE, NINE = Long(1), Long(9)
PARAMETERS = Map(k="v")
COLUMNS = [{1: "a", 2: "int", 3: "c"}]
STORAGE = {
    1: COLUMNS,
    2: "file:/table",
    5: False,
    6: 4,
    7: {2: "serde", 3: PARAMETERS},
    8: ["a"],
    9: [{1: "a", 2: 1}],
    11: {1: ["a"], 2: [["1"]]},
}
DATABASE = {1: "sales", 2: "c", 3: "hdfs://a/sales.db", 4: PARAMETERS, 6: "ann", 7: 1}
TABLE = {
    1: "t",
    2: "default",
    4: 1,
    7: STORAGE,
    8: COLUMNS,
    9: PARAMETERS,
    10: "v",
    12: "VIRTUAL_VIEW",
}
PARTITION = {1: ["a"], 2: "default", 3: "t", 6: STORAGE, 7: PARAMETERS, 30: 0.5, 31: Short(1)}
FIGURES = [
    {1: "c", 2: kind, 3: {number: {1: low, 2: high, 3: ONE, 4: NINE}}}
    for kind, number, low, high in [
        ("boolean", 1, ONE, NINE),
        ("int", 2, ONE, NINE),
        ("float", 3, -0.5, 1e9),
        ("string", 4, NINE, 2.5),
        ("binary", 5, NINE, 2.5),
        ("decimal(5,2)", 6, {1: "\1", 3: Short(1)}, {1: "\1\2", 3: Short(3)}),
        ("date", 7, {1: ONE}, {1: NINE}),
        ("timestamp", 8, {1: ONE}, {1: NINE}),
    ]
]
CALLS = [
    ("alter_table", {1: "@hive#sales", 2: "t", 3: TABLE, 4: {1: PARAMETERS}, 5: True}),
    ("get_partitions", {1: {1: "@hive#!", 2: "t"}, 2: [PARTITION], 3: ["a"], 4: Short(1), 5: 1}),
    ("OpenSession", {1: {1: [1], 2: Map({1: ONE}), 3: 0.5}, 2: "skipped"}),
    ("unknown", {1: TABLE}),
]
# Each method's result, in the order in which the target asks.
RESULTS = {
    "catalog": [
        ("get_all_databases", ["default"]),
        ("get_table_req", {1: TABLE}),
        ("get_partitions_by_names_req", {1: [PARTITION]}),
        ("drop_table", {}),
    ],
    "statistics": [
        ("get_table_statistics_req", {1: FIGURES[:2]}),
        ("get_partitions_statistics_req", {1: Map({"p=a": FIGURES[5:6]})}),
    ],
    "transactions": [
        ("get_open_txns_req", {1: NINE, 2: [ONE, NINE], 4: "\1"}),
        ("get_valid_write_ids", {1: [{2: NINE, 3: [ONE], 5: "\1"}]}),
        ("get_open_txns_req", {1: NINE}),
        ("get_database", DATABASE),
        ("get_config_value", "/managed"),
        ("get_open_txns_info", {2: [{1: ONE, 2: 2, 3: "ann"}]}),
        ("show_locks", {1: [{1: ONE, 2: "default", 5: 1, 6: 3, 14: NINE}]}),
    ],
    "compactions": [
        ("find_next_compact2", {1: {1: ONE, 3: "t", 5: 2, 7: "2:3:key5:value1:k0:"}}),
        ("mark_failed", {}),
        ("show_compact", {1: [{2: "t", 4: 1, 5: "working", 13: ONE}]}),
    ],
}
GLUE_FIGURES = [
    ("boolean", "Boolean", {"NumberOfTrues": 1, "NumberOfFalses": 2}),
    ("int", "Long", {"MinimumValue": -1, "NumberOfNulls": 1}),
    ("float", "Double", {"MaximumValue": 0.5, "NumberOfDistinctValues": 2}),
    ("decimal(5,2)", "Decimal", {"MinimumValue": {"UnscaledValue": "AQI=", "Scale": 1}}),
    ("date", "Date", {"MinimumValue": -86400, "MaximumValue": 1.7e9}),
    ("string", "String", {"MaximumLength": 9, "AverageLength": 2.5}),
]
TIME = "2026-01-31T23:59:59.000Z"


def post(body, *headers):
    head = ["POST / HTTP/1.1", "Content-Type: application/x-thrift", f"Content-Length: {len(body)}"]
    return "\r\n".join([*head, *headers, "", ""]).encode() + body


def requests(_maker):
    calls = [message(CALL, *call) for call in CALLS]
    for call in calls:
        yield "server", call
    login = START + frame(b"PLAIN") + COMPLETE + frame(b"\0ann\0secret")
    basic = "Authorization: Basic " + base64.b64encode(b"ann:secret").decode()
    for target in ("server", "guarded"):
        yield target, login + frame(calls[2][:9]) + frame(calls[2][9:]) + frame(calls[1])
        yield target, post(calls[2], basic) + post(calls[2], "Authorization: Bearer YW5u.00")
    yield "server", post(calls[2], "Origin: null")


def http(body, status=200, headers=None):
    return lines("", f"==> {status}") + properties(headers or {}) + body


def replies(_maker):
    greeting = message(REPLY, "set_ugi", {0: ["ann"]})
    answers = {}
    for target, results in RESULTS.items():
        answers[target] = [message(REPLY, name, {0: one}) for name, one in results]
        yield target, lines("bare") + greeting + b"".join(answers[target])

    names = answers["catalog"][0]
    unknown = message(EXCEPTION, "get_table_req", {1: "no such method", 2: 1})
    absent = message(REPLY, "get_table", {2: {1: "no such table"}})
    yield "catalog", lines("bare") + greeting + names + unknown + absent
    yield "catalog", lines("framed") + frame(greeting) + frame(names[:9]) + frame(names[9:])
    results = {"set_ugi": ["ann"], "get_all_databases": ["a"], "get_table_req": {1: {8: COLUMNS}}}
    compact = (compact_message(REPLY, name, {0: one}) for name, one in results.items())
    yield "catalog", lines("compact") + b"".join(compact)

    database = message(REPLY, "get_database", {0: {1: "default"}})
    logged_in = COMPLETE + frame(b"") + frame(database) + frame(names)
    yield "catalog", lines("password") + logged_in
    yield "catalog", lines("kerberos") + OK + frame(b"t") + OK + frame(b"\7\0\0\0") + logged_in
    for transport in ("password", "kerberos", "bare"):
        yield "catalog", lines(transport) + BAD + frame(b"refused")
    for other_protocol in (b"\x15\3\3", b"HTTP/1.1 400"):
        yield "catalog", lines("bare") + other_protocol
    yield "catalog", lines("http") + http(database) + http(names) + http(b"", 503) + http(b"", 401)

    for stored in (DATABASE, TABLE, TABLE | {12: "INDEX_TABLE"}, PARTITION):
        yield "object", binary(stored)
    for column in FIGURES:
        yield "figures", binary({1: {1: True}, 2: [column]})


def xml(**elements):
    return "".join(f"<{name}>{text}</{name}>" for name, text in elements.items())


def aws(_maker):
    for kind, shape, data in GLUE_FIGURES:
        column = {"ColumnName": "c", "ColumnType": kind}
        column["StatisticsData"] = {f"{shape}ColumnStatisticsData": data}
        errors = [{"Error": {"ErrorCode": "EntityNotFoundException"}}]
        yield (
            "glue",
            http(json.dumps({"ColumnStatisticsList": [column], "Errors": errors}).encode()),
        )
    busy = http(b'{"__type": "a#ThrottlingException", "Message": "m"}', 400)
    yield "glue", busy + http(b"", 403, {"x-amzn-errortype": "AccessDeniedException:a"})

    found = http(b"", 200, {"content-length": 7, "last-modified": "Fri, 31 Jan 2025 23:59:59 GMT"})
    first = xml(EncodingType="url", NextContinuationToken="n", CommonPrefixes=xml(Prefix="t/p%3D/"))
    last = xml(IsTruncated="false", Contents=xml(Key="t/a", Size=7, LastModified=TIME))
    yield (
        "s3",
        found + b"".join(http(xml(ListBucketResult=page).encode()) for page in (first, last)),
    )
    refusal = xml(Error=xml(Code="AccessDenied", Message="m", Region="eu-west-1")).encode()
    yield "s3", http(b"", 404) + http(refusal, 301) + http(refusal, 403)

    keys = xml(AccessKeyId="k", SecretAccessKey="s", SessionToken="t", Expiration=TIME)
    yield "sts", http(refusal, 503) + http(xml(Credentials=keys).encode())
