"""The steps from version 2 of each format, which release 0.2.0 wrote, to version 3."""

from typing import Any

from neatlab.storage.tables import Migration

# Each setting that version 2 lacks, at the value that it had in effect.
NEWER_SETTINGS: dict[str, Any] = {}


def preset(document: dict[str, Any]) -> dict[str, Any]:
    return document


def champion(document: dict[str, Any]) -> dict[str, Any]:
    return document


RUN = Migration(queries={}, functions={})
STUDY = Migration(queries={}, functions={})
