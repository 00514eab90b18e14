"""Writing files all or nothing."""

import errno
import os
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from guiapp.data.wording import counted
from guiapp.errors import InputError

TERMINATIONS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
_IN_USE = "it seems to be open in another program, such as Excel. Close it there and try again"
_unfinished: set[Path] = set()  # the scratch files of every thread


class Stamp(NamedTuple):
    """It differs once a file has been written again."""

    size: int
    modified: int


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns)


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it never raises."""
    return Path(os.path.realpath(path))


def is_same_file(path: Path, other: Path) -> bool:
    try:
        return real_path(path).samefile(real_path(other))
    except OSError:
        return False


def protect_input(table: Path | None, path: Path) -> None:
    """Refuses a path to be written if it is the table itself."""
    if table and is_same_file(path, table):
        raise InputError(f"{path} is the input table, which is never overwritten.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch file to write, which takes the place of `path` only if all goes well."""
    with replacing_together() as scratch_for:
        yield scratch_for(path)


@contextmanager
def replacing_together() -> Iterator[Callable[[Path], Path]]:
    """Gives a scratch file for each path asked for. None takes its place until all are written."""
    scratches: dict[Path, Path] = {}
    current: Path | None = None
    replaced = 0

    def scratch_for(path: Path) -> Path:
        nonlocal current
        current = path
        scratches[path] = real_path(path).with_name(f".guiapp-{secrets.token_hex(4)}.part")
        _unfinished.add(scratches[path])
        _create(scratches[path], path)
        return scratches[path]

    with _discarding_on_termination():
        try:
            yield scratch_for
            for current, scratch in scratches.items():
                _finish(scratch, real_path(current))
            for current, scratch in scratches.items():
                _put_in_place(scratch, real_path(current))
                replaced += 1
        except Exception as error:
            if not (current and (cause := _system_error_behind(error))):
                raise
            outcome = "Nothing was changed."
            if replaced:
                outcome = f"{counted(replaced, 'file')} before it had been written."
            raise InputError(
                f"Could not write {current}: {cause.strerror or cause}. {outcome}"
            ) from error
        finally:
            for scratch in scratches.values():
                _discard(scratch)


def _create(scratch: Path, path: Path) -> None:
    # The real path of "missing/../table.csv" has a folder, but not the one that was named.
    if not (path.parent.is_dir() and scratch.parent.is_dir()):
        raise OSError(errno.ENOENT, "its folder does not exist")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only, or not a file")
    # What replaces a private file is private from its first byte.
    scratch.touch(0o600 if path.exists() else 0o666, exist_ok=False)


def _finish(scratch: Path, target: Path) -> None:
    with scratch.open("r+b") as written:
        os.fsync(written.fileno())
    if target.exists():
        if sys.platform != "win32":
            with suppress(OSError):  # only a member may give a file to a group
                os.chown(scratch, -1, target.stat().st_gid)
        shutil.copymode(target, scratch)


def _put_in_place(scratch: Path, target: Path) -> None:
    try:
        scratch.replace(target)
    except OSError as error:
        # The file and its folder were both found to be writable.
        if error.errno in (errno.EACCES, errno.EBUSY):
            raise OSError(error.errno, _IN_USE) from error
        raise


def _system_error_behind(error: BaseException | None) -> OSError | None:
    """A library that meets a full disk may fail in another way as it tidies up."""
    while error and not isinstance(error, OSError | InputError):
        error = error.__context__
    return error if isinstance(error, OSError) else None


def _discard(scratch: Path) -> None:
    with suppress(OSError):
        scratch.unlink()
    _unfinished.discard(scratch)


def discard_unfinished() -> None:
    """For a program that is about to end without unwinding its writers."""
    for scratch in list(_unfinished):
        _discard(scratch)


@contextmanager
def _discarding_on_termination() -> Iterator[None]:
    """Signals that the program handles itself are left to it."""

    def terminate(number: int, _frame: object) -> None:
        discard_unfinished()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    unhandled = []
    if threading.current_thread() is threading.main_thread():
        unhandled = [each for each in TERMINATIONS if signal.getsignal(each) is signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, terminate)
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)
