"""The arrays and sparse matrices of NumPy, SciPy, CuPy and PyTorch, in the form that flow3d takes.

CuPy and PyTorch are never imported here: an array of theirs shows that they are loaded.
"""

import sys
from typing import Any, NamedTuple

import numpy
import scipy.sparse

from ._core import uses_gpu
from ._errors import InputError

Array = Any
Matrix = Any


def library_of(array: Array) -> Any:
    for name, kind in (("torch", "Tensor"), ("cupy", "ndarray")):
        if isinstance(array, getattr(sys.modules.get(name), kind, ())):
            return sys.modules[name]
    return numpy


def is_tensor(array: Array) -> bool:
    return bool(library_of(array).__name__ == "torch")


def stream_of(array: Array) -> int | None:
    """The CUDA stream in which the array's library now works, or None for an array on the host."""
    library = library_of(array)
    if library.__name__ == "cupy":
        return int(library.cuda.get_current_stream().ptr)
    if library.__name__ == "torch" and array.is_cuda:
        return int(library.cuda.current_stream(array.device).cuda_stream)
    return None


def address_of(array: Array) -> int:
    if is_tensor(array):
        return int(array.data_ptr())
    return int(array.ctypes.data if library_of(array) is numpy else array.data.ptr)


def needs_gradient(array: Array) -> bool:
    return bool(is_tensor(array) and array.requires_grad and library_of(array).is_grad_enabled())


def detached(array: Array) -> Array:
    return array.detach() if is_tensor(array) else array


def copy_of(array: Array) -> Array:
    return array.detach().clone() if is_tensor(array) else array.copy()


def contiguous(array: Array) -> Array:
    return array.contiguous() if is_tensor(array) else library_of(array).ascontiguousarray(array)


def are_equal(first: Array, second: Array) -> bool:
    if library_of(first) is not library_of(second) or first.shape != second.shape:
        return False
    return address_of(first) == address_of(second) or (
        getattr(first, "device", None) == getattr(second, "device", None)
        and bool((first == second).all()))


def doubles(array: Array, name: str) -> Array:
    """The array itself if it holds doubles, and otherwise a copy that does."""
    library = library_of(array)
    if library is numpy:
        if scipy.sparse.issparse(array):
            array = array.toarray()
        if numpy.ma.is_masked(array):
            raise InputError(f"{name} has masked elements; fill them in")
        array = numpy.asarray(array)
    elif not uses_gpu() and stream_of(array) is not None:
        raise InputError(f"{name} is on the GPU, but this flow3d is built for CPUs. Install it "
                         "with -C cmake.define.CMAKE_CUDA_ARCHITECTURES=90 or your card's")
    if array.is_complex() if is_tensor(array) else array.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {array.dtype}; flow3d takes real numbers")
    return array.double() if is_tensor(array) else array.astype(numpy.float64, copy=False)


def columns_of(array: Array, name: str) -> Array:
    """A vector, or the columns of a matrix, as the contiguous rows of a two-dimensional array."""
    if array.ndim not in (1, 2):
        raise InputError(f"{name} has the shape {tuple(array.shape)}; give a vector, or a matrix "
                         "with one in each column")
    return contiguous(detached(array)[None] if array.ndim == 1 else detached(array).T)


def shaped_like(original: Array, columns: Array) -> Array:
    return columns[0] if original.ndim == 1 else columns.T


class Csr(NamedTuple):
    values: Array
    columns: Array
    offsets: Array
    width: int | None  # The count of columns, if it is known.


def csr_of(A: Matrix) -> Csr:
    """Shares the arrays of a CSR matrix of doubles, and converts a copy of anything else."""
    if isinstance(A, tuple):
        if len(A) != 3:
            raise InputError("a matrix as a tuple is (values, columns, offsets)")
        csr = Csr(A[0], A[1], A[2], None)
    elif is_tensor(A):
        csr = _of_tensor(A)
    else:
        csr = _of_scipy_or_cupy(A)
    values = doubles(csr.values, "the matrix")
    if values.ndim != 1:
        raise InputError(f"the matrix's values have the shape {tuple(values.shape)}; give a vector")
    return Csr(contiguous(values), _indices(csr.columns), _indices(csr.offsets), csr.width)


def _indices(array: Array) -> Array:
    array = contiguous(array)
    if array.ndim != 1 or "int" not in str(array.dtype):
        raise InputError("the matrix's columns and offsets must be vectors of integers")
    if str(array.dtype) in ("int32", "int64", "torch.int32", "torch.int64"):
        return array
    return array.long() if is_tensor(array) else array.astype(numpy.int64)


def _check_is_matrix(A: Matrix) -> None:
    if len(A.shape) != 2:
        raise InputError(f"A has the shape {tuple(A.shape)}; give one matrix")


def _of_scipy_or_cupy(A: Matrix) -> Csr:
    if isinstance(A, (numpy.ndarray, list)):
        A = doubles(A, "the matrix")
        _check_is_matrix(A)
        A = scipy.sparse.csr_matrix(A)
    if not hasattr(A, "tocsr"):
        raise InputError(f"A is a {type(A).__name__}; flow3d needs the entries, as a sparse matrix "
                         "of SciPy, CuPy or PyTorch")
    _check_is_matrix(A)
    csr = A.tocsr()
    if not csr.has_canonical_format:
        csr = csr.copy()
        csr.sum_duplicates()
    return Csr(csr.data[:csr.nnz], csr.indices[:csr.nnz], csr.indptr, csr.shape[1])


def _of_tensor(A: Matrix) -> Csr:
    torch = library_of(A)
    _check_is_matrix(A)
    if A.layout == torch.strided and needs_gradient(A):
        raise InputError("the zeros of a dense A would get no gradient; give a sparse matrix")
    if A.layout == torch.sparse_csr:
        return Csr(A.values(), A.col_indices(), A.crow_indices(), A.shape[1])
    entries = (A if A.layout == torch.sparse_coo else A.to_sparse()).coalesce()
    if A.layout != torch.sparse_coo:  # PyTorch 1.13 leaves a CSC matrix sorted by columns.
        entries = torch.sparse_coo_tensor(entries.indices(), entries.values(), A.shape).coalesce()
    rows, columns = entries.indices()
    starts = torch.arange(A.shape[0] + 1, device=rows.device)
    offsets = torch.searchsorted(rows.contiguous(), starts)
    return Csr(entries.values(), columns, offsets, A.shape[1])
