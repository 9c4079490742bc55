#!/usr/bin/env python3
"""Fails if the library's top-level modules import each other in a circle, if files of the parts
that a newcomer reads first do, or if a frozen plan or a second opinion imports a kernel. Tests may
import anything."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"

PROGRAM = SOURCE / "bin" / "nq-par"

# No file in one of these folders is part of a circle.
WITHOUT_CIRCLES = (PROGRAM, *(SOURCE / part for part in ("run", "job", "checkpoint", "board/read")))

LEAVES = ("bits", "error", "job", "limits")

# Each frozen module, and all that it may import.
FROZEN = {
    "engine::split::plan": (*LEAVES, "engine::split::plan"),
    "engine::backtrack::tree": LEAVES,
    "engine::backtrack::prefixes": (*LEAVES, "engine::backtrack::tree"),
    "engine::backtrack::tasks": (*LEAVES, "engine::backtrack::prefixes", "engine::backtrack::tree"),
    "engine::tables::squares": LEAVES,
}

INTERFACE = tuple(
    f"engine::{name}" for name in ("Auditor", "Block", "Halt", "Watch", "reserve", "sum_of")
)

# Each second opinion, and all that it may import from the engines.
SECOND_OPINIONS = {
    "engine::split::audit": INTERFACE,
    "engine::recount": INTERFACE,
}


def is_within(path: str, *modules: str) -> bool:
    return any(f"{path}::".startswith(f"{module}::") for module in modules)


def product_code(file: Path) -> str:
    """The text without its comments, and without the tests at its end."""
    code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text(encoding="utf-8"))[0]
    return re.sub(r"//.*", "", code)


def flattened(code: str) -> str:
    """Rewrites `a::{b, c::{d}}` as `a::b a::c::d`, from the inside out."""

    def spread(group: re.Match[str]) -> str:
        members = re.sub(r"\bas \w+", "", group[2]).replace(",", " ").split()
        return " ".join(group[1] + member for member in members)

    replaced = 1
    while replaced:
        code, replaced = re.subn(r"((?:\w+::)+)\{([^{}]*)\}", spread, code)
    return code


def imports(module: list[str], code: str) -> Iterator[list[str]]:
    """Each path that leaves the module, from the crate's root."""
    for path in re.findall(r"(?<![\w:])(?:crate|super)(?:::[\w*]+)+", flattened(code)):
        names = path.split("::")
        start = [] if names[0] == "crate" else module[: -names.count("super")]
        yield start + [name for name in names if name not in ("crate", "super", "self")]


def file_of(root: Path, names: list[str]) -> Path | None:
    """The file that defines the item at this path. A folder's `mod.rs` may only pass it on."""
    folder = root
    for index, name in enumerate(names):
        if (folder / f"{name}.rs").is_file():
            return folder / f"{name}.rs"
        if (folder / name).is_dir():
            folder /= name
        elif (folder / "mod.rs").is_file():
            passed_on = flattened(product_code(folder / "mod.rs"))
            home = re.search(rf"(?<![\w:])(?:self::)?(\w+)::{name}\b", passed_on)
            return (home and file_of(folder, [home[1], *names[index:]])) or folder / "mod.rs"
        else:
            break
    return None


def circle_in(graph: dict[str, set[str]]) -> str | None:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def circles_of_files() -> Iterator[str]:
    for folder in WITHOUT_CIRCLES:
        root = PROGRAM if folder == PROGRAM else SOURCE
        graph: dict[str, set[str]] = {}
        for file in sorted(folder.rglob("*.rs")):
            parts = file.relative_to(root).with_suffix("").parts
            module, code = [part for part in parts if part != "mod"], product_code(file)
            paths = list(imports(module, code))
            if file.name == "mod.rs":
                paths += [[*module, child] for child in re.findall(r"\bmod (\w+);", code)]
            imported = {file_of(root, names) for names in paths if "tests" not in (*parts, *names)}
            graph[str(file.relative_to(SOURCE))] = {
                str(other.relative_to(SOURCE)) for other in imported if other and other != file
            }
        if circle := circle_in(graph):
            yield f"these files import each other: {circle}"


def faults() -> Iterator[str]:
    root = flattened(product_code(SOURCE / "lib.rs"))
    home_of_export = {item: home for home, item in re.findall(r"(\w+)::(\w+)", root)}
    graph: dict[str, set[str]] = {}
    modules = []
    for file in sorted(SOURCE.rglob("*.rs")):
        parts = [part for part in file.relative_to(SOURCE).with_suffix("").parts if part != "mod"]
        if parts[0] in ("bin", "build", "lib") or "tests" in parts:
            continue
        module = "::".join(parts)
        modules.append(module)
        for names in imports(parts, product_code(file)):
            if not (SOURCE / names[0]).exists() and names[0] in home_of_export:
                names.insert(0, home_of_export[names[0]])
            graph.setdefault(parts[0], set()).update({names[0]} - {parts[0]})
            path = "::".join(names)
            if path == "*":
                yield f"{module} imports the whole crate"
            for frozen, allowed in FROZEN.items():
                if is_within(module, frozen) and not is_within(path, frozen, *allowed):
                    yield f"{module} is frozen, but imports {path}"
            for opinion, allowed in SECOND_OPINIONS.items():
                is_shared = is_within(path, "engine") and not is_within(path, opinion, *allowed)
                if is_within(module, opinion) and is_shared:
                    yield f"{module} is a second opinion, but imports {path}"

    for named in FROZEN | SECOND_OPINIONS:
        if named not in modules:
            yield f"there is no module {named}; correct this script"
    if circle := circle_in(graph):
        yield f"these modules import each other: {circle}"
    yield from circles_of_files()


if __name__ == "__main__":
    if found := list(faults()):
        sys.exit("\n".join(found))
    print("the layers point one way")
