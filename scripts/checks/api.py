#!/usr/bin/env python3
"""Fails if the library has lost or changed any public item of the release.

It lists the items from rustdoc's pages, one promise a line, and looks for each line of
released-api.txt. A type that users can build or match in full is one line, so that a new field or
variant shows as a change. In a clone with history, the kept listing is checked against the release.

The pages differ between versions of Rust, so run this through oldest-rust.sh. After a release,
set RELEASE and save what `api.py --list` prints.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

RELEASE = "4380671"
ROOT = Path(__file__).resolve().parents[2]
LISTING = Path(__file__).with_name("released-api.txt")

# The absence of a trait is no promise, and users cannot name these two.
NO_PROMISE = re.compile(r"!| Freeze | StructuralPartialEq ")


def text_of(markup: str) -> str:
    """On one line, with the crate's own types by their full paths."""
    markup = re.sub(r"<summary.*?</summary>", "", markup, flags=re.S)
    markup = re.sub(
        r'<a [^>]*title="(?:struct|enum|trait|type) (nq_par::[\w:]+)">\w+', r"\1", markup
    )
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
    return text.replace("( ", "(").replace(", )", ")").replace(" ⓘ", "")


def signature(markup: str) -> str:
    """Without the names of parameters, which callers never spell, or the value of a constant."""
    text = re.sub(r"^(pub const \w+: .*?) = .*", r"\1", text_of(markup))
    return re.sub(r"(?<=[( ])[a-z_]\w*: ", "", text)


def members(body: str) -> Iterator[str]:
    """Splits at the commas that no bracket encloses."""
    depth, start = 0, 0
    for position, character in enumerate(body.replace("->", "--") + ","):
        depth += (character in "({[<") - (character in ")}]>")
        if character == "," and depth == 0:
            if member := body[start:position].strip():
                yield member
            start = position + 1


def declaration(page: str) -> Iterator[str]:
    markup = page.split('<pre class="rust item-decl">')[1].split("</pre>")[0]
    whole = text_of(markup).removeprefix("#[non_exhaustive]")
    if whole.startswith(("pub fn", "pub const")):
        yield signature(markup)
        return
    whole = whole.replace("(/* private fields */);", " { /* private fields */ }")
    head, _, body = whole.removesuffix("}").partition(" {")
    if "#[non_exhaustive]" not in markup and "/* private fields */" not in body:
        yield whole
        return
    yield head
    for member in members(body.replace("/* private fields */", "")):
        name, _, fields = member.removesuffix("}").partition(" {")
        section = page.partition(f'<section id="variant.{name}"')[2].split("<section")[0]
        if fields and "marked as non-exhaustive" in section:
            yield from (f"{name} {{ {field}, .. }}" for field in members(fields))
        else:
            yield member


def implementations(page: str) -> Iterator[str]:
    own = page.split('<h2 id="blanket-implementations"')[0]
    block = ""
    for markup in re.findall(r'<h[34] class="code-header">(.*?)</h[34]>', own, flags=re.S):
        header = signature(markup)
        if header.startswith("impl"):
            block = header
            if " for " in header and not NO_PROMISE.search(header):
                yield header
        elif header.startswith("pub "):
            yield header
        elif header.startswith("type "):
            yield f"{block} {{ {header} }}"


def listing(crate: Path) -> set[str]:
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
    command = ["cargo", "doc", "--quiet", "--locked", "--lib", "--no-deps", "--no-default-features"]
    # Cargo would take the pages of the other source for fresh.
    subprocess.run(
        ["cargo", "clean", "--quiet", "--doc", "--target-dir", target], cwd=crate, check=True
    )
    subprocess.run([*command, "--target-dir", target], cwd=crate, check=True)
    pages = target / "doc" / "nq_par"
    index = (pages / "all.html").read_text(encoding="utf-8")
    lines: set[str] = set()
    for file, path in re.findall(r'<li><a href="([\w/.]+\.html)">([\w:]+)</a>', index):
        page = (pages / file).read_text(encoding="utf-8")
        lines.update(f"{path}: {line}" for line in (*declaration(page), *implementations(page)))
    return lines


def listing_of_release() -> set[str] | None:
    archive = subprocess.run(f"git archive {RELEASE}", shell=True, cwd=ROOT, capture_output=True)
    if archive.returncode != 0:
        return None
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(["tar", "-x", "-C", directory], input=archive.stdout, check=True)
        return listing(Path(directory))


def main() -> None:
    if sys.argv[1:] == ["--list"]:
        print("\n".join(sorted(listing_of_release() or sys.exit(f"this clone lacks {RELEASE}"))))
        return
    promised = set(LISTING.read_text(encoding="utf-8").splitlines())
    released = listing_of_release()
    if released is None:
        print(f"this clone lacks {RELEASE}, so {LISTING.name} stands for it")
    elif released != promised:
        sys.exit("\n".join([f"{LISTING.name} is not the release's:", *sorted(released ^ promised)]))
    if lost := promised - listing(ROOT):
        sys.exit("\n".join(["the release has these, and this library does not:", *sorted(lost)]))
    print(f"all {len(promised)} promises of release {RELEASE} hold")


if __name__ == "__main__":
    main()
