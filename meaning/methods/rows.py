"""Teach numba a short vector that lives in the processor's registers. No lesson needs this file.

NumPy arithmetic such as `u + amount * v` allocates an array for each result, which costs far
more than the sums. A `Row` has its length in its type, so the same expression compiles to a
straight run of instructions on eight numbers each. Rows exist only inside compiled loops.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
_LINE_BYTES = 64
BLOCK = ir.VectorType(ir.FloatType(), LANES)
FLAGS = ("contract", "nsz")  # allow fused multiply-add


def as_table(matrix: np.ndarray) -> np.ndarray:
    """Copy a matrix into a table for `read` and `write`. `table["vector"]` is a view of it.

    Rows are padded with zeros to a multiple of eight, and training leaves those at zero.
    """
    count, dimensions = matrix.shape
    row = np.dtype([("vector", np.float32, (dimensions + -dimensions % LANES,))])
    memory = np.zeros(count * row.itemsize + _LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _LINE_BYTES  # reads that straddle cache lines are slow
    table = memory[start : start + count * row.itemsize].view(row)
    table["vector"][:, :dimensions] = matrix
    return table


class Row(types.Type):
    def __init__(self, blocks: int) -> None:
        self.blocks = blocks
        super().__init__(f"Row({blocks})")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, ir.ArrayType(BLOCK, row.blocks))


def _row_of(table: Any) -> Any:
    """The type of a table's rows. Those of a plain float32 array are single numbers."""
    return types.float32 if table.dtype == types.float32 else Row(table.dtype.size // (4 * LANES))


def _held_at(table: Any, index: Any) -> Any:
    return types.float32 if isinstance(index, types.BaseTuple) else _row_of(table)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table, index = signature.args[:2]
    steps = [(values[1], index)]
    if isinstance(index, types.BaseTuple):
        steps = list(zip(cgutils.unpack_tuple(builder, values[1]), index, strict=True))
    held = context.get_value_type(_held_at(table, index))
    place = context.make_array(table)(context, builder, values[0]).data
    for value, kind in steps:  # down to the row, then along it
        place = builder.gep(place, [context.cast(builder, value, kind, types.intp)])
        place = builder.bitcast(place, held.as_pointer())
    return place


@intrinsic
def read(_: Any, table: Any, index: Any) -> Any:
    """Return a row of a table or, if `index` is a row and a column, one number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _held_at(table, index)(table, index), generate


@intrinsic
def write(_: Any, table: Any, index: Any, value: Any) -> Any:
    """Replace what `read(table, index)` returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(table, index, _held_at(table, index)), generate


@intrinsic
def prefetch(_: Any, table: Any, index: Any) -> Any:
    """Tell the processor that a row will soon be changed, so that it starts to fetch it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        byte, number = cgutils.voidptr_t, ir.IntType(32)
        start = builder.bitcast(_address(context, builder, signature, values), byte)
        kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        for_writing, nearest_cache, as_data = number(1), number(3), number(1)
        for offset in range(0, table.dtype.size, _LINE_BYTES):
            line = builder.gep(start, [number(offset)])
            builder.call(hint, [line, for_writing, nearest_cache, as_data])

    return types.void(table, index), generate


@intrinsic
def zero_row(_: Any, table: Any) -> Any:
    """Return zeros, as many as a row of the table has."""
    row = _row_of(table)
    return row(table), lambda context, *_: context.get_constant_null(row)


def _blocks(context: Any, builder: Any, signature: Any, values: Any) -> list[list[Any]]:
    """Split each operand into blocks of eight. A number is repeated to fill a row."""
    count = next(kind.blocks for kind in signature.args if isinstance(kind, Row))
    operands = []
    for kind, value in zip(signature.args, values, strict=True):
        if isinstance(kind, Row):
            operands.append(cgutils.unpack_tuple(builder, value))
            continue
        number, block = context.cast(builder, value, kind, types.float32), BLOCK(None)
        for lane in range(LANES):
            block = builder.insert_element(block, number, ir.IntType(32)(lane))
        operands.append([block] * count)
    return operands


def call_llvm(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values, **options)


def row_among(left: Any, right: Any) -> Row | None:
    return next((kind for kind in (left, right) if isinstance(kind, Row)), None)


def _define_arithmetic(instruction: str, *operations: Callable[..., Any]) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(*_blocks(context, builder, signature, values), strict=True)
        results = [getattr(builder, instruction)(*pair, flags=FLAGS) for pair in pairs]
        return cgutils.pack_array(builder, results)

    for operation in operations:
        type_callable(operation)(lambda _: row_among)
        for operands in [(Row, Row), (types.Number, Row), (Row, types.Number)]:
            lower_builtin(operation, *operands)(generate)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub)
_define_arithmetic("fmul", operator.mul)
_define_arithmetic("fdiv", operator.truediv)
type_callable(operator.matmul)(lambda _: lambda v, u: row_among(v, u) and types.float32)


@lower_builtin(operator.matmul, Row, Row)
def _dot_product(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pairs = zip(*_blocks(context, builder, signature, values), strict=True)
    products = [builder.fmul(*pair, flags=FLAGS) for pair in pairs]
    add = partial(builder.fadd, flags=FLAGS)
    # Two running sums, so that each addition need not wait for the last.
    total = reduce(add, [reduce(add, half) for half in (products[::2], products[1::2]) if half])
    zero, any_order = ir.FloatType()(0), (*FLAGS, "reassoc")
    return call_llvm(builder, "vector.reduce.fadd", zero.type, zero, total, fastmath=any_order)
