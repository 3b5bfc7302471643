"""Compile training loops with numba, and keep their machine code for the next run.

numba's own cache is made of pickles, which the course never loads. So each loop becomes a C
function of two arguments: the addresses and shapes of its arrays, and the learning rate.
"""

import ctypes
import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core.registry import cpu_target

from meaning.methods import row_functions, rows
from meaning.sources.files import atomic_write
from settings import private_cache_dir

Loop = Callable[..., float]

# ctypes lets go of Python's lock during the call, so threads train side by side.
_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_float)
_SETTING_UP = threading.Lock()
_LOOPS: dict[tuple, tuple[Loop, llvm.ExecutionEngine]] = {}

# With NumPy's error model, dividing by zero gives infinity and not an exception.
_OPTIONS = {"forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}
#: Marks a function that compiled loops call.
inner = numba.extending.register_jitable(**_OPTIONS)


def run_compiled(loop: Loop, *arrays: Any, rate: float) -> float:
    """Call `loop(*arrays, rate)` as machine code. Arrays may be grouped in named tuples."""
    flat = [one for part in arrays for one in (part if isinstance(part, tuple) else [part])]
    key = loop, *((one.dtype, one.ndim, one.flags.c_contiguous) for one in flat)
    with _SETTING_UP:
        if key not in _LOOPS:
            _LOOPS[key] = _load(loop, numba.typeof(arrays))
    numbers = [n for a in flat for n in (a.ctypes.data, a.itemsize, *a.shape, *a.strides)]
    layout = np.array(numbers, np.uintp)
    return _LOOPS[key][0](layout.ctypes.data, rate)


def _from_layout(context: Any, builder: Any, kind: Any, take: Callable[[], Any]) -> Any:
    """Make the arrays again inside compiled code. `take()` gives the layout's next number."""
    if isinstance(kind, types.BaseTuple):
        parts = [_from_layout(context, builder, part, take) for part in kind]
        return context.make_tuple(builder, kind, parts)
    array = context.make_array(kind)(context, builder)
    data, itemsize = builder.inttoptr(take(), array.data.type), take()
    shape, strides = ([take() for _ in range(kind.ndim)] for _ in range(2))
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=itemsize, meminfo=None
    )
    return array._getvalue()


def _compile(loop: Loop, kinds: Any, machine: llvm.TargetMachine) -> bytes:
    @numba.extending.intrinsic
    def arrays_in(_: Any, layout: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            places = (
                builder.gep(values[0], [context.get_constant(types.intp, n)]) for n in count()
            )
            return _from_layout(context, builder, kinds, lambda: builder.load(next(places)))

        return kinds(layout), generate

    compiled = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(loop)

    @numba.cfunc(types.float64(types.CPointer(types.intp), types.float32))
    def entry(layout: Any, rate: float) -> float:
        return compiled(*arrays_in(layout), rate)

    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = "entry"
    return machine.emit_object(module)


def _load(loop: Loop, kinds: Any) -> tuple[Loop, llvm.ExecutionEngine]:
    """Return the C function, and the engine that keeps it in memory."""
    cpu_target.target_context.refresh()  # makes numba's own routines known to the linker
    triple, cpu, features = processor = cpu_target.target_context.codegen().magic_tuple()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, 3, jit=True)
    sources = [inspect.getfile(part) for part in (loop, rows, row_functions, _load)]
    recipe = [loop.__name__, str(kinds), processor, numba.__version__, llvmlite.__version__]
    recipe += [Path(source).read_bytes() for source in sources]
    file = private_cache_dir() / "compiled" / _digest(repr(recipe).encode()).hex()
    code = _stored(file) or _store(file, _compile(loop, kinds, machine))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _C_FUNCTION(engine.get_function_address("entry")), engine


def _stored(file: Path) -> bytes | None:
    with suppress(OSError, UnicodeEncodeError):
        content = file.read_bytes()
        digest, code = content[:32], content[32:]
        if digest == _digest(code):  # damaged machine code would crash Python
            return code
    return None


def _store(file: Path, code: bytes) -> bytes:
    # Without a cache that can be written, training only takes a second longer to start.
    with suppress(OSError, UnicodeEncodeError), atomic_write(file) as scratch:
        scratch.write_bytes(_digest(code) + code)
    return code


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
