import re
import runpy

from building import ROOT

from neatlab.gui.widgets.manual import READING_ORDER, anchor_of
from neatlab.storage.presets import load_preset

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_settings_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "write_settings_page.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"]()


def anchors_in(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    return [anchor_of(heading) for heading in re.findall(r"(?m)^#+ (.*)", prose)]


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors_in(target), f"{page.name}: {name}#{anchor}"


def test_the_window_lists_every_page():
    assert sorted(READING_ORDER) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


def test_presets_in_the_docs_load(tmp_path):
    text = "".join(page.read_text("utf-8") for page in PAGES)
    presets = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    assert presets
    for preset in presets:
        (tmp_path / "preset.toml").write_text(preset, "utf-8")
        load_preset(tmp_path / "preset.toml")


def test_the_benchmarks_import(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    for script in (ROOT / "benchmarks").glob("*.py"):
        assert runpy.run_path(str(script))["__doc__"], script.name
