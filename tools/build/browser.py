"""The browser that prints the PDF and tests the site."""

import os
import shutil

# On macOS and Windows, a browser is not put on PATH.
PROGRAMS = (
    "chromium-headless-shell",  # Chromium without its toolbars, which are slow to draw
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)


def chromium() -> str | None:
    found = (shutil.which(os.path.expandvars(program)) for program in PROGRAMS)
    return next(filter(None, found), None)
