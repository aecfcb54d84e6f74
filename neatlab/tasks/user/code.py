"""This module binds a user's code to its tasks. No run, preset or champion file can load code.

A worker process holds one `UserCode` for its whole life, so two runs never share a module.
"""

import ast
import hashlib
import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from neatlab.core.errors import SettingsError
from neatlab.tasks.global_random import IMPORT_SEED, seed_globals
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
MODULE_REMEDY = "Load it with --import "

_resident: "UserCode | None" = None  # in a worker: the code that it was started for


@dataclass(frozen=True, eq=False)
class UserCode:
    """This is a user's code: files and modules loaded together, or the calling script's objects."""

    imports: tuple[Import, ...] = ()
    objects: ScriptObjects | None = None
    offers: tuple[Offer, ...] = ()
    late_helpers: tuple[Source, ...] = ()  # found only by running the imports
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def from_parcel(cls, parcel: bytes) -> Self:
        return cls(*pickle.loads(parcel))

    def offer(self, name: str) -> Offer | None:
        """Return the code's task of that name, or None. An unversioned id means the newest."""
        offers = {offer.name: offer for offer in self.offers}
        return offers.get(name) or offers.get(newest(name, offers))

    @property
    def import_options(self) -> list[str]:
        """Return the command-line arguments that load the same files."""
        return [word for named in self.imports for word in ("--import", named.name)]

    @property
    def modules(self) -> list[str]:
        """Return the names of the code's modules, or none if it also needs a file or an object."""
        are_enough = self.objects is None and all(each.name == each.module for each in self.imports)
        return [each.module for each in self.imports] if are_enough else []

    @cached_property
    def digest(self) -> str:
        """Return a hash of the code that ignores comments, layout and the names of files.

        It begins with "files" or "objects", since hashes of the two kinds cannot be compared.
        """
        if self.objects is not None:
            return f"objects:{self.objects.digest}"
        texts = sorted({ast.unparse(source.tree()) for source in self._sources})
        return f"files:{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}"

    @cached_property
    def definitions(self) -> Definitions:
        """Run the code and return what it defines. Files may be run only in their worker."""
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
        """Return the whole code as bytes, to send to a new worker."""
        return pickle.dumps((self.imports, self.objects, self.offers, self.late_helpers, self.key))

    def with_discovery(self, offers: list[Offer], helpers: list[Source]) -> Self:
        return replace(self, offers=tuple(offers), late_helpers=tuple(helpers), key=uuid4().hex)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the code's key, since the worker that gets a job already has the code."""
        return _resident_code, (self.key,)

    @property
    def _sources(self) -> list[Source]:
        named = [source for each in self.imports for source in each.sources]
        return [*self.late_helpers, *(self.objects.sources if self.objects else ()), *named]


def adopt_code(parcel: bytes) -> None:
    """Give this worker process the user's code, which is run when a job first needs it."""
    global _resident
    _resident = UserCode.from_parcel(parcel)


def discover(code: UserCode) -> tuple[list[Offer], list[Source]]:
    """Run a user's code in a worker. Return its tasks, and modules that only running revealed."""
    known = {*imported_own_modules(), *(source.module for source in code._sources)}
    offers = list(code.definitions.offers.values())
    if not offers and "pettingzoo" in sys.modules:
        raise SettingsError(MANY_AGENTS)
    late = {name: path for name, path in imported_own_modules().items() if name not in known}
    helpers = [source for name, path in late.items() for source in read_source(name, path)]
    return offers, list(with_helpers(helpers))


def missing(what: str, modules: Sequence[str] = ()) -> SettingsError:
    options = " --import ".join(modules)
    remedy = f"{MODULE_REMEDY}{options} (in Python, with imports=)." if modules else REMEDY
    return SettingsError(f"This needs {what}. {remedy}")


def _resident_code(key: str) -> UserCode:
    if _resident is None or _resident.key != key:
        raise RuntimeError("this worker was started for other code")
    return _resident
