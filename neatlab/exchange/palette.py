"""This module holds the colours of the window and of exported pictures.

The accents follow Okabe and Ito's palette, and the first species Paul Tol's muted and light
schemes, which all stay apart under the common kinds of colour blindness. Further species colours
are used only while those are all taken.
"""

from typing import NamedTuple


class Palette(NamedTuple):
    is_dark: bool
    window: str
    card: str
    field: str
    line: str
    band: str
    faint: str
    muted: str
    text: str
    knob: str
    blue: str
    green: str
    orange: str
    pink: str


# fmt: off
DARK = Palette(
    True, window="#13161b", card="#1b1f26", field="#252a33", line="#333a46", band="#2b313b",
    faint="#5d6675", muted="#9aa3b2", text="#e8ebf0", knob="#e8ebf0",
    blue="#56b4e9", green="#2fd0a0", orange="#f0a432", pink="#e07fb4")
LIGHT = Palette(
    False, window="#e9ecf1", card="#ffffff", field="#f6f7f9", line="#d5dae2", band="#e7eaef",
    faint="#a3abb8", muted="#5c6676", text="#1b1f27", knob="#4a5463",
    blue="#0072b2", green="#00875f", orange="#c46a00", pink="#b8508a")
COLOUR_BLIND_SAFE = (
    "#77aadd", "#ee8866", "#44aa99", "#eedd88", "#aa4499", "#99ddff", "#999933", "#ffaabb",
    "#6655bb", "#bbcc33", "#cc6677")
SPECIES_COLOURS = (
    *COLOUR_BLIND_SAFE,
    "#228833", "#c9a7f5", "#e0a010", "#2277bb", "#99e6b3", "#cc3311", "#ee66dd", "#96623a",
    "#22ccdd", "#55cc55", "#ee3377", "#c8b49b", "#9966ff")
# fmt: on


def species_colour(species: int) -> str:
    return SPECIES_COLOURS[species % len(SPECIES_COLOURS)]
