"""This module runs a user's modules in a worker process, and collects the tasks they define."""

import importlib
import inspect
import linecache
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import gymnasium

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.global_random import IMPORT_SEED, seed_globals
from neatlab.tasks.user.marking import FitnessFunction
from neatlab.tasks.user.sources import Import, Source, no_such_module

OLD_GYM = (
    "In place of the old `gym` package, write `import gymnasium as gym`. Let "
    "`reset(self, seed=None, options=None)` return (observation, info), and `step` return "
    "(observation, reward, terminated, truncated, info)."
)
MANY_AGENTS = (
    "Give a PettingZoo environment as its class, as an instance, or by an id such as "
    "classic/tictactoe-v3. A function that makes one would be taken for Gymnasium's."
)
NEAT_PYTHON = (
    "A neat-python script needs no task: write `from neatlab import neat` in place of "
    "`import neat`, and run it with Python."
)


class Offer(NamedTuple):
    """An offer names a task that a user's code defines: its kind, and its id or function name."""

    task: str
    name: str
    is_incidental: bool = False  # an installed package registered it, along with many others
    parameters: Mapping[str, Any] = {}  # a game's declared parameters


@dataclass
class Definitions:
    """This collects what a user's code defines. Ids go into this process's Gymnasium registry."""

    functions: dict[str, FitnessFunction] = field(default_factory=dict)
    constructors: dict[str, Callable[..., gymnasium.Env]] = field(default_factory=dict)
    games: dict[str, type[Game[Any]]] = field(default_factory=dict)
    offers: dict[str, Offer] = field(default_factory=dict)
    findings: dict[str, Any] = field(default_factory=dict)  # what checks have found, by task

    def add(self, name: str, value: Any) -> None:
        """Record a fitness function, a game class or an environment's constructor under a name."""
        self.offers[name] = offer_of(name, value)
        if isinstance(value, FitnessFunction):
            self.functions[name] = value
        elif is_game(value):
            self.games[name] = value
        else:
            self.constructors[name] = value


class ZooCopy(NamedTuple):
    """A constructor that makes a copy of a script's PettingZoo environment."""

    pickled: bytes

    def __call__(self) -> Any:
        return pickle.loads(self.pickled)


def offer_of(name: str, value: Any) -> Offer:
    if isinstance(value, FitnessFunction):
        return Offer("population" if value.together else "function", name)
    if is_game(value):
        parameters = {key: list(each) for key, each in value.parameters().items()}
        return Offer("game" if value.seats == 1 else "two-player game", name, parameters=parameters)
    is_for_two = is_pettingzoo(value) or isinstance(value, ZooCopy)
    return Offer("pettingzoo" if is_for_two else "gymnasium", name)


def is_game(value: object) -> bool:
    return inspect.isclass(value) and issubclass(value, Game)


def is_pettingzoo(value: object) -> bool:
    """Return whether a value is a PettingZoo environment, or the class of one."""
    kind = value if inspect.isclass(value) else type(value)
    is_theirs = any(base.__module__.partition(".")[0] == "pettingzoo" for base in kind.__mro__)
    return is_theirs and not issubclass(kind, gymnasium.Env)


def serve_sources(sources: Iterable[Source]) -> None:
    """Make later imports of these modules use the saved texts, whatever the files hold by then."""
    sys.meta_path.insert(0, _Finder(sources))


def run_import(named: Import, definitions: Definitions) -> None:
    """Import a user's module, and add its tasks. They replace earlier tasks of the same name."""
    if named.name != named.module:
        sys.path.append(str(Path(named.name).parent))  # for modules that it imports by a string
    before = dict(gymnasium.registry)
    seed_globals(IMPORT_SEED)
    module = _imported(named)
    own_modules = {module.__name__, *(source.module for source in named.sources)}
    registered = [spec for id, spec in gymnasium.registry.items() if before.get(id) is not spec]
    entry_points = {_entry_point_name(spec.entry_point) for spec in registered}
    for value in list(vars(module).values()):
        if isinstance(value, FitnessFunction):
            definitions.add(value.name, value)
        elif (_is_game_or_for_two(value) and value.__module__ in own_modules) or (
            _is_own_environment(value, own_modules, named.name)
            and _entry_point_name(value) not in entry_points
        ):
            definitions.add(value.__name__, value)
    for spec in registered:
        is_own = _entry_point_name(spec.entry_point).partition(":")[0] in own_modules
        definitions.constructors.pop(spec.id, None)
        definitions.offers[spec.id] = Offer("gymnasium", spec.id, is_incidental=not is_own)


def _imported(named: Import) -> ModuleType:
    try:
        return importlib.import_module(named.module)
    except ModuleNotFoundError as error:
        if error.name == "gym":
            raise SettingsError(f"{named.name} is written for the old gym. {OLD_GYM}") from None
        if error.name == "neat" and named.module != "neat":
            raise SettingsError(f"{named.name} imports neat. {NEAT_PYTHON}") from None
        if f"{named.module}.".startswith(f"{error.name}."):
            raise no_such_module(named.name) from None
        raise


def _is_game_or_for_two(value: object) -> bool:
    """Return whether a value is a game's class, or a PettingZoo class that wraps no `env`."""
    if inspect.isclass(value) and is_pettingzoo(value):
        return not _needs_environment(value)
    return is_game(value)


def _needs_environment(kind: type) -> bool:
    wrapped = inspect.signature(kind.__init__).parameters.get("env")  # type: ignore[misc]
    return wrapped is not None and wrapped.default is wrapped.empty


def _is_own_environment(value: object, own_modules: set[str], file: str) -> bool:
    """Return whether a value is a user's environment class that needs no `env` to wrap."""
    if not inspect.isclass(value) or value.__module__ not in own_modules:
        return False
    if not issubclass(value, gymnasium.Env):
        if any(base.__module__ == "gym.core" for base in value.__mro__):
            raise SettingsError(f"{file} is written for the old gym. {OLD_GYM}")
        return False
    return not _needs_environment(value)


def _entry_point_name(entry_point: Any) -> str:
    if isinstance(entry_point, str):
        return entry_point
    return f"{getattr(entry_point, '__module__', '')}:{getattr(entry_point, '__name__', '')}"


class _Finder:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.module: source for source in sources}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (source := self._sources.get(name)) is None:
            return None
        folders = [str(Path(source.path).parent)] if source.is_package else None
        return spec_from_file_location(
            name, source.path, loader=_Loader(source), submodule_search_locations=folders
        )


class _Loader(SourceFileLoader):
    def __init__(self, source: Source) -> None:
        super().__init__(source.module, source.path)
        self._text = source.text

    def get_code(self, fullname: str) -> CodeType:
        lines = self._text.splitlines(keepends=True)
        linecache.cache[self.path] = len(self._text), None, lines, self.path  # for tracebacks
        return compile(self._text, self.path, "exec", dont_inherit=True)
