"""Users' own code. Only what a user names is loaded; no file that neatlab opens can do that.

Workers, here or on a cluster, get the code that was loaded when they started.
"""

import importlib
import inspect
import linecache
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium

from neatlab.errors import FileError, SettingsError
from neatlab.files import read_text
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS

REMEDY = "Load the file that defines it, with --import or File > Load task."


class Offer(NamedTuple):
    """A task that some code defines: the kind of task, and its id or function name."""

    task: str
    name: str


@dataclass(frozen=True)
class Fitness:
    """A fitness function as `neatlab.task` marks it. It can still be called."""

    function: Callable[..., Any]
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    threshold: float | None
    together: bool

    def __call__(self, networks: Any) -> Any:
        return self.function(networks)

    def install(self) -> list[Offer]:
        _functions[self.name] = self
        return [Offer("population" if self.together else "function", self.name)]


@dataclass(frozen=True)
class Script:
    """A Python file as it was when the user loaded it."""

    name: str  # its full path
    text: str

    def install(self) -> list[Offer]:
        path = Path(self.name)
        module = sys.modules[f"neatlab_task_{path.stem}"] = types.ModuleType(
            f"neatlab_task_{path.stem}"
        )
        module.__file__ = self.name
        linecache.cache[self.name] = len(self.text), None, self.text.splitlines(True), self.name
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # for the modules beside it

        def run() -> types.ModuleType:
            exec(compile(self.text, self.name, "exec"), vars(module))
            return module

        return _offers(self.name, run)


@dataclass(frozen=True)
class Module:
    name: str

    def install(self) -> list[Offer]:
        try:
            return _offers(self.name, lambda: importlib.import_module(self.name))
        except ModuleNotFoundError as error:
            if not f"{self.name}.".startswith(f"{error.name}."):
                raise
            raise FileError(f"There is no file or module {self.name}. Check the name.") from None


Code = Fitness | Script | Module

_loaded: dict[str, Code] = {}  # named by the user, in this process
_installed: dict[str, tuple[Code, list[Offer]]] = {}  # run in this process
_functions: dict[str, Fitness] = {}


def task(
    *,
    inputs: int | Iterable[str],
    outputs: int | Iterable[str],
    threshold: float | None = None,
    together: bool = False,
) -> Callable[[Callable[..., Any]], Fitness]:
    """Mark a function from a network to its fitness as a task.

    Inputs and outputs are counts, or names. A score of `threshold` solves it. With `together`,
    the function takes a list of networks and returns their fitnesses, in the caller's process.
    """
    names = _names("input", inputs, MAX_INPUTS), _names("output", outputs, MAX_OUTPUTS)
    return lambda function: Fitness(
        function, getattr(function, "__name__", "fitness"), *names, threshold, together
    )


def code_named(file_or_module: str | Path) -> Script | Module:
    """Reads a file, and runs nothing yet."""
    path = Path(file_or_module)
    is_module = all(part.isidentifier() for part in str(file_or_module).split("."))
    if is_module and path.suffix.lower() != ".py" and not path.is_file():
        return Module(str(file_or_module))
    return Script(str(path.resolve()), read_text(path))


def adopt(code: Code) -> None:
    """Give this code to all workers that start from now on, in place of any earlier version."""
    _loaded.pop(code.name, None)
    _loaded[code.name] = code


@contextmanager
def lent(functions: Iterable[Fitness]) -> Iterator[None]:
    """Only the workers that start meanwhile get these, so no other run depends on them."""
    before = dict(_loaded)
    for function in functions:
        function.install()
        adopt(function)
    try:
        yield
    finally:
        _loaded.clear()
        _loaded.update(before)


def adopted() -> tuple[Code, ...]:
    return tuple(_loaded.values())


def import_options() -> list[str]:
    """The words that load the same code on a command line."""
    return [word for code in adopted() for word in ("--import", code.name)]


def install(codes: Iterable[Code]) -> list[Offer]:
    """Run whichever of them this process has not run yet, and list the tasks that they define."""
    offers = []
    for code in codes:
        if code.name not in _installed or _installed[code.name][0] != code:
            _installed[code.name] = code, code.install()
        offers += _installed[code.name][1]
    return offers


def function_named(name: str) -> Fitness:
    if name not in _functions:
        raise SettingsError(f'This needs the fitness function "{name}". {REMEDY}')
    return _functions[name]


def _offers(name: str, run: Callable[[], types.ModuleType]) -> list[Offer]:
    for offer in _installed.pop(name, (None, []))[1]:
        gymnasium.registry.pop(offer.name, None)
    before = dict(gymnasium.registry)
    with redirect_stdout(sys.stderr):
        module = run()
    ids = [id for id, spec in gymnasium.registry.items() if before.get(id) is not spec]
    offers = [Offer("gymnasium", id) for id in ids]
    for value in list(vars(module).values()):
        if isinstance(value, Fitness):
            offers += value.install()
        elif not ids and _is_own_environment(value, module):
            with suppress(KeyError):
                del gymnasium.registry[value.__name__]
            gymnasium.register(value.__name__, entry_point=value)
            offers.append(Offer("gymnasium", value.__name__))
    return offers


def _is_own_environment(value: object, module: types.ModuleType) -> bool:
    is_environment = inspect.isclass(value) and issubclass(value, gymnasium.Env)
    return is_environment and value.__module__ == module.__name__


def _names(stem: str, given: int | Iterable[str], limit: int) -> tuple[str, ...]:
    names = range(given) if isinstance(given, int) else list(given)
    if not 1 <= len(names) <= limit:
        raise SettingsError(f"{stem}s: expected 1 to {limit:,} of them, but got {len(names):,}.")
    return tuple(name if isinstance(name, str) else f"{stem} {name}" for name in names)
