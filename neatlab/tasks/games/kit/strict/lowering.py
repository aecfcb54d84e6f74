"""This module puts guards around the statements of a user's rule, as numba compiles them.

Types are known by then, so each statement gets only the guards that its types need.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite.ir import Ret
from numba import types
from numba.core import cgutils, ir, ir_utils
from numba.core.lowering import Lower
from numba.np.numpy_support import as_dtype

from neatlab.tasks.games.kit.strict import guards
from neatlab.tasks.games.kit.strict.places import (
    DEPTH,
    MOST_RECURSION,
    SourceLine,
    note_at,
    note_place,
)

_NUMBER = types.Integer, types.Float, types.Boolean
_MAY_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
}
_MAKE_WHOLE = int, round, math.floor, math.ceil, math.trunc
_GROW_FAST = math.exp, math.exp2, math.expm1, math.pow, math.cosh, math.sinh, math.ldexp
_CONSTANT = "rules cannot change a constant array"


class GuardedLower(Lower):
    def lower_inst(self, inst: Any) -> None:
        blocks = self.function.blocks
        current, first_new = self.builder.block, len(blocks)
        self._guard_before(inst)
        super().lower_inst(inst)
        if isinstance(inst, ir.Return):
            return
        place = SourceLine(inst.loc.filename, inst.loc.line, self.func_ir.func_id.func_name)
        for block in (current, *blocks[first_new:]):
            if isinstance(block.terminator, Ret):  # only an error leaves from within a statement
                with self.builder.goto_block(block):
                    note_place(self.builder, place)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        operands = expr.lhs, expr.rhs
        kind = self.fndesc.calltypes[expr].return_type
        if not all(isinstance(self._type(each), _NUMBER) for each in operands):
            return super().lower_binop(resty, expr, op)
        self._guard_operands(op, kind, *operands)
        result = super().lower_binop(resty, expr, op)
        if isinstance(resty, _NUMBER):
            self._guard_result(op, kind, (resty, result), *operands)
        return result

    def lower_call(self, resty: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        if isinstance(callee, types.RecursiveCall):
            self._recurse(1)
            result = super().lower_call(resty, expr)
            self._recurse(-1)
            return result
        function = getattr(callee, "typing_key", None)
        kind = self.fndesc.calltypes[expr].return_type
        self._guard_arguments(callee, function, kind, expr.args)
        result = super().lower_call(resty, expr)
        are_numbers = all(isinstance(self._type(each), _NUMBER) for each in expr.args)
        if isinstance(kind, types.Float) and expr.args and are_numbers:
            ends = expr.args[0], expr.args[-1]
            if function is round and not self._is_numpys(expr.args[0]):
                exact = self._guard_floats(guards.rounded_as_in_python, (resty, result), *ends)
                return self._as((types.float64, exact), resty)
            if function is pow or function in _GROW_FAST:
                self._guard_floats(guards.is_in_range, (resty, result), *ends)
            elif getattr(function, "__module__", None) == "math":
                self._guard_floats(guards.is_in_domain, (resty, result), *ends)
        return result

    def _guard_before(self, inst: Any) -> None:
        if isinstance(inst, ir.SetAttr):
            self._guard_field(inst.target, inst.attr, inst.value)
        elif isinstance(inst, ir.SetItem | ir.StaticSetItem):
            index = inst.index if isinstance(inst, ir.SetItem) else inst.index_var
            target = self._type(inst.target)
            self._guard_index(inst.target, index)
            if isinstance(target, types.NumpyFlatType) and not target.array_type.mutable:
                self._raise(ValueError, _CONSTANT)
            elif isinstance(target, types.Array):
                self._guard_store(target.dtype, inst.value)
            elif isinstance(target, types.Record) and isinstance(inst.index, str):
                self._guard_field(inst.target, inst.index, inst.value)
        elif isinstance(inst, ir.Assign) and isinstance(expr := inst.value, ir.Expr):
            if expr.op in ("getitem", "static_getitem"):
                self._guard_index(
                    expr.value, expr.index if expr.op == "getitem" else expr.index_var
                )
            elif expr.op == "inplace_binop":
                self._guard_shapes(expr.lhs, expr.rhs)
            elif expr.op == "unary" and isinstance(self._type(expr.value), types.Boolean):
                is_numpys = self._is_numpys(expr.value)
                if expr.fn is (operator.neg if is_numpys else operator.invert):
                    self._raise(TypeError, "write `not` for the opposite of a truth value.")

    def _guard_operands(self, op: Any, kind: Any, left: ir.Var, right: ir.Var) -> None:
        if op is operator.pow:
            guard = guards.is_whole_power if kind == types.int64 else guards.is_real_power
            self._guard_floats(guard, left, right)
        elif op in (operator.lshift, operator.rshift):
            can_overflow = op is operator.lshift and kind == types.int64
            self._guard_floats(
                guards.can_shift_left if can_overflow else guards.can_shift, left, right
            )
        elif op in _MAY_OVERFLOW and kind == types.int64:
            whole = [self._as(each, types.int64) for each in (left, right)]
            for each, value in zip((left, right), whole, strict=True):
                if self._type(each) == types.uint64:
                    is_large = cgutils.is_neg_int(self.builder, value)
                    self._raise(OverflowError, guards.TOO_LARGE, is_large)
            checked = getattr(self.builder, _MAY_OVERFLOW[op])(*whole)
            self._raise(OverflowError, guards.TOO_LARGE, self.builder.extract_value(checked, 1))
        are_truths = all(isinstance(self._type(each), types.Boolean) for each in (left, right))
        if are_truths and (self._is_numpys(left) or self._is_numpys(right)):
            if op is operator.add:
                self._guard_floats(guards.are_not_both_true, left, right)
            elif op is operator.sub:
                self._raise(
                    TypeError, "NumPy cannot subtract booleans. Write int(...) around each."
                )

    def _guard_result(self, op: Any, kind: Any, result: Any, left: ir.Var, right: ir.Var) -> None:
        if op is operator.pow and isinstance(kind, types.Float):
            self._guard_floats(guards.is_in_range, result, left, right)
        elif isinstance(kind, types.Integer):
            # numba widens a narrow integer, such as np.uint8. NumPy keeps its type, and wraps.
            own = [self._type(each) for each in (left, right) if self._is_numpys(each)]
            if own and all(isinstance(each, types.Integer) for each in own):
                self._guard_size(np.result_type(*map(as_dtype, own)), result)

    def _guard_arguments(self, callee: Any, function: Any, kind: Any, given: list[ir.Var]) -> None:
        kinds = [self._type(each) for each in given]
        if function in _MAKE_WHOLE or isinstance(callee, types.NumberClass):
            if given and isinstance(kind, types.Integer) and isinstance(kinds[0], types.Float):
                self._guard_floats(guards.can_be_whole, given[0])
        elif function is pow and len(given) == 2 and isinstance(kind, _NUMBER):
            self._guard_operands(operator.pow, kind, *given)
        elif function is range and any(isinstance(each, types.Float) for each in kinds):
            self._raise(TypeError, "'float' object cannot be interpreted as an integer")
        elif isinstance(function, np.ufunc) and len(given) > function.nin:
            self._guard_shapes(given[-1], *given[:-1])
        elif function is np.fill_diagonal and not kinds[0].mutable:
            self._raise(ValueError, _CONSTANT)

    def _guard_shapes(self, target: ir.Var, *operands: ir.Var) -> None:
        """Emit a shape check for an in-place array operation, since numba makes none."""
        for operand in operands:
            if all(isinstance(self._type(each), types.Array) for each in (target, operand)):
                own, lengths = (self._shape(*self._typed(each)) for each in (operand, target))
                for pair in zip(reversed(own), reversed(lengths), strict=False):
                    self._guard(guards.can_broadcast, *pair)

    def _guard_field(self, owner: ir.Var, name: str, value: ir.Var) -> None:
        if not isinstance(record := self._type(owner), types.Record):
            return
        field, given = record.typeof(name), self._type(value)
        if isinstance(given, types.Array) and not isinstance(field, types.Array):
            self._raise(ValueError, f"state.{name} holds one number, and not an array.")
        self._guard_store(field, value)
        if isinstance(field, types.Integer) and isinstance(given, types.Float):
            self._guard_floats(guards.has_no_fraction, value)
        elif isinstance(field, types.Boolean) and isinstance(given, types.Number):
            self._guard_floats(guards.is_truth, value)

    def _guard_store(self, slot: Any, value: ir.Var) -> None:
        if not isinstance(slot, types.Integer):
            return
        given = self._type(value)
        if isinstance(given, types.Float):
            self._guard_floats(guards.can_be_whole, value)
        elif isinstance(given, types.Array) and isinstance(given.dtype, types.Float):
            self._guard(guards.all_can_be_whole, self._typed(value))
        if isinstance(given, types.Number) and given != slot:
            self._guard_size(as_dtype(slot), value)

    def _guard_size(self, dtype: np.dtype, value: Any) -> None:
        if dtype.itemsize < 8:
            ends = np.iinfo(dtype).min, np.iinfo(dtype).max
            limits = [(types.float64, self.context.get_constant(types.float64, e)) for e in ends]
            self._guard_floats(guards.fits, value, *limits)

    def _guard_index(self, array: ir.Var, index: ir.Var | None) -> None:
        """Emit bounds checks for `.flat` and for indices with arrays in them, which numba skips."""
        if index is not None and isinstance(flat := self._type(array), types.NumpyFlatType):
            length = self.context.get_function(len, types.intp(flat))
            size = types.intp, length(self.builder, [self.loadvar(array.name)])
            self._guard(guards.is_flat_index, self._typed(index), size)
        if index is None or not isinstance(self._type(array), types.Array):
            return
        kind, value = self._typed(index)
        parts = [(kind, value)]
        if isinstance(kind, types.Tuple | types.UniTuple):
            parts = list(zip(kind.types, cgutils.unpack_tuple(self.builder, value), strict=True))
        if not any(isinstance(kind, types.Array) for kind, _ in parts):
            return
        lengths = self._shape(*self._typed(array))
        taken = sum(_axes_of(kind) for kind, _ in parts)
        axis = 0
        for kind, value in parts:
            if isinstance(kind, types.Integer):
                self._guard(guards.is_index, (kind, value), lengths[axis])
            elif isinstance(kind, types.Array) and isinstance(kind.dtype, types.Boolean):
                for pair in zip(self._shape(kind, value), lengths[axis:], strict=False):
                    self._guard(guards.is_mask_length, *pair)
            elif isinstance(kind, types.Array):
                self._guard(guards.are_indices, (kind, value), lengths[axis])
            axis += len(lengths) - taken if kind == types.ellipsis else _axes_of(kind)

    def _recurse(self, change: int) -> None:
        """Emit code that counts the recursion depth and limits it, so the process cannot crash."""
        counter = note_at(self.builder, DEPTH)
        depth = self.builder.load(counter)
        is_deep = self.builder.icmp_signed(">", depth, depth.type(MOST_RECURSION))
        self._raise(RecursionError, "maximum recursion depth exceeded", is_deep)
        self.builder.store(self.builder.add(depth, depth.type(change)), counter)

    def _is_numpys(self, variable: ir.Var) -> bool:
        """Return whether a variable would be a NumPy value in Python, as an array's element is."""
        kind = self._type(variable)
        if isinstance(kind, types.Array) or kind not in (types.int64, types.float64, types.boolean):
            return isinstance(kind, (types.Array, *_NUMBER))
        source = ir_utils.guard(ir_utils.get_definition, self.func_ir, variable)
        if not isinstance(source, ir.Expr):
            return False
        if source.op == "call":
            callee = self.typeof(source.func.name)
            function = getattr(callee, "typing_key", None)
            is_method = isinstance(getattr(callee, "this", None), types.Array)
            return is_method or isinstance(callee, types.NumberClass) or type(function) is np.ufunc
        if source.op in ("getitem", "static_getitem"):
            return isinstance(self._type(source.value), types.Array)
        is_arithmetic = source.op == "binop" or (
            source.op == "unary" and source.fn is not operator.not_
        )
        return is_arithmetic and any(map(self._is_numpys, source.list_vars()))

    def _guard_floats(self, guard: Any, *values: Any) -> Any:
        return self._guard(
            guard, *((types.float64, self._as(each, types.float64)) for each in values)
        )

    def _guard(self, guard: Any, *arguments: tuple[Any, Any]) -> Any:
        """Emit a call of one of the `guards`. Each argument is a numba type and an LLVM value."""
        callee = types.Dispatcher(guard)
        kinds, values = zip(*arguments, strict=True)
        signature = callee.get_call_type(self.context.typing_context, kinds, {})
        return self.context.get_function(callee, signature)(self.builder, values)

    def _raise(self, error: type[Exception], message: str, when: Any = cgutils.true_bit) -> None:
        with cgutils.if_unlikely(self.builder, when):
            self.return_exception(error, (message,))

    def _type(self, variable: ir.Var) -> Any:
        kind = types.unliteral(self.typeof(variable.name))
        return kind.type if isinstance(kind, types.Optional) else kind

    def _typed(self, variable: ir.Var) -> tuple[Any, Any]:
        return self._type(variable), self._cast_var(variable, self._type(variable))

    def _as(self, value: Any, kind: Any) -> Any:
        own, llvm_value = self._typed(value) if isinstance(value, ir.Var) else value
        return self.context.cast(self.builder, llvm_value, own, kind)

    def _shape(self, kind: Any, array: Any) -> list[tuple[Any, Any]]:
        shape = self.context.make_array(kind)(self.context, self.builder, array).shape
        return [(types.intp, length) for length in cgutils.unpack_tuple(self.builder, shape)]


def _axes_of(index: Any) -> int:
    """Return how many of an array's axes one part of an index takes."""
    if isinstance(index, types.Array) and isinstance(index.dtype, types.Boolean):
        return int(index.ndim)
    return 0 if index in (types.none, types.ellipsis) else 1
