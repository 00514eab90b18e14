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


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return sorted(block for text in PAGES.values() for block in pattern.findall(text))


@pytest.mark.parametrize(
    "command", re.findall(r"^guiapp (.*)", "".join(blocks("sh")), re.MULTILINE)
)
def test_commands(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0
    assert sorted(each.name for each in tmp_path.iterdir()) == sorted(
        re.findall(r"--out (\S+)", command)
    )


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code[:30])
def test_python(code):
    assert "assert" in code
    exec(code, {})


def test_links():
    links = [
        (page, link) for page, text in PAGES.items() for link in re.findall(r"]\(([^)#]+)", text)
    ]
    assert len(links) > 10
    assert [link for page, link in links if not (page.parent / link).exists()] == []
