"""Find Node.js, which building the book's site and the students' site both need."""

import shutil
import subprocess

OLDEST = 20


class Missing(Exception):
    """Node.js is not there, or is too old. The message says which."""


def programs() -> tuple[str, str]:
    """The paths of node and npm. Windows can start npm.cmd only by its whole name."""
    node, npm = shutil.which("node"), shutil.which("npm")
    need = f"Building the site needs Node.js {OLDEST} or later, with npm (https://nodejs.org)"
    if not (node and npm):
        raise Missing(f"{need}, but {'npm' if node else 'node'} is not on the PATH.")
    version = subprocess.check_output([node, "--version"], encoding="utf-8").strip()
    if int(version.removeprefix("v").split(".")[0]) < OLDEST:
        raise Missing(f"{need}, but {node} is {version}.")
    return node, npm
