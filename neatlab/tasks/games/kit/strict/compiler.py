"""This module extends numba's compiler with passes that make a user's code act as in Python."""

import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.core import ir_utils, typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import is_jitted

from neatlab.tasks.games.kit.strict import rewriting
from neatlab.tasks.games.kit.strict.lowering import GuardedLower

_LIBRARIES = {"neatlab", "numba", "numpy", "scipy", *sys.stdlib_module_names}


def is_users(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").partition(".")[0] not in _LIBRARIES


def strict(function: FunctionType, **options: Any) -> Any:
    """Compile a user's function, and those it calls, with checks that they act as in Python."""
    options |= {"boundscheck": True, "no_cfunc_wrapper": True}
    return numba.njit(pipeline_class=_StrictCompiler, **options)(function)


@cache
def strict_helper(function: FunctionType) -> Any:
    return strict(function, _nrt=True)


def _helper_for(value: Any) -> Any:
    """Return the checked version of a user's function, even if they compiled it, or else None."""
    function = value.py_func if is_jitted(value) else value
    is_own = isinstance(function, FunctionType) and is_users(function)
    return strict_helper(function) if is_own else None


@register_pass(mutates_CFG=False, analysis_only=False)
class _Rewrite(FunctionPass):
    _name = "neatlab_rewrite"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        rewriting.replace_functions(function, _helper_for)
        rewriting.check_that_variables_are_set(function)
        rewriting.copy_overlapping_operands(function)
        for argument in state.args:
            if isinstance(argument, numba.types.Record):
                rewriting.assign_array_fields_by_value(function, argument)
        function._definitions = ir_utils.build_definitions(function.blocks)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.NativeLowering):
    _name = "neatlab_lowering"

    @property
    def lowering_class(self) -> type[GuardedLower]:
        return GuardedLower


class _StrictCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_Rewrite, untyped_passes.MakeFunctionToJitFunction)
        pipeline.passes = [
            (_GuardedLowering if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
