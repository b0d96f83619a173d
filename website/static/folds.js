// A fold opens for a link into it, and for the printer.

const article = document.querySelector("article");

function reveal(part) {
  for (let fold = part.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
}

function follow(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target?.closest("details:not([open])")) return;
  reveal(target);
  target.scrollIntoView();
}
follow(location.hash);
addEventListener("hashchange", () => follow(location.hash));
// A link to where the page already is changes no hash.
article.addEventListener("click", ({ target }) => {
  if (target.closest("a")?.href === location.href) follow(location.hash);
});

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...article.querySelectorAll("details:not([open])")];
  for (const fold of folded) fold.open = true;
  for (const image of article.querySelectorAll("img")) image.loading = "eager";
});
addEventListener("afterprint", () => {
  for (const fold of folded) fold.open = false;
});
