"""Keeps one stage's freed memory from adding to the next stage's peak."""

import ctypes
import gc
import platform

_POSTS_WORTH_IT = 5000  # a collection takes up to a second


def release_memory(posts: int) -> None:
    """glibc keeps freed small blocks, hundreds of megabytes after an encoder, and large arrays cannot reuse them."""
    if posts < _POSTS_WORTH_IT:
        return
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
