"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from guiapp.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def blocks(language, texts):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for text in texts for block in pattern.findall(text)]


@pytest.mark.parametrize(
    "command", sorted(re.findall(r"^guiapp (.*)", "".join(blocks("sh", PAGES.values())), re.M))
)
def test_commands(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0
    assert sorted(each.name for each in tmp_path.iterdir()) == sorted(
        re.findall(r"--out (\S+)", command)
    )


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if "```python" in text], ids=lambda p: p.name
)
def test_python(page, tmp_path, monkeypatch):
    """A page's blocks follow on from one another."""
    monkeypatch.chdir(tmp_path)
    code = "".join(blocks("python", [PAGES[page]]))
    assert "assert" in code
    exec(code, {})


def test_links():
    links = [
        (page, link) for page, text in PAGES.items() for link in re.findall(r"]\(([^)#]+)", text)
    ]
    assert len(links) > 10
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_links_to_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", PAGES[page.resolve()], re.MULTILINE)
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    links = [
        (page.parent / (name or page.name), anchor)
        for page, text in PAGES.items()
        for name, anchor in re.findall(r"]\(([^)#]*)#([^)]+)", text)
    ]
    assert len(links) > 10
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []
