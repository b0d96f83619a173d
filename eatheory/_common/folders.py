"""Where the book's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the book inside the package. In a clone, it lies beside it.
BOOK = _PACKAGE if (_PACKAGE / "chapters").is_dir() else _PACKAGE.parent
