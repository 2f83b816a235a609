"""The manual's pages, with their fenced blocks, headings and links."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(os.environ["SOURCE_DIR"])
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str
    lead: str  # The paragraph before it.

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"

    @property
    def file_name(self) -> str | None:
        """The block is this file if the paragraph before it ends with the name, in backticks, and a colon."""
        named = re.search(r"`([\w/.-]+\.\w+)`:$", self.lead)
        return named[1] if named else None


def manual() -> list[str]:
    return ["README.md", "CONTRIBUTING.md", *sorted(f"docs/{page.name}" for page in SOURCE.glob("docs/*.md"))]


def blocks(page: str) -> list[Block]:
    text = (SOURCE / page).read_text()
    found = []
    for fence in FENCE.finditer(text):
        before = text[: fence.start()]
        body = re.sub(f"^{fence[1]}", "", fence[3], flags=re.MULTILINE)
        found.append(Block(page, before.count("\n") + 1, fence[2], body, before.rstrip().rpartition("\n\n")[2]))
    assert text.count("```") == 2 * len(found), f"{page} has a fence that is not understood"
    return found


def prose(path: Path) -> str:
    """The page with its blocks blanked, so that its lines keep their numbers."""
    return FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), path.read_text())


def anchors(path: Path) -> set[str]:
    """As GitHub makes them."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(path), re.MULTILINE):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        anchor = first = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{first}-{repeats}"
        found.add(anchor)
    return found
