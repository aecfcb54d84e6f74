"""This module rewrites the statements of a user's rule before numba infers their types."""

import dis
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks, compute_live_map, compute_use_defs
from numba.extending import intrinsic

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.strict.places import SourceLine


def check_that_variables_are_set(function: ir.FunctionIR) -> None:
    """Make a function raise when it reads an unset variable, where numba would read garbage."""
    unsure = _unsure_reads(function)
    flagged = sorted({name for names in unsure.values() for name in names})
    scope = function.blocks[min(function.blocks)].scope
    flags = {name: scope.redefine("is_set", function.loc) for name in flagged}
    for label, block in function.blocks.items():
        old, block.body = block.body, []
        if label == min(function.blocks):
            block.body += [_set_to(False, flag) for flag in flags.values()]
        for statement in old:
            for name in unsure.get(id(statement), ()):
                text = _define(block, ir.Const(name, statement.loc))
                _call(block, statement.loc, _require, flags[name], text)
            block.append(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                block.append(_set_to(True, flags[statement.target.name]))


def replace_functions(function: ir.FunctionIR, replacement: Callable[[Any], Any]) -> None:
    """Replace each global that a function uses with `replacement(value)`, unless that is None."""
    for block in function.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if (other := replacement(_constant(function, statement.value))) is not None:
                statement.value = ir.Global(other.__name__, other, statement.loc)


def copy_overlapping_operands(function: ir.FunctionIR) -> None:
    """Make `a -= a[0]` and its like copy a right side that overlaps the left, as NumPy does."""
    for block in function.blocks.values():
        old, block.body = block.body, []
        for statement in old:
            if isinstance(statement, ir.Assign) and _is(expr := statement.value, "inplace_binop"):
                expr.rhs = _call(block, expr.loc, _apart_from, expr.lhs, expr.rhs)
            block.append(statement)


def assign_array_fields_by_value(function: ir.FunctionIR, state: Any) -> None:
    """Turn `state.board = value` into `state.board[:] = value`.

    For the first form numba copies raw bytes, which garbles a value of another dtype or layout.
    """
    arrays = [name for name, kind in state.members if isinstance(kind, types.Array)]
    for name in arrays:
        _refuse_stale_views(function, name)
    for block in function.blocks.values():
        old, block.body = block.body, []
        for statement in old:
            if isinstance(statement, ir.SetAttr) and statement.attr in arrays:
                place = statement.loc
                field = _define(block, ir.Expr.getattr(statement.target, statement.attr, place))
                nothing = _define(block, ir.Const(None, place))
                whole = _call(block, place, slice, nothing, nothing)
                block.append(ir.SetItem(field, whole, statement.value, place))
            else:
                block.append(statement)


def _refuse_stale_views(function: ir.FunctionIR, field: str) -> None:
    """Refuse a rule that assigns to an array field while a variable still needs the old array."""
    blocks = function.blocks
    views: set[str] = set()
    for _, block in sorted(blocks.items()):
        for statement in block.find_insts(ir.Assign):
            value: Any = statement.value
            source = value.lhs if _is(value, "inplace_binop") else value
            is_view = isinstance(source, ir.Var) and source.name in views
            if is_view or (_is(value, "getattr") and value.attr == field):
                views.add(statement.target.name)
    graph = compute_cfg_from_blocks(blocks)
    needed = compute_live_map(graph, blocks, *compute_use_defs(blocks))
    for label, block in blocks.items():
        live = {name for following, _ in graph.successors(label) for name in needed[following]}
        for each in reversed(block.body):
            is_new = isinstance(each, ir.SetAttr) and each.value.name not in views
            if is_new and each.attr == field and views & live:
                reason = f"This overwrites an array that is read later. Keep state.{field}.copy()."
                raise SettingsError(SourceLine(each.loc.filename, each.loc.line).quoted(reason))
            if isinstance(each, ir.Assign):
                live.discard(each.target.name)
            live |= {variable.name for variable in _read_by(each)}


def _unsure_reads(function: ir.FunctionIR) -> dict[int, list[str]]:
    """Return the variables that each statement may read before they are set, by statement id."""
    blocks = function.blocks
    graph = compute_cfg_from_blocks(blocks)
    assigned = {
        label: {each.target.name for each in block.find_insts(ir.Assign)}
        for label, block in blocks.items()
    }
    variables = {name for names in assigned.values() for name in names if name[0] != "$"}
    # the unset variables at the start of each block
    unset: dict[int, set[str]] = {label: set() for label in blocks}
    unset[graph.entry_point()] = set(variables)
    waiting = [graph.entry_point()]
    while waiting:
        label = waiting.pop()
        for following, _ in graph.successors(label):
            if new := unset[label] - assigned[label] - unset[following]:
                unset[following] |= new
                waiting.append(following)
    set_aside = set(_set_aside(function))
    reads = {}
    for label, block in blocks.items():
        for statement in block.body:
            names = {each.name for each in _read_by(statement)} & unset[label]
            line = statement.loc.line
            reads[id(statement)] = sorted(
                name for name in names if (name.partition(".")[0], line) not in set_aside
            )
            if isinstance(statement, ir.Assign):
                unset[label].discard(statement.target.name)
    return reads


def _set_aside(function: ir.FunctionIR) -> Iterator[tuple[str, int | None]]:
    """Yield the (variable, line) pairs that Python 3.12's comprehensions save, even if unset."""
    for each in dis.get_instructions(function.func_id.code):
        if each.opname == "LOAD_FAST_AND_CLEAR" and each.positions:
            yield each.argval, each.positions.lineno
            yield each.argval, -1  # where numba hands the saved value on, which has no line


def _read_by(statement: Any) -> list[ir.Var]:
    if not isinstance(statement, ir.Assign):
        return [] if isinstance(statement, ir.Del) else statement.list_vars()
    value = statement.value
    if isinstance(value, ir.Var):
        return [value]
    return value.list_vars() if isinstance(value, ir.Inst) else []


@intrinsic(prefer_literal=True)
def _require(typing: Any, is_set: Any, name: Any) -> Any:
    own = name.literal_value.partition(".")[0]  # numba numbers a variable's versions
    message = f"cannot access local variable '{own}' where it is not associated with a value"

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.not_(values[0])):
            context.call_conv.return_user_exc(builder, UnboundLocalError, (message,))
        return context.get_dummy_value()

    return types.none(types.boolean, name), emit


@intrinsic
def _apart_from(typing: Any, target: Any, operand: Any) -> Any:
    """Return the operand, or a copy of it if it is an array that may lie within the target."""
    if not (isinstance(target, types.Array) and isinstance(operand, types.Array)):

        def keep(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            context.nrt.incref(builder, operand, values[1])
            return values[1]

        return operand(target, operand), keep

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.compile_internal(builder, _copy_if_near, signature, values)

    plain = types.Array(operand.dtype, operand.ndim, "A", readonly=True)
    return plain(target, plain), emit


def _copy_if_near(target: np.ndarray, operand: np.ndarray) -> np.ndarray:
    reach = 0
    for axis in range(target.ndim):
        reach += abs(target.strides[axis]) * target.shape[axis]
    for axis in range(operand.ndim):
        reach += abs(operand.strides[axis]) * operand.shape[axis]
    distance = np.int64(target.ctypes.data) - np.int64(operand.ctypes.data)
    return operand.copy() if abs(distance) < reach else operand


def _constant(function: ir.FunctionIR, value: Any) -> Any:
    """Return the global or module attribute that a value of numba's IR refers to, or else None."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if _is(value, "getattr"):
        owner = _constant(function, ir_utils.guard(function.get_definition, value.value))
        return vars(owner).get(value.attr) if isinstance(owner, ModuleType) else None
    return None


def _is(value: Any, operation: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == operation


def _set_to(value: bool, flag: ir.Var) -> ir.Assign:
    return ir.Assign(ir.Const(value, flag.loc, use_literal_type=False), flag, flag.loc)


def _define(block: ir.Block, value: Any) -> ir.Var:
    variable = block.scope.redefine("$strict", value.loc)
    block.append(ir.Assign(value, variable, value.loc))
    return variable


def _call(block: ir.Block, place: ir.Loc, callee: Any, *arguments: ir.Var) -> ir.Var:
    function = _define(block, ir.Global(callee.__name__, callee, place))
    return _define(block, ir.Expr.call(function, list(arguments), (), place))
