"""The settings that say where the book is published."""

import pytest
from sphinx.errors import ConfigError

from website import address


@pytest.fixture(autouse=True)
def unset(monkeypatch):
    for setting in (address.SITE, address.REPOSITORY, address.BRANCH):
        monkeypatch.setenv(setting, "")


def test_no_address_is_guessed():
    assert (address.site(), address.repository(), address.colab()) == (None, None, None)


@pytest.mark.parametrize("end", ["", "/", " \n"])
def test_addresses_are_read_as_people_type_them(end, monkeypatch):
    monkeypatch.setenv(address.SITE, f"https://example.org/~a/book{end}")
    monkeypatch.setenv(address.REPOSITORY, f"https://github.com/owner/book.git{end}")
    monkeypatch.setenv(address.BRANCH, "colab")
    assert address.site() == "https://example.org/~a/book/"
    assert address.repository() == "https://github.com/owner/book"
    assert address.colab() == "https://colab.research.google.com/github/owner/book/blob/colab/"


@pytest.mark.parametrize(
    "text",
    [
        "/srv/secret",
        "file:///srv/secret",
        "example.org/secret",
        "git@example.org:secret.git",
        "https://name:secret@example.org/book",
        "https://example.org/book?token=secret",
        'https://example.org/"$(secret)',
    ],
)
def test_what_is_no_public_address_is_refused_and_not_repeated(text, monkeypatch):
    monkeypatch.setenv(address.SITE, text)
    with pytest.raises(ConfigError, match=address.SITE) as refusal:
        address.site()
    assert "secret" not in str(refusal.value)


def test_colab_needs_github(monkeypatch):
    monkeypatch.setenv(address.SITE, "https://example.org")
    monkeypatch.setenv(address.REPOSITORY, "https://example.org/owner/book")
    monkeypatch.setenv(address.BRANCH, "colab")
    with pytest.raises(ConfigError, match=r"github\.com"):
        address.colab()
