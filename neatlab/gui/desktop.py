"""Checks that a Linux desktop can show the window. Qt would abort, and blame the wrong library.

The set-up script runs this file before anything is installed, so it uses the standard library only.
"""

import ctypes
import os
import sys

# Each library that Qt loads from the system, and the Debian package that has it.
FOR_QT = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_packages(with_x11: bool) -> list[str]:
    missing = []
    for library, package in (FOR_QT | FOR_X11 if with_x11 else FOR_QT).items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def obstacle() -> str:
    """Return why the window cannot open and how to mend that, or "" if it can."""
    if sys.platform != "linux":
        return ""
    platform, is_wayland = os.environ.get("QT_QPA_PLATFORM"), os.environ.get("WAYLAND_DISPLAY")
    if not (platform or is_wayland or os.environ.get("DISPLAY")):
        return "There is no display to open the window on. `neatlab run PRESET` needs none."
    if missing := missing_packages(with_x11=platform == "xcb" or not (platform or is_wayland)):
        command = f"sudo apt-get install {' '.join(missing)}"
        return f"The window needs system libraries. On Debian or Ubuntu:\n  {command}"
    return ""
