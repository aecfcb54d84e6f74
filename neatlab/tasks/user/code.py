"""A user's code, bound to the tasks that need it. No file that neatlab opens can name any.

A worker process holds one `UserCode` for its whole life, so two runs never share a module.
"""

import ast
import hashlib
import pickle
import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from neatlab.core.errors import SettingsError
from neatlab.tasks.chance import IMPORT_SEED, seed_globals
from neatlab.tasks.gym_ids import newest
from neatlab.tasks.user.loading import MANY_AGENTS, Definitions, Offer, run_import, serve_sources
from neatlab.tasks.user.objects import ScriptObjects
from neatlab.tasks.user.sources import (
    Import,
    Source,
    imported_own_modules,
    read_source,
    with_helpers,
)

REMEDY = "Load the file that defines it, with --import or File > Load task."

_resident: "UserCode | None" = None  # in a worker: the code that it was started for


@dataclass(frozen=True, eq=False)
class UserCode:
    """Files and modules that a user named together, or objects from the calling script."""

    imports: tuple[Import, ...] = ()
    objects: ScriptObjects | None = None
    offers: tuple[Offer, ...] = ()
    late_helpers: tuple[Source, ...] = ()  # found only by running the imports
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def from_parcel(cls, parcel: bytes) -> Self:
        return cls(*pickle.loads(parcel))

    def offer(self, name: str) -> Offer | None:
        """Return the task of that name. An id with no version stands for its highest."""
        offers = {offer.name: offer for offer in self.offers}
        return offers.get(name) or offers.get(newest(name, offers))

    @property
    def import_options(self) -> list[str]:
        """The words that load the same files on a command line."""
        return [word for named in self.imports for word in ("--import", named.name)]

    @cached_property
    def digest(self) -> str:
        """Begins with its kind, since files and objects cannot be compared. Comments, layout
        and the names of files do not count."""
        if self.objects is not None:
            return f"objects:{self.objects.digest}"
        texts = sorted({ast.unparse(source.tree()) for source in self._sources})
        return f"files:{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}"

    @cached_property
    def definitions(self) -> Definitions:
        """Runs the code. Only a worker may ask, unless the objects are this process's own."""
        definitions = Definitions()
        if self is _resident:
            serve_sources(self._sources)
            for named in self.imports:
                run_import(named, definitions)
            seed_globals(IMPORT_SEED)
        elif self.imports and self.objects is None:
            raise RuntimeError("a user's files run only in their workers")
        if self.objects is not None:
            self.objects.define(definitions)
        return definitions

    @cached_property
    def parcel(self) -> bytes:
        """All of it, for a new worker."""
        return pickle.dumps((self.imports, self.objects, self.offers, self.late_helpers, self.key))

    def with_discovery(self, offers: list[Offer], helpers: list[Source]) -> Self:
        return replace(self, offers=tuple(offers), late_helpers=tuple(helpers), key=uuid4().hex)

    def __reduce__(self) -> tuple[Any, ...]:
        """A job carries only the key; its worker has the code already."""
        return _resident_code, (self.key,)

    @property
    def _sources(self) -> list[Source]:
        named = [source for each in self.imports for source in each.sources]
        return [*self.late_helpers, *(self.objects.sources if self.objects else ()), *named]


def adopt_code(parcel: bytes) -> None:
    """Make this process a worker for that code. It runs when a job first needs it."""
    global _resident
    _resident = UserCode.from_parcel(parcel)


def discover(code: UserCode) -> tuple[list[Offer], list[Source]]:
    """In a worker: the tasks that the code defines, and helpers that reading it did not show."""
    known = {*imported_own_modules(), *(source.module for source in code._sources)}
    offers = list(code.definitions.offers.values())
    if not offers and "pettingzoo" in sys.modules:
        raise SettingsError(MANY_AGENTS)
    late = {name: path for name, path in imported_own_modules().items() if name not in known}
    helpers = [source for name, path in late.items() for source in read_source(name, path)]
    return offers, list(with_helpers(helpers))


def missing(what: str) -> SettingsError:
    return SettingsError(f"This needs {what}. {REMEDY}")


def _resident_code(key: str) -> UserCode:
    if _resident is None or _resident.key != key:
        raise RuntimeError("this worker was started for other code")
    return _resident
