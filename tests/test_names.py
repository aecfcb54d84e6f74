"""This test keeps each class name to one meaning."""

import ast
from collections import Counter

from building import ROOT


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in (ROOT / "neatlab").rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
