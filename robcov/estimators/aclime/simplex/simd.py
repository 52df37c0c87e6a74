"""Runs of floats that stay in vector registers, for the solver's two hottest loops.

Left to itself, the compiler spends more on setting up such short loops than on running them.
Rows must be padded to a whole number of runs; `padded` makes such rows.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as typed_intrinsic
from numba.extending import models, register_model

from robcov.estimators.arrays import Floats
from robcov.kernels import step

WIDE, NARROW = 32, 8

intrinsic: Any = typed_intrinsic  # its annotations take the typing context for a caller's argument


def padded(matrix: Floats, fill: float = 0.0) -> Floats:
    """A copy whose rows start on cache lines, and are filled up to a multiple of `WIDE`."""
    rows, width = len(matrix), -(-matrix.shape[1] // WIDE) * WIDE
    memory = np.full(rows * width + NARROW, fill)
    start = -memory.ctypes.data % 64 // 8
    result = memory[start : start + rows * width].reshape(rows, width)
    result[:, : matrix.shape[1]] = matrix
    return result


@step
def aligned_zeros(rows: int, columns: int) -> Floats:
    """Zeros that start on a cache line, with room to read a run of lanes past the end."""
    memory = np.zeros(rows * columns + 2 * WIDE)
    start = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[start : start + rows * columns].reshape((rows, columns))


class Lanes(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        self.vector = ir.VectorType(ir.DoubleType(), count)
        super().__init__(f"Lanes({count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, lanes: Lanes) -> Any:
    indices = cgutils.unpack_tuple(builder, index) if array_type.ndim > 1 else [index]
    indices = [builder.zext(each, cgutils.intp_t) for each in indices]
    view = context.make_array(array_type)(context, builder, array)
    item = cgutils.get_item_pointer(context, builder, array_type, view, indices)
    return builder.bitcast(item, lanes.vector.as_pointer())


@intrinsic(prefer_literal=True)
def repeat(_: Any, value: Any, count: Any) -> Any:
    """`count` copies of `value`."""
    lanes = Lanes(count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(lanes.vector(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.count)(None))

    return lanes(types.float64, count), generate


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`count` entries of a row, from `array[index]` on."""
    lanes = Lanes(count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments[0], arguments[1], lanes), align=8)

    return lanes(array, index, count), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(
            arguments[2], _address(context, builder, array, arguments[0], arguments[1], lanes), align=8
        )

    return types.void(array, index, lanes), generate


@intrinsic
def add_product(_: Any, total: Any, left: Any, right: Any) -> Any:
    """total + left · right."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[1], arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return total(total, left, right), generate


@intrinsic
def lane_sum(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType(), lanes.vector])
        add = cgutils.get_or_insert_function(
            builder.module, kind, f"llvm.vector.reduce.fadd.v{lanes.count}f64"
        )
        return builder.call(add, [ir.DoubleType()(-0.0), arguments[0]], fastmath=["reassoc"])

    return types.float64(lanes), generate
