"""Gives an error in compiled rules the traceback that Python would give it.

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
MOST_RECURSION = 1000  # as in Python
_WORD = IntType(64)

# How deep the rules have recursed, how many places are noted, and then those, the innermost first.
_notes = np.zeros(2 + MOST_FRAMES + 1, np.int64)
DEPTH, _COUNT, _FIRST = 0, 1, 2


class SourceLine(NamedTuple):
    file: str
    line: int
    function: str = ""

    @classmethod
    def of(cls, code: CodeType, line: int | None = None) -> "SourceLine":
        """Return the place of a line in a function, or else of the function's head."""
        return cls(code.co_filename, line or code.co_firstlineno, code.co_name)

    def quoted(self, reason: str) -> str:
        source = linecache.getline(self.file, self.line).strip()
        return f"{self.file}, line {self.line}:\n    {source}\n{reason}"


_places: list[SourceLine] = []


def note_place(builder: IRBuilder, place: SourceLine) -> None:
    """Emit code that adds a place to the notes. Past MOST_FRAMES, it lands in a spare slot."""
    _places.append(place)
    count = builder.load(note_at(builder, _COUNT))
    has_room = builder.icmp_unsigned("<", count, _WORD(MOST_FRAMES))
    slot = builder.gep(note_at(builder, _FIRST), [count])
    builder.store(_WORD(len(_places) - 1), slot)
    builder.store(builder.add(count, builder.zext(has_room, _WORD)), note_at(builder, _COUNT))


def note_at(builder: IRBuilder, index: int) -> Any:
    return builder.inttoptr(_WORD(_notes[index:].ctypes.data), _WORD.as_pointer())


def with_places(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a kernel that calls users' rules, so that its errors have their lines."""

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
    """Python makes a frame only by running code, so this runs a line that returns its own."""
    code = compile("sys._getframe()", place.file, "eval")
    code = code.replace(co_name=place.function, co_firstlineno=place.line)
    frame = eval(code, {"sys": sys})
    return TracebackType(inner, frame, -1, place.line)  # with no instruction, no column is marked
