"""Every link of a page leads to a file and a heading, and so does every mention of a page in the code."""

import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pages
from pages import SOURCE

CODE = "bench cmake configs containers examples include kernels meshes packaging python reference scripts src tensorgen"
LINK = re.compile(r'\]\(([^)\s]+)\)|\bsrc="([^"]+)"')
MENTION = re.compile(r"\b(docs/[\w-]+\.md(?:#[\w-]+)?)")
anchors = functools.cache(pages.anchors)


def links() -> Iterator[tuple[Path, int, Path, str]]:
    """The file and line of each, the folder that it starts from, and its target."""
    in_code = [path for folder in CODE.split() for path in sorted((SOURCE / folder).rglob("*")) if path.is_file()]
    for path in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md"), *in_code]:
        if path.suffix == ".md":
            text, pattern, start = re.sub(r"`[^`\n]*`", "", pages.prose(path)), LINK, path.parent
        elif path.suffix != ".pyc":
            text, pattern, start = path.read_text(errors="replace"), MENTION, SOURCE
        else:
            continue
        for found in pattern.finditer(text):
            yield path, text.count("\n", 0, found.start()) + 1, start, found[found.lastindex or 0]


def main() -> int:
    faults, reached = [], set()
    for path, line, start, target in links():
        if re.match(r"https?:", target):
            continue
        name, _, anchor = target.partition("#")
        linked = (start / name if name else path).resolve()
        if not linked.exists() or (anchor and anchor not in anchors(linked)):
            faults.append(f"{path.relative_to(SOURCE)}:{line}: {target} leads nowhere")
        if path == SOURCE / "README.md":
            reached.add(linked)
    faults += [
        f"README.md has no link to {page}" for page in pages.manual()[1:] if (SOURCE / page).resolve() not in reached
    ]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
