"""This module reads a user's files and the helper modules that they import, but runs none."""

import ast
import importlib.util
import re
import sys
import sysconfig
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neatlab.core.errors import FileError
from neatlab.core.files import read_text

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_PACKAGE_FILE = "__init__.py"


class Source(NamedTuple):
    """A source is a module's text, as it was when the user loaded it."""

    module: str
    path: str
    text: str

    @property
    def is_package(self) -> bool:
        return Path(self.path).name == _PACKAGE_FILE

    def tree(self) -> ast.Module:
        """Return the module's syntax tree. On a syntax error, return an empty tree.

        The error is reported later, when the module is run.
        """
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError):
            return ast.Module([], [])


class Import(NamedTuple):
    """An import is a file or module that a user named, with all of their own code that it needs."""

    name: str  # a full path or a module's name, as --import takes it
    module: str
    sources: tuple[Source, ...]  # none for an installed package


def read_import(file_or_module: str | Path) -> Import:
    name = str(file_or_module)
    path = Path(file_or_module)
    is_module = all(part.isidentifier() for part in name.replace("-", "_").split("."))
    if is_module and path.suffix.lower() != ".py" and not path.is_file():
        return _read_module(name)
    text = read_text(path)
    path = path.resolve()
    module, root = _module_of(Source("", str(path), text))
    main = Source(module, str(path), text)
    found = with_helpers([*_find(module, [root])[:-1], main], [path.parent, root])
    return Import(str(path), module, found)


def with_helpers(sources: Iterable[Source], folders: Iterable[Path] = ()) -> tuple[Source, ...]:
    """Return the sources and all the user's modules that they import, even inside functions."""
    roots = [*folders, *_search_path()]
    found = {source.module: source for source in sources}
    unread = list(found.values())
    while unread:
        for name in _imported_names(unread.pop()):
            for helper in [] if name in found else _find(name, roots):
                if helper.module not in found:
                    found[helper.module] = helper
                    unread.append(helper)
    return tuple(found.values())


def imported_own_modules() -> dict[str, Path]:
    """Return the path of each imported module that is the user's own, by module name."""
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] not in ("neatlab", "__main__", "__mp_main__")
    }
    paths = {name: Path(file) for name, file in files.items() if isinstance(file, str)}
    return {name: path for name, path in paths.items() if path.suffix == ".py" and _is_own(path)}


def read_source(module: str, path: Path) -> list[Source]:
    """Return a list with a module's source, or an empty list if its file cannot be read."""
    with suppress(OSError, SyntaxError, UnicodeDecodeError), tokenize.open(path) as file:
        return [Source(module, str(path), file.read())]
    return []


def no_such_module(name: str) -> FileError:
    remedy = "Check the name, and that its package is installed."
    if "-" in name:  # pip's name for a package
        remedy = f"Did you mean {name.replace('-', '_')}?"
    return FileError(f"There is no file or module {name}. {remedy}")


def _read_module(name: str) -> Import:
    if found := _find(name, _search_path()):
        return Import(name, name, with_helpers(found, [Path(found[-1].path).parent]))
    if importlib.util.find_spec(name.partition(".")[0]) is None:
        raise no_such_module(name)
    return Import(name, name, ())


def _module_of(file: Source) -> tuple[str, Path]:
    """Return the module name under which a file is imported, and the folder it is found from."""
    path = Path(file.path)
    root = path.parent
    parts = [] if file.is_package else [path.stem]
    levels = [node.level for node in ast.walk(file.tree()) if isinstance(node, ast.ImportFrom)]
    while root.name and ((root / _PACKAGE_FILE).is_file() or len(parts) <= max(levels, default=0)):
        root, parts = root.parent, [root.name, *parts]
    if not any("." in part for part in parts) and not _is_installed(parts[0]):
        return ".".join(parts), root
    return "neatlab_task_" + re.sub(r"\W", "_", path.stem), path.parent


def _find(name: str, roots: Iterable[Path]) -> list[Source]:
    """Return the sources of a user's module and its parent packages, the outermost first."""
    parts = name.split(".")
    if _is_installed(parts[0]):
        return []
    for root in roots:
        place = root.joinpath(*parts)
        for path in (place / _PACKAGE_FILE, place.with_name(f"{place.name}.py")):
            if path.is_file() and (module := read_source(name, path)):
                return [_package(root, parts[:end]) for end in range(1, len(parts))] + module
    return []


def _package(root: Path, parts: list[str]) -> Source:
    name = ".".join(parts)
    path = root.joinpath(*parts, _PACKAGE_FILE)
    return (read_source(name, path) or [Source(name, str(path), "")])[0]


def _imported_names(source: Source) -> Iterator[str]:
    package = source.module if source.is_package else source.module.rpartition(".")[0]
    for node in ast.walk(source.tree()):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield base
                yield from (f"{base}.{alias.name}" for alias in node.names)


def _search_path() -> list[Path]:
    folders = [Path(folder).resolve() for folder in ("", *sys.path)]
    return [folder for folder in folders if _is_own(folder)]


def _is_installed(top: str) -> bool:
    """Return whether a top-level module is installed, so a stray random.py cannot replace it."""
    if top in sys.stdlib_module_names or top in ("neatlab", "__main__"):
        return True
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:  # the module is already imported, and came from no file
        return False
    places = [spec.origin] if spec and spec.origin else spec and spec.submodule_search_locations
    return any(not _is_own(Path(place)) for place in places or ())


def _is_own(path: Path) -> bool:
    is_packaged = {"site-packages", "dist-packages"} & set(path.parts)
    return not is_packaged and not path.resolve().is_relative_to(_STANDARD_LIBRARY)
