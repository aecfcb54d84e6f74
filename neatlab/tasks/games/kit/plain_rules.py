"""This module compiles a user's plain Python rules, and names the line of any fault."""

import dis
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core.typeinfer import IntrinsicCallConstraint
from numba.extending import is_jitted

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.state import KEPT_BY_THE_KIT
from neatlab.tasks.games.kit.strict.compiler import is_users, strict
from neatlab.tasks.games.kit.strict.places import SourceLine

# _nrt lets rules make arrays, though the kernels that call them cannot.
RULE_OPTIONS: Any = {"nogil": True, "forceinline": True, "_nrt": True, "no_cfunc_wrapper": True}
_ADVICE = (
    "Rules may use numbers, the state's fields, NumPy arrays, tuples of one kind of number (0.0 "
    "beside 0.5), math and their own functions."
)


def compile_rule(rule: Any, arguments: dict[str, Any], returns_number: bool) -> Callable[..., Any]:
    """Compile a rule, and the user's functions that it calls, for named arguments like these."""
    function = getattr(rule, "py_func", rule)
    _check_arguments(function, list(arguments))
    for reached in reached_functions(function):
        if is_users(reached):
            _check_instructions(reached, fields=arguments["state"].dtype.names)
    if is_users(function):
        compiled = strict(function, **RULE_OPTIONS)
    else:
        compiled = numba.njit(boundscheck=True, **RULE_OPTIONS)(function)
    try:
        compiled.compile(tuple(map(numba.typeof, arguments.values())))
    except SettingsError:
        raise
    except Exception as error:  # numba raises many kinds
        raise _explained(error, function) from None
    result = compiled.nopython_signatures[0].return_type
    if returns_number and not isinstance(
        result, numba.types.Integer | numba.types.Float | numba.types.Boolean
    ):
        reason = f"{function.__name__} must return one number on every path, such as 0."
        raise _fault(function.__code__.co_filename, function.__code__.co_firstlineno, reason)
    return compiled


def uses_randomness(rule: Any) -> bool:
    """Return whether a rule, or anything it calls, may read the episode's seed or generator."""
    return bool({"random", "seed"} & names_used_by(rule))


def names_used_by(rule: Any) -> set[str]:
    """Return the globals and attributes that a rule, or anything it calls, refers to."""
    reached = reached_functions(getattr(rule, "py_func", rule))
    return {name for each in reached for name in _names(each.__code__)}


def calls_own_kernel(function: FunctionType) -> bool:
    """Return whether a rule calls a function that the user compiled, which checks no indices."""
    named = (value for each in reached_functions(function) for value in _named_values(each))
    return any(is_jitted(value) and is_users(value.py_func) for value in named)


def reached_functions(first: FunctionType) -> list[FunctionType]:
    """Return a function and all that it refers to, directly or not, except plain library ones."""
    found = [first]
    for function in found:
        for value in _named_values(function):
            if is_jitted(value):
                value = value.py_func
            elif not (isinstance(value, FunctionType) and is_users(value)):
                continue
            if value not in found:
                found.append(value)
    return found


def _named_values(function: FunctionType) -> list[Any]:
    """Return the globals, closure variables and module attributes that a function refers to."""
    names = list(_names(function.__code__))
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    for value in values:
        if isinstance(value, ModuleType):
            members = [vars(value)[name] for name in names if name in vars(value)]
            values += [each for each in members if all(each is not seen for seen in values)]
    return values


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _names(code: CodeType) -> Iterator[str]:
    return (name for each in _codes(code) for name in each.co_names)


def _check_arguments(function: FunctionType, names: list[str]) -> None:
    code = function.__code__
    if code.co_argcount != len(names) or code.co_varnames[0] == "self":
        wanted = f"{function.__name__}({', '.join(names)})"
        raise _fault(code.co_filename, code.co_firstlineno, f"Write it as {wanted}, with no self.")


def _check_instructions(function: FunctionType, fields: Sequence[str]) -> None:
    """Refuse code in a rule that would silently spoil scores, or fail in numba without a line."""
    for code in _codes(function.__code__):
        owner = None
        previous = ""
        for instruction in dis.get_instructions(code):
            name = instruction.argval
            line = _line_of(instruction)
            if previous == "PUSH_EXC_INFO" and instruction.opname != "WITH_EXCEPT_START":
                reason = "Compiled rules cannot catch errors as Python does. Test with `if` first."
                raise _fault(code.co_filename, line, reason)
            previous = instruction.opname
            if instruction.opname == "STORE_GLOBAL" or (
                instruction.opname == "STORE_DEREF" and name in function.__code__.co_freevars
            ):
                reason = f"Rules cannot change {name}. Keep all that changes in the state."
                raise _fault(code.co_filename, line, reason)
            if instruction.opname == "STORE_ATTR" and name in KEPT_BY_THE_KIT:
                reason = f"neatlab keeps state.{name} itself. step returns what it scores."
                raise _fault(code.co_filename, line, reason)
            if instruction.opname == "STORE_ATTR" and name not in fields:
                reason = f"Rules can set only the state's fields, and {name} is not declared there."
                raise _fault(code.co_filename, line, reason)
            if instruction.opname == "LOAD_GLOBAL":
                owner = function.__globals__.get(name)
                if name == "self" and owner is None:
                    raise _fault(code.co_filename, line, "Rules have no self. Write rules.NAME.")
                if isinstance(owner, list | dict | set):
                    kind = type(owner).__name__
                    reason = f"{name} is a {kind}, which rules cannot read. Make it an np.array."
                    raise _fault(code.co_filename, line, reason)
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and type(owner) is ModuleType:
                owner = getattr(owner, name, None)
            else:
                owner = None
            if _is_global_generator(owner):
                reason = (
                    "An episode's seed cannot repeat this draw. Use uniform(state, low, high) or "
                    "below(state, count) from neatlab.games."
                )
                raise _fault(code.co_filename, line, reason)


def _is_global_generator(value: Any) -> bool:
    source = getattr(value, "__self__", None)
    module = value.__name__ if isinstance(value, ModuleType) else type(source).__module__
    return module == "random" or module.startswith("numpy.random")


def _explained(error: Exception, function: FunctionType) -> SettingsError:
    """Turn numba's long report into a short error that quotes the user's line at fault."""
    if isinstance(error, KeyError):  # numba gives only the name of a field that the state lacks
        for file, line in _places_of_attribute(error.args[0], function):
            return _fault(file, line, f"{error.args[0]} is not declared in the state's class.")
    for file, line in _places_of_misfit(error):
        reason = "This array cannot change so: it is a constant, or holds only whole numbers."
        return _fault(file, line, reason)
    report = re.sub(r"\x1b\[\d+m", "", str(error))
    own = [each.__code__.co_filename for each in reached_functions(function) if is_users(each)]
    places = re.findall(r'File "(.+?)", line (\d+)', report)
    places += re.findall(r"Raised from (.+?) \((\d+)", report)
    code = function.__code__
    file, line = next(
        ((file, int(line)) for name, line in places for file in own if _is_same(file, name)),
        (code.co_filename, code.co_firstlineno),
    )
    cause = report.rpartition("(step: nopython frontend)")[2].strip()
    cause = re.sub(r"(?s)\s*(There are \d+ candidate|File \"|During:|Raised from).*", "", cause)
    cause = re.sub(r"Record\(.*;(True|False)\)", "the state", " ".join(cause.split()))
    return _fault(file, line, f"numba cannot compile this: {cause[:300]}\n{_ADVICE}")


def _places_of_attribute(name: str, function: FunctionType) -> Iterator[tuple[str, int | None]]:
    for reached in filter(is_users, reached_functions(function)):
        for code in _codes(reached.__code__):
            for instruction in dis.get_instructions(code):
                if instruction.opname == "LOAD_ATTR" and instruction.argval == name:
                    yield code.co_filename, _line_of(instruction)


def _places_of_misfit(error: Exception) -> Iterator[tuple[str, int]]:
    """Yield the file and line of an operator like += that an array refused. numba omits them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        typed = frame.f_locals.get("self")
        if isinstance(error, AttributeError) and isinstance(typed, IntrinsicCallConstraint):
            yield typed.loc.filename, typed.loc.line


def _line_of(instruction: dis.Instruction) -> int | None:
    return instruction.positions.lineno if instruction.positions else None


def _is_same(file: str, reported: str) -> bool:
    """Return whether the relative path in a report of numba's names `file`."""
    return file.replace("\\", "/").endswith(reported.replace("\\", "/").lstrip("./"))


def _fault(file: str, line: int | None, reason: str) -> SettingsError:
    return SettingsError(SourceLine(file, line or 0).quoted(reason))
