"""Print the built site as one PDF: python -m website.pdf."""

import html
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page
from pypdf import PdfReader

from website import driver

PDF = driver.ROOT / "_build" / "eatheory.pdf"
STYLE = Path(__file__).parent / "static" / "print.css"
ADDRESS = "chapters/print.html"  # It is never written. This only says what its links start from.
SCREEN_ONLY = "script, .headerlink, .toctree-wrapper, .ea-narrow, .ea-download, .ea-explorer"
PLUMBING = "details.hide"  # Code that only imports, draws or tabulates. Its output lies outside.
READY = """async () => {
    await MathJax.startup.promise;
    await document.fonts.ready;
    await Promise.all([...document.images].map(image => image.decode()));
}"""


def _read(name: str) -> BeautifulSoup:
    return BeautifulSoup((driver.SITE / f"{name}.html").read_text(encoding="utf-8"), "html.parser")


def _anchor(name: str, place: str = "") -> str:
    return f"{PurePosixPath(name).stem}--{place}"


def _article(name: str) -> Tag:
    """A page's text, with solutions unfolded and links that stay inside the book."""
    article = _read(name).select("article.bd-article")[0]
    for part in article.select(f"{SCREEN_ONLY}, {PLUMBING}"):
        part.decompose()
    for caption in article.select(".ea-caption"):  # A link leads to the figure or table itself.
        caption.find_all_previous(class_="cell_output", limit=1)[0]["id"] = caption.attrs.pop("id")
    for part in article.select("[id]"):
        part["id"] = _anchor(name, str(part["id"]))
    for link in article.select("a[href]"):
        target = urlsplit(urljoin(f"/{name}.html", str(link["href"])))
        if target.path.startswith(("/_static", "/slides")):  # A file that only the site has.
            link.unwrap()
        elif not target.netloc:
            link["href"] = f"#{_anchor(target.path, target.fragment)}"
    for image in article.select("img"):
        image["loading"] = "eager"
    for fold in article.select("details"):
        fold["open"] = ""
    article["id"] = _anchor(name)
    return article


def _document(parts: dict[str, list[Tag]], pages: dict[str, int]) -> str:
    config = yaml.safe_load((driver.ROOT / "_config.yml").read_text(encoding="utf-8"))
    title = html.escape(config["title"])
    contents = []
    for caption, articles in parts.items():
        contents.append(f"<b>{html.escape(caption)}</b>")
        for article in articles:
            heading = article.select("h1")[0].decode_contents()
            number = pages.get(str(article["id"]), "")
            contents.append(f'<a href="#{article["id"]}">{heading}<i></i>{number}</a>')
    # A chapter's own head has the site's styles and MathJax.
    head = _read("chapters/02_recombination_survival").select("head")[0]
    for part in head.select("script"):
        if "mathjax" not in str(part).lower():
            part.decompose()
    head.select("title")[0].string = config["title"]
    return f"""<!doctype html><html lang="en" data-theme="light">{head}
        <style>{STYLE.read_text(encoding="utf-8")}</style>
        <body><div class="ea-cover"><p>{title}</p>
        <p>An independent reproduction of W. M. Spears's 1998 thesis, written by AI models</p></div>
        <div class="ea-contents"><p>Contents</p>{"".join(contents)}</div>
        <div class="bd-content">{"".join(str(a) for part in parts.values() for a in part)}</div>"""


def _print(page: Page, site: str, document: str) -> dict[str, int]:
    """Write the PDF, and return the page on which each link's target fell."""
    page.route(site + ADDRESS, lambda route: route.fulfill(body=document, content_type="text/html"))
    page.goto(site + ADDRESS, timeout=5 * driver.PATIENCE)
    page.evaluate(READY)
    page.pdf(path=PDF, prefer_css_page_size=True, print_background=True, outline=True, tagged=True)
    reader = PdfReader(PDF)
    targets: dict[str, Any] = reader.named_destinations
    return {
        name.lstrip("/"): (reader.get_destination_page_number(target) or 0) + 1
        for name, target in targets.items()
    }


def main() -> Path:
    """Print twice: the first time finds the page numbers for the contents."""
    toc = yaml.safe_load((driver.ROOT / "_toc.yml").read_text(encoding="utf-8"))
    parts = {"": [_article(toc["root"])]}
    parts |= {p["caption"]: [_article(c["file"]) for c in p["chapters"]] for p in toc["parts"]}
    with driver.serve() as site, driver.chromium() as browser:
        pages = _print(browser.new_page(), site, _document(parts, {}))
        if _print(browser.new_page(), site, _document(parts, pages)) != pages:
            raise SystemExit("The page numbers in the contents did not settle")
    return PDF


if __name__ == "__main__":
    print(main())
