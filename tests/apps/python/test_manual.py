"""Runs each example of docs/python.md, and compares what it prints with the text under it."""

import re
from pathlib import Path

import pytest
from PIL import Image

PAGE = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", PAGE)


def test_every_example_has_its_output():
    assert len(EXAMPLES) == PAGE.count("```python") > 0


@pytest.mark.parametrize("code, printed", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_the_page_says(code, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out == printed
    for name in re.findall(r'"(\w+\.(?:png|gif))"', code):
        assert len(Image.open(name).convert("L").getcolors()) > 1
