"""The package's version, and the code with which a notebook refuses an older one.

That code stands in the notebook itself, since an older package cannot be asked to run it. It looks
at the module that Python has loaded, and not at pip's records. Those are wrong in a kernel that was
running during an upgrade, and in a clone that has moved on since it was installed.
"""

import textwrap

__version__ = "0.2.0"  # Whole numbers and dots only.

WHEEL = f"eatheory-{__version__}-py3-none-any.whl"
# An expression that is true if the imported package is older. The first had no __version__.
IS_OLDER = (
    '[int(n) for n in getattr(eatheory, "__version__", "0.1.0").split(".")]'
    f" < {[int(n) for n in __version__.split('.')]}"
)
_GUARD = """\
# Stop if the book's package is older than this notebook.
import eatheory

if {is_older}:
    raise ImportError(
{message}
    )"""


def guard(remedy: str) -> str:
    """Code that raises an error, which ends with this remedy, if the package is older."""
    message = f"This notebook needs eatheory {__version__}, and Python has loaded an older one. "
    lines = textwrap.wrap(message + remedy, 80, drop_whitespace=False)
    return _GUARD.format(is_older=IS_OLDER, message="\n".join(f'        "{x}"' for x in lines))


def filled_in(text: str) -> str:
    """A page's text, with the wheel's real name in place of ``eatheory-VERSION-…``."""
    return text.replace("eatheory-VERSION-py3-none-any.whl", WHEEL)
