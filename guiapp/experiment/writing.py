"""Writing a file all or nothing."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from guiapp.errors import InputError


def is_same_file(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch file to write, which takes the place of `path` only if all goes well."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".guiapp-{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only, or not a file")
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
        raise InputError(
            f"Could not write {path}: {cause or error}. Nothing was changed."
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()
