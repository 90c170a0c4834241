"""The example of a new explorer in docs/explorers.md works as written."""

import re
from pathlib import Path


def test_the_documented_explorer_runs(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "explorers.md").read_text("utf-8")
    example, shown = {}, []
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], example)
    example["flat_line"]([1, 2, 4], [2, 3, 7])
    assert "2 houses are above the line." in shown[-1]["text/plain"]
