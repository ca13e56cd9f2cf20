"""Inserts into a table and queries it with clickhouse-connect's defaults. Arguments: URL, password, table."""

import sys
from datetime import datetime, timezone
from decimal import Decimal

import clickhouse_connect

url, password, table = sys.argv[1:]
client = clickhouse_connect.get_client(host="127.0.0.1", port=int(url.rsplit(":", 1)[1]), password=password)
assert client.ping()
at = datetime(2025, 3, 1, 10, 0, 0, 123000, timezone.utc)
client.insert(table, [[1, 'é "\n', Decimal("12.34"), at, ["a"], None, 3]])
client.insert(table, [[10 + i, f"row {i}"] for i in range(100_000)], column_names=["id", "text"])
client.raw_insert(table, ["id", "maybe"], b"2,5\n", fmt="CSV")
try:
    client.insert(table, [[3, "fine"], [4, 5]], column_names=["id", "text"])
except Exception as refusal:
    print(type(refusal).__name__)
print(client.query("SELECT 6 * 7").result_rows)
