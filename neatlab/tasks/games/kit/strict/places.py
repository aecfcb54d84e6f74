"""This module gives an error in compiled rules the traceback that Python would give it.

Compiled code has no frames. So each statement notes its place on the path by which an error leaves
it, which costs nothing while no error is raised.
"""

import linecache
import sys
from collections.abc import Callable
from functools import wraps
from types import CodeType, TracebackType
from typing import Any, NamedTuple

import numpy as np
from llvmlite.ir import IntType, IRBuilder

MOST_FRAMES = 8
MOST_RECURSION = 1000  # the same limit as Python's
_WORD = IntType(64)

# The notes hold the recursion depth, a count of source lines, and those lines, innermost first.
_notes = np.zeros(2 + MOST_FRAMES + 1, np.int64)
DEPTH, _COUNT, _FIRST = 0, 1, 2


class SourceLine(NamedTuple):
    file: str
    line: int
    function: str = ""

    @classmethod
    def of(cls, code: CodeType, line: int | None = None) -> "SourceLine":
        """Return a line of a function's source, or the function's first line if `line` is None."""
        return cls(code.co_filename, line or code.co_firstlineno, code.co_name)

    def quoted(self, reason: str) -> str:
        source = linecache.getline(self.file, self.line).strip()
        return f"{self.file}, line {self.line}:\n    {source}\n{reason}"


_places: list[SourceLine] = []


def note_place(builder: IRBuilder, place: SourceLine) -> None:
    """Emit code that records a line for the traceback. Lines past MOST_FRAMES are dropped."""
    _places.append(place)
    count = builder.load(note_at(builder, _COUNT))
    has_room = builder.icmp_unsigned("<", count, _WORD(MOST_FRAMES))
    slot = builder.gep(note_at(builder, _FIRST), [count])
    builder.store(_WORD(len(_places) - 1), slot)
    builder.store(builder.add(count, builder.zext(has_room, _WORD)), note_at(builder, _COUNT))


def note_at(builder: IRBuilder, index: int) -> Any:
    return builder.inttoptr(_WORD(_notes[index:].ctypes.data), _WORD.as_pointer())


def with_places(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a compiled function that calls users' rules, so that its errors get tracebacks."""

    @wraps(kernel, updated=())
    def call(*arguments: Any) -> Any:
        _notes[DEPTH] = _notes[_COUNT] = 0
        try:
            return kernel(*arguments)
        except Exception as error:
            if not _notes[_COUNT]:
                raise
            traceback = None
            for number in _notes[_FIRST : _FIRST + _notes[_COUNT]].tolist():
                traceback = _frame_at(_places[number], traceback)
            raise error.with_traceback(traceback) from None

    return call


def _frame_at(place: SourceLine, inner: TracebackType | None) -> TracebackType:
    """Return a traceback entry for a source line. Its frame comes from running a stub of code."""
    code = compile("sys._getframe()", place.file, "eval")
    code = code.replace(co_name=place.function, co_firstlineno=place.line)
    frame = eval(code, {"sys": sys})
    return TracebackType(inner, frame, -1, place.line)  # with no instruction, no column is marked
