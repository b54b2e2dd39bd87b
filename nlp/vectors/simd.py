"""Arithmetic on matrix rows for the compiled kernels, sixteen floats at a time.

Left to itself the compiler spends longer on entering and leaving a 100-step loop than inside it.
These loops have no remainder and no overlap check, and LLVM maps them to whatever vector unit
the processor has. Matrices come from `padded`: float32, with a multiple of `LANES` columns.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_inlined: Any = intrinsic  # Callers leave out the first parameter, which type checkers cannot know.
_FAST = ("contract", "reassoc", "nsz")


def padded(rows: int, dim: int) -> np.ndarray:
    """Zeros of shape [rows, dim rounded up to LANES], each row starting on a cache line."""
    width = -(-dim // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES
    return memory[skip : skip + rows * width].reshape(rows, width)


def _row(context: Any, builder: Any, signature: Any, args: Any, at: int) -> tuple[Any, Any]:
    """The address of row `args[at + 1]` of matrix `args[at]`, and its length in vectors."""
    matrix = context.make_array(signature.args[at])(context, builder, args[at])
    row = context.cast(builder, args[at + 1], signature.args[at + 1], types.intp)
    width = builder.extract_value(matrix.shape, 1)
    start = builder.gep(matrix.data, [builder.mul(row, width)])
    return builder.bitcast(start, _FLOATS.as_pointer()), builder.udiv(width, width.type(LANES))


def _load(builder: Any, row: Any, index: Any) -> Any:
    return builder.load(builder.gep(row, [index]), align=4)


@_inlined
def dot(typing: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    """a[i] · b[j]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, length = _row(context, builder, signature, args, 0)
        right, _ = _row(context, builder, signature, args, 2)
        total = cgutils.alloca_once_value(builder, _FLOATS(None))
        with cgutils.for_range(builder, length) as loop:
            x, y = _load(builder, left, loop.index), _load(builder, right, loop.index)
            product = builder.fmul(x, y, flags=_FAST)
            builder.store(builder.fadd(builder.load(total), product, flags=_FAST), total)
        reduce = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS]),
            f"llvm.vector.reduce.fadd.v{LANES}f32",
        )
        return builder.call(reduce, [ir.FloatType()(0), builder.load(total)], fastmath=_FAST)

    return types.float32(a, i, b, j), emit


def _scaled(context: Any, builder: Any, signature: Any, args: Any, accumulate: bool) -> None:
    target, length = _row(context, builder, signature, args, 0)
    source, _ = _row(context, builder, signature, args, 3)
    scale = context.cast(builder, args[2], signature.args[2], types.float32)
    first = builder.insert_element(_FLOATS(None), scale, _INT(0))
    scales = builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))
    with cgutils.for_range(builder, length) as loop:
        value = builder.fmul(scales, _load(builder, source, loop.index), flags=_FAST)
        if accumulate:
            value = builder.fadd(_load(builder, target, loop.index), value, flags=_FAST)
        builder.store(value, builder.gep(target, [loop.index]), align=4)


@_inlined
def add(typing: Any, a: Any, i: Any, scale: Any, b: Any, j: Any) -> Any:
    """a[i] += scale * b[j]"""
    return types.void(a, i, scale, b, j), partial(_scaled, accumulate=True)


@_inlined
def put(typing: Any, a: Any, i: Any, scale: Any, b: Any, j: Any) -> Any:
    """a[i] = scale * b[j]"""
    return types.void(a, i, scale, b, j), partial(_scaled, accumulate=False)


@_inlined
def prefetch(typing: Any, a: Any, i: Any) -> Any:
    """Start fetching a[i] from memory, so that it is in the cache when its turn comes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        row, length = _row(context, builder, signature, args, 0)
        fetch = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT]),
            "llvm.prefetch.p0",
        )
        with cgutils.for_range(builder, length) as loop:
            address = builder.bitcast(builder.gep(row, [loop.index]), cgutils.voidptr_t)
            builder.call(fetch, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(a, i), emit
