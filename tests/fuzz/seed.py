"""A seed is a target's name and its input, laid out as the target's comment says."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from sample_columns import create, data_files, select

TESTS = Path(__file__).resolve().parent.parent


def lines(*texts):
    return "".join(f"{text}\n" for text in texts).encode()


def properties(pairs):
    return lines(*(f"{key}={value}" for key, value in pairs.items()), "")


def table_file(row_type, content, pairs=None, name="file"):
    return lines(name, row_type) + properties(pairs or {}) + content


def tree(files):
    """The content of each path, as a MemoryStorage takes it."""
    return b"".join(f"\n==> {path}\n".encode() + content for path, content in files.items())


def archive(folder, paths):
    return tree({path.relative_to(folder): path.read_bytes() for path in paths})


@dataclass
class Maker:
    """Has skep write files."""

    program: Path
    scratch: Path
    tables: int = 0

    def run(self, sql, *options):
        command = [self.program, "--warehouse", self.scratch / "warehouse", *options]
        return subprocess.run(
            command, input=sql.encode(), stdout=subprocess.PIPE, check=True
        ).stdout

    def write(self, orders):
        """The file for each order, which is the arguments of `create` after the name."""
        names = [f"t{self.tables + i}" for i in range(len(orders))]
        self.tables += len(orders)
        self.run("".join(create(name, *order) for name, order in zip(names, orders, strict=True)))
        return [data_files(self.scratch / "warehouse" / name)[0] for name in names]

    def arrow(self, columns, rows):
        return pa.ipc.open_stream(self.run(select(columns, rows), "--format", "arrow")).read_all()
