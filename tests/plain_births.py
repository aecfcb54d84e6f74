"""This module checks, gene by gene, that a birth's parents account for what the child inherited."""

import math

import pytest

from neatlab.algorithms.birth import BLEND
from neatlab.algorithms.population import NOBODY


def check_birth(birth, recorded_parents, settings):
    recorded = [id for id in recorded_parents if id != NOBODY]
    named = [parent.id for parent in birth.parents if not parent.role]
    if birth.inherited is None:
        assert not recorded
        return
    shared = min(len(named), len(recorded))
    assert named[:shared] == recorded[:shared]
    assert len(named) == len(recorded) or birth.inherited.name in ("Mean", "Centre", "Copy")
    inherited = birth.inherited
    for part, identity, number, donors in (
        ("nodes", "key", "bias", inherited.node_donors),
        ("connections", "innovation", "weight", inherited.connection_donors),
    ):
        theirs = [dict(getattr(each, part)[[identity, number]].tolist()) for each in birth.parents]
        genes = getattr(inherited, part)[[identity, number]].tolist()
        for (gene, value), donor in zip(genes, donors, strict=True):
            if donor != BLEND:
                assert value == theirs[donor][gene]
            elif inherited.blend == "average":
                held = [each[gene] for each in theirs if gene in each]
                assert len(held) > 1
                assert value == pytest.approx(sum(held) / len(held))
            elif inherited.blend == "on the line":
                ends = zip(birth.parents, theirs, strict=True)
                assert value == pytest.approx(sum(end.share * own[gene] for end, own in ends))
            elif inherited.blend == "weighted mean" and is_fully_weighed(birth):
                kept = 1 - settings["strategy.decay"]
                mean = sum(
                    parent.share * each[gene] * (1 if parent.role else kept)
                    for parent, each in zip(birth.parents, theirs, strict=True)
                )
                assert value == pytest.approx(mean, abs=1e-9)


def is_fully_weighed(birth):
    """Return whether the parents' shares sum to 1. If not, the birth must say why."""
    is_whole = math.isclose(sum(parent.share for parent in birth.parents), 1)
    assert is_whole or "stayed put" in birth.method
    return is_whole
