"""Runs the fuzzers: each briefly and with a fixed seed, or for so many seconds of CPU time."""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fuzz import file_seeds, metadata_seeds, parcel_seeds, parquet_seeds, text_seeds, wire_seeds
from fuzz.seed import Maker

ROOT = Path(__file__).resolve().parent.parent.parent
LIMITS = ["-timeout=30", "-rss_limit_mb=2048", "-malloc_limit_mb=512", "-max_len=12000"]
# Short stacks and a small quarantine make allocation several times faster.
ENVIRONMENT = {
    "ASAN_OPTIONS": "malloc_context_size=2:quarantine_size_mb=32:handle_abort=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TZ": "UTC",
}


@dataclass
class Fuzzer:
    seeds: list
    sources: str  # Their string literals are its dictionary.
    short_runs: int


FUZZERS = {
    "sql": Fuzzer([text_seeds.sql], "hiveql query/foreign", 10_000),
    "values": Fuzzer([text_seeds.values], "model java function/date function/string", 20_000),
    "text": Fuzzer([file_seeds.text], "format/text format/serde", 10_000),
    "records": Fuzzer([file_seeds.avro, file_seeds.synced], "format/avro format/serde", 25_000),
    "orc": Fuzzer([file_seeds.orc], "format/orc/read", 20_000),
    "parquet": Fuzzer([parquet_seeds.parquet], "format/parquet/read", 20_000),
    "metadata": Fuzzer(
        [
            metadata_seeds.lakes,
            metadata_seeds.records,
            metadata_seeds.names,
            metadata_seeds.settings,
            parcel_seeds.parcels,
        ],
        "table/delta table/iceberg table/lake_module table/hive/commit table/trash",
        6_000,
    ),
    "wire": Fuzzer(
        [wire_seeds.requests, wire_seeds.replies, wire_seeds.aws],
        "metastore/thrift metastore/glue storage/s3",
        10_000,
    ),
}


def dictionary(sources):
    words = set()
    for folder in sources.split():
        for path in (ROOT / "src" / folder).rglob("*.cpp"):
            for literal in re.findall(r'(?<!#include )"([^"\\\n]+)"', path.read_text()):
                if literal.isascii() and (" " not in literal or literal.isupper()):
                    words.update(word for word in literal.split() if len(word) <= 60)
    return "".join(f'"{word}"\n' for word in sorted(words))


def write_seeds(fuzzer, skep, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        maker = Maker(skep, Path(scratch))
        seeds = [seed for family in fuzzer.seeds for seed in family(maker)]
    # Of the same length, since the files that hold the path hold lengths too.
    fixed_path = b"/".ljust(len(scratch), b"s")
    for number, (target, found) in enumerate(seeds):
        content = found.replace(scratch.encode(), fixed_path)
        for choices in ("", f" {number}"):
            path = folder / f"{target}-{number}{choices and '-varied'}"
            path.write_bytes(f"{target}{choices}\n".encode() + content)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait(process, seconds):
    """Stops it by CPU time, which a busy machine does not shorten, and returns how much it used."""
    used = 0
    while process.poll() is None:
        used = cpu_seconds(process)
        if seconds and used >= seconds:
            process.send_signal(signal.SIGUSR1)
        try:
            process.wait(0.5)
        except subprocess.TimeoutExpired:
            continue
    return used


def run(name, options):
    fuzzer, home = FUZZERS[name], options.build / "fuzzing" / name
    write_seeds(fuzzer, options.skep, home / "seeds")
    (home / "dictionary").write_text(dictionary(fuzzer.sources))
    corpus = home / ("corpus" if options.seconds else "short")
    if not options.seconds:
        shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir(exist_ok=True)
    program = options.build / "bin" / f"{name}_fuzzer"
    command = [program, *LIMITS, f"-dict={home}/dictionary", f"-artifact_prefix={home}/"]
    command += [] if options.seconds else ["-seed=1", "-reload=0", f"-runs={fuzzer.short_runs}"]
    command += ["-print_final_stats=1", "-len_control=0", corpus, home / "seeds"]
    with (
        (home / "log").open("wb") as log,
        subprocess.Popen(command, stderr=log, env=ENVIRONMENT | os.environ) as process,
    ):
        used = wait(process, options.seconds)
    report = (home / "log").read_text(errors="replace")
    if process.returncode != 0:
        print(re.split(r"(?m)^#\d+\t.*\n", report)[-1])
        print(f"{name}: a finding. To see it again, give {program} the file named above.")
        return False
    runs = re.search(r"number_of_executed_units: (\d+)", report)[1]
    edges = re.findall(r" cov: (\d+)", report)[-1]
    print(f"{name}: no finding in {runs} runs and {used:.0f} CPU seconds, over {edges} edges")
    return True


def main():
    parser = argparse.ArgumentParser(prog="fuzz", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="that of the preset fuzz")
    parser.add_argument("--skep", type=Path, required=True, help="the program, which writes seeds")
    parser.add_argument("--seconds", type=int, default=0, help="for each, with its kept corpus")
    parser.add_argument("names", nargs="*", default=list(FUZZERS), help=", ".join(FUZZERS))
    options = parser.parse_args()
    if unknown := set(options.names) - set(FUZZERS):
        parser.error(f"there is no fuzzer {min(unknown)}")
    sys.stdout.reconfigure(line_buffering=True)
    outcomes = [run(name, options) for name in options.names]
    return 0 if all(outcomes) else 1


sys.exit(main())
