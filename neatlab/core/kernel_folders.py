"""This module manages the cache folders of compiled kernels, and removes the unused ones.

    kernels/OWNER/source            the path of the file whose kernels these are
    kernels/OWNER/VERSION/          the kernels of one version of that file
    kernels/OWNER/VERSION/PID.user  a process that uses them

The cache only saves time, so a folder that cannot be written or removed is no error.
"""

import hashlib
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs
import psutil

CACHE = platformdirs.user_cache_path("neatlab", False)
IDLE_SECONDS = 30 * 24 * 3600


def claim_folder(source: Path, version: str) -> Path:
    """Return the cache folder of a source file's version, marked in use. Remove unused ones."""
    owner = CACHE / "kernels" / f"{source.stem}-{_short_hash(f'{sys.prefix} {source}')}"
    folder = owner / _short_hash(version)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{os.getpid()}.user").touch()
        if not (owner / "source").exists():
            (owner / "source").write_bytes(bytes(source))
        for mark in owner.glob("*/*.user"):
            if not _is_running(mark):
                mark.unlink(missing_ok=True)
        for each in owner.glob("*/"):
            if not _is_in_use(each):
                shutil.rmtree(each, ignore_errors=True)
    return folder


def remove_abandoned_folders(package: Path) -> None:
    """Remove the kernels of files that are gone, and those that nobody has used for a month."""
    for owner in _listed("kernels/*/"):
        with suppress(OSError):
            if _is_abandoned(owner):
                shutil.rmtree(owner)
    for folder in _listed("kernels-*/"):
        with suppress(OSError):
            if _is_outdated(folder, package):
                shutil.rmtree(folder)


def _listed(pattern: str) -> list[Path]:
    try:
        return list(CACHE.glob(pattern))
    except OSError:
        return []


def _is_abandoned(owner: Path) -> bool:
    source = Path(os.fsdecode((owner / "source").read_bytes()))
    folders = list(owner.glob("*/"))
    # Each process that claims a folder renews its time.
    is_wanted = source.exists() and any(_is_recent(each.stat().st_mtime) for each in folders)
    return not is_wanted and not any(map(_is_in_use, folders))


def _is_outdated(folder: Path, package: Path) -> bool:
    """Return whether a cache folder of release 0.1.0 is this install's, or unread for a month.

    Such a folder lists no processes, and names its owner only by numba's hash of a path.
    """
    if (folder / f"network_{hashlib.sha1(bytes(package / 'network')).hexdigest()}").exists():
        return True
    if _is_recent(folder.stat().st_mtime):
        return False
    return not any(_is_recent(index.stat().st_atime) for index in folder.glob("*/*.nbi"))


def _is_in_use(folder: Path) -> bool:
    return any(map(_is_running, folder.glob("*.user")))


def _is_running(mark: Path) -> bool:
    return mark.stem.isdecimal() and psutil.pid_exists(int(mark.stem))


def _is_recent(moment: float) -> bool:
    return time.time() - moment < IDLE_SECONDS


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
