"""The manual's pages as data, and the links between them."""

import re
import subprocess
from collections import Counter
from pathlib import Path

from verdict import expect

ROOT = Path(__file__).resolve().parent.parent
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")


class Page:
    def __init__(self, path: Path) -> None:
        self.path, self.name, self.text = path, path.name, path.read_text()
        self.prose = FENCE.sub("", self.text)
        self.spans = [" ".join(span.split()) for span in SPAN.findall(self.prose)]
        scripts = "".join(body for language, body in FENCE.findall(self.text) if language == "sh")
        self.commands = [line.strip() for line in scripts.replace("\\\n", "").splitlines() if line.strip()]

    def links(self) -> list[str]:
        """Those that stay within the repository."""
        return [link for link in re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("", self.prose)) if ":" not in link]

    def anchors(self) -> set[str]:
        """As GitHub makes them: a heading that repeats gets a number."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        names = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
        return {*names, *(f"{name}-{number}" for name, count in names.items() for number in range(1, count))}


def pages() -> list[Page]:
    return [Page(path) for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))]


def mentions() -> list[tuple[str, str]]:
    """The pages that the code and its messages name, each with the file that does."""
    search = [
        "git",
        "grep",
        "-oP",
        r'(?<!["\w/])docs/[\w-]+\.md(#[\w-]+)?',
        "--",
        ":!docs",
        ":!README.md",
        ":!CHANGELOG.md",
    ]
    found = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return [(place, link) for place, _, link in (line.partition(":") for line in found.splitlines())]


def check_links(manual: list[Page]) -> int:
    links = [(page.name, page.path, link) for page in manual for link in page.links()]
    links += [(place, ROOT / "README.md", link) for place, link in mentions()]
    anchors = {page.path: page.anchors() for page in manual}
    for place, start, link in links:
        file, _, anchor = link.partition("#")
        target = (start.parent / file).resolve() if file else start
        is_there = anchor in anchors.get(target, ()) if anchor else target.exists()
        expect(is_there, f"{place}: the link {link} leads nowhere")
    listed = {(ROOT / link.partition("#")[0]) for link in manual[0].links()}
    for page in manual[1:]:
        expect(page.path in listed, f"README.md has no link to {page.name}")
    return len(links)
