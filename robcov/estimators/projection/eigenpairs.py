"""Eigendecompositions, whole or in part, which are nearly all of the projection's cost."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address

from robcov.kernels import kernel


@kernel
def single_eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.linalg.eigh(matrix)


def eigenpairs(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues, in rising order, and their vectors, in the matrix's own precision."""
    return (single_eigh if matrix.dtype == np.float32 else np.linalg.eigh)(matrix)


@cache
def _ssyevr() -> Any:
    address = get_cython_function_address("scipy.linalg.cython_lapack", "ssyevr")
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 21)(address)


def negative_eigenpairs(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Only those up to zero, in single precision: twice as fast as all, if they are few."""
    p, single, whole = len(matrix), np.float32, np.intc
    size, found, failed = np.array(p, whole), np.array(0, whole), np.array(0, whole)
    values, vectors = np.empty(p, single), np.empty((p, p), single)
    lowest, zero = np.array(-1.01 * np.linalg.norm(matrix) - 1, single), np.array(0, single)
    options = [np.array(each) for each in (b"V", b"V", b"L")]  # vectors, a range of values, lower triangle
    problem = [size, matrix.astype(single), size, lowest, zero, size, size, zero]
    results = [found, values, vectors, size, np.empty(2 * p, whole)]
    work = [np.empty(26 * p, single), np.array(26 * p, whole)]
    whole_work = [np.empty(10 * p, whole), np.array(10 * p, whole)]
    arguments = [*options, *problem, *results, *work, *whole_work, failed]
    _ssyevr()(*(argument.ctypes.data for argument in arguments))
    return eigenpairs(matrix) if failed else (values[:found], vectors[:found].T)


def leading_eigenpairs(matrix: np.ndarray, guess: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Nearly the largest ones, from the span of a similar matrix's orthonormal vectors and their images."""
    images = block = matrix @ guess
    for _ in range(2):  # once is not enough in single precision
        block = block - guess @ (guess.T @ block)
        squares, axes = np.linalg.eigh((block.T @ block).astype(np.float64))
        block = block @ (axes / np.sqrt(np.maximum(squares, 1e-6 * squares[-1] + 1e-30))).astype(block.dtype)
    basis = np.hstack([guess, block])
    values, vectors = eigenpairs(basis.T @ np.hstack([images, matrix @ block]))
    return values[-guess.shape[1] :], basis @ vectors[:, -guess.shape[1] :]
