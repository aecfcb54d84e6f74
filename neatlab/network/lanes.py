"""This module gives kernels a SIMD vector of eight floats, each of which is called a lane.

numba does not vectorise loops this short, so the type is declared to it here. Each lane rounds
exactly as a single float would.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import lower_builtin, register_model, type_callable

intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _VECTOR)


def _declare_arithmetic(operation: Any, instruction: Any) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(lambda _, builder, __, ab: instruction(builder, *ab))


_declare_arithmetic(operator.add, ir.IRBuilder.fadd)
_declare_arithmetic(operator.sub, ir.IRBuilder.fsub)
_declare_arithmetic(operator.mul, ir.IRBuilder.fmul)
_declare_arithmetic(operator.truediv, ir.IRBuilder.fdiv)


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """Load a row of a contiguous float64 array of shape (rows, LANES) as a vector."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LANES(table, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Store a vector in a row of a contiguous float64 array of shape (rows, LANES)."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(table, types.intp, _LANES), generate


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    """Return a SIMD vector whose eight floats (lanes) all hold the same number."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        lanes = _VECTOR(ir.Undefined)
        for lane in range(LANES):
            lanes = builder.insert_element(lanes, arguments[0], cgutils.int32_t(lane))
        return lanes

    return _LANES(types.float64), generate


@intrinsic
def if_above(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Return a vector with `then` in the lanes where left > right, and `otherwise` in the rest."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        left, right, then, otherwise = arguments
        return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)

    return _LANES(_LANES, _LANES, _LANES, _LANES), generate


def _address(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(table.data, _VECTOR.as_pointer()), [arguments[1]])
