"""Prints order.txt, given a program and callgrind's records of it. `scripts/link-order` runs this."""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# The groups in their order. Those that a role uses lie together, as far as one line allows.
GROUPS = ["host", "host relay", "host relay shell", "host shell", "relay shell", "shell", "relay", "rest"]
# A whole module or type is named if this share of it runs. That also covers what is added to it later.
ENOUGH = 0.9
# Where a part of a name ends: before the length of the next part, or before `..` in a trait's method.
PART_END = re.compile(r"(?<=[a-zA-Z_$])(?=\d+[a-zA-Z_]|\.\.)|(?<=^mi_)|(?<=^_mi_)")


def stem(name: str) -> str:
    """A function's name without the hashes that change from one build to the next."""
    name = re.sub(r"17h[0-9a-f]{16}E.*", "17h", name)
    return re.sub(r"Cs[0-9A-Za-z]{8,12}_", "Cs*_", name)


def sizes_in(program: str) -> dict[str, int]:
    sizes: dict[str, int] = defaultdict(int)
    for line in subprocess.check_output(["nm", "--print-size", program], text=True).splitlines():
        if found := re.fullmatch(r"\w+ (\w+) [tT] (\S+)", line):
            sizes[stem(found[2])] += int(found[1], 16)
    return sizes


def roles_in(records: Path) -> dict[str, set[str]]:
    roles: dict[str, set[str]] = defaultdict(set)
    for record in records.iterdir():
        for name in re.findall(r"^c?fn=\(\d+\) ([^'\s]+)", record.read_text(), re.MULTILINE):
            roles[stem(name)].add(record.stem)
    return roles


def prefixes(name: str) -> Iterator[str]:
    """From the shortest to the whole name."""
    yield from (name[: end.start()] for end in PART_END.finditer(name))
    yield name


def main(program: str, records: str) -> None:
    sizes, roles = sizes_in(program), roles_in(Path(records))
    # QuickJS is all in one place already.
    used = [name for name in sizes if roles[name] and re.match(r"_ZN|_R|_*mi_|main$|.*sha256", name)]
    group_of = {name: " ".join(sorted(roles[name] - {"rest"})) or "rest" for name in used}
    whole: dict[str, int] = defaultdict(int)
    running: dict[tuple[str, str], int] = defaultdict(int)
    for name, size in sizes.items():
        for prefix in prefixes(name):
            whole[prefix] += size
            running[prefix, group_of.get(name, "")] += size
    patterns: dict[str, set[str]] = defaultdict(set)
    for name, group in group_of.items():
        wide = (prefix for prefix in prefixes(name) if running[prefix, group] >= ENOUGH * whole[prefix])
        patterns[group].add(next(wide, name))
    print("# Written by scripts/link-order.")
    for group in GROUPS:
        print(f"# Used by: {group}")
        for prefix in sorted(patterns[group]):
            print(f"{prefix}*")


if __name__ == "__main__":
    main(*sys.argv[1:])
