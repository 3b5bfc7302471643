"""`sqrt`, `exp` and `log` of a `Row`, eight numbers at a time. No lesson needs this file.

The C library takes one number a call, which would cost a third of word2vec's time. A float is a
fraction times a power of two, so a short series for the fraction is all that `exp` and `log` need.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from meaning.methods.rows import BLOCK, FLAGS, LANES, Row, call_llvm, row_among

_BITS = ir.VectorType(ir.IntType(32), LANES)
_FRACTION_BITS, _EXPONENT_OF_ONE = 23, 127
_BITS_OF_ROOT_HALF = 0x3F3504F3
_LARGEST_POWER = 87.0  # e to this power is near the largest float32


def _defines(function: Callable[[float], float]) -> Callable[[Callable], None]:
    """Make `function` work on a Row, given the instructions for one block of it."""

    def define(of_block: Callable[[Any, Any], Any]) -> None:
        type_callable(function)(lambda _: lambda row: row_among(row, row))

        @lower_builtin(function, Row)
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            blocks = cgutils.unpack_tuple(builder, values[0])
            return cgutils.pack_array(builder, [of_block(builder, block) for block in blocks])

    return define


@_defines(math.sqrt)
def _sqrt(builder: Any, x: Any) -> Any:
    return call_llvm(builder, "sqrt", BLOCK, x)


@_defines(math.exp)
def _exp(builder: Any, x: Any) -> Any:
    """e^x = 2^n e^r, where n is the whole number nearest to x / log 2."""
    x = _where(builder, x, "<", -_LARGEST_POWER, BLOCK(-_LARGEST_POWER), x)
    # Adding the exponent's offset first makes the number positive, so that cutting it rounds down.
    exponent = builder.fptosi(_series(builder, x, [_EXPONENT_OF_ONE + 0.5, 1 / math.log(2)]), _BITS)
    n = builder.sitofp(builder.sub(exponent, _BITS(_EXPONENT_OF_ONE)), BLOCK)
    r = builder.fsub(x, builder.fmul(n, BLOCK(math.log(2)), flags=FLAGS), flags=FLAGS)
    two_to_n = builder.bitcast(builder.shl(exponent, _BITS(_FRACTION_BITS)), BLOCK)
    power = builder.fmul(two_to_n, _series(builder, r, [1 / math.factorial(k) for k in range(7)]))
    return _where(builder, x, "<", _LARGEST_POWER, power, BLOCK(math.inf))


@_defines(math.log)
def _log(builder: Any, x: Any) -> Any:
    """log(2^n m) = n log 2 + 2 artanh((m - 1) / (m + 1)), with m between √½ and √2."""
    bits = builder.bitcast(x, _BITS)
    n = builder.ashr(builder.sub(bits, _BITS(_BITS_OF_ROOT_HALF)), _BITS(_FRACTION_BITS))
    m = builder.bitcast(builder.sub(bits, builder.shl(n, _BITS(_FRACTION_BITS))), BLOCK)
    z = builder.fdiv(builder.fsub(m, BLOCK(1.0)), builder.fadd(m, BLOCK(1.0)))
    log_m = builder.fmul(z, _series(builder, builder.fmul(z, z), [2, 2 / 3, 2 / 5, 2 / 7]))
    logarithm = builder.fadd(log_m, builder.fmul(builder.sitofp(n, BLOCK), BLOCK(math.log(2))))
    return _where(builder, x, ">", 0.0, logarithm, BLOCK(-math.inf))


def _series(builder: Any, x: Any, coefficients: Sequence[float]) -> Any:
    """c[0] + c[1] x + c[2] x² + ..."""
    total = BLOCK(float(coefficients[-1]))
    for c in reversed(coefficients[:-1]):
        total = builder.fadd(builder.fmul(total, x, flags=FLAGS), BLOCK(float(c)), flags=FLAGS)
    return total


def _where(builder: Any, x: Any, relation: str, limit: float, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(relation, x, BLOCK(limit)), then, otherwise)
