// Filter the ledger's items by their words, verdict, kind and chapter.

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// As on the command line, "eq. 2.6" and "§2.4" will do, and a number is matched whole.
const words = (text) =>
  plain(text)
    .replaceAll("§", " section ")
    .replace(/\beqn\b/, "equation")
    .match(/\d+(?:\.\d+)*|\p{L}+/gu) ?? [];
const has = (found, wanted) =>
  wanted.every((word) => found.some((w) => (/\d/.test(word) ? w === word : w.startsWith(word))));

function read(fold) {
  const section = fold.closest("section");
  const Chapter = section.querySelector("h2").firstChild.textContent;
  const name = fold.querySelector("summary > b").textContent;
  return {
    fold,
    section,
    name: words(name),
    text: words(`${fold.textContent} ${Chapter}`),
    Verdict: [...fold.querySelectorAll("[data-verdict]")].map((mark) => mark.dataset.verdict),
    Kind: [fold.dataset.kind],
    Chapter: [Chapter],
  };
}

function filterLedger(folds) {
  const items = folds.map(read);
  const sections = [...new Set(items.map((item) => item.section))];
  const menus = ["Verdict", "Kind", "Chapter"];
  const form = document.createElement("form");
  Object.assign(form, { className: "ea-filter", role: "search", ariaLabel: "The ledger's items" });
  form.innerHTML = `
    <label>Name or words <input type="search" name="words" placeholder="Table 7.1"></label>
    ${menus.map((menu) => `<label>${menu} <select name="${menu}"></select></label>`).join("")}
    <p><span role="status"></span> <button type="reset">Show all</button></p>`;
  for (const menu of menus) {
    const values = [...new Set(items.flatMap((item) => item[menu]))];
    form[menu].append(new Option("any", ""), ...values.map((value) => new Option(value)));
  }

  function apply() {
    const wanted = words(form.words.value);
    // "Table 7.1" asks for that item, and not for all those that mention it.
    const named = /\d/.test(form.words.value) && items.some((item) => has(item.name, wanted));
    const chapter = wanted.length === 2 && /^ch(ap(ter)?)?$/.test(wanted[0]);
    const shown = items.filter(
      (item) =>
        has(chapter ? words(item.Chapter[0]) : named ? item.name : item.text, wanted) &&
        menus.every((menu) => !form[menu].value || item[menu].includes(form[menu].value)),
    );
    for (const item of items) item.fold.hidden = !shown.includes(item);
    for (const section of sections) section.hidden = !shown.some((i) => i.section === section);
    const all = shown.length === items.length;
    form.querySelector("[role=status]").textContent =
      `${all ? "All" : `${shown.length} of`} ${items.length} items.`;
    form.classList.toggle("ea-filtering", !all);
  }
  function clear() {
    for (const field of form.querySelectorAll("input, select")) field.value = "";
    apply();
  }
  form.addEventListener("input", apply);
  form.addEventListener("reset", clear);
  form.addEventListener("submit", (event) => event.preventDefault());

  // A link must lead somewhere, even to what the filter has hidden.
  function follow(hash) {
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!target?.closest("section[hidden], .ea-item[hidden]")) return;
    clear();
    target.scrollIntoView();
  }
  addEventListener("hashchange", () => follow(location.hash));
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) follow(location.hash);
  });

  sections[0].before(form);
  apply();
}

const folds = [...document.querySelectorAll(".ea-item")];
if (folds.length) filterLedger(folds);
