// This stands in each page itself, since any other script or style may never arrive. If one fails or
// stalls, it says so, and reloads the page when the host answers. That also brings a new edition.
{
  const SILENCE = 20_000; // Milliseconds in which nothing arrives.
  const PAUSE = 2000; // Milliseconds between attempts.
  const note = document.createElement("div");
  note.id = "ea-recover";
  note.role = "alert";
  note.style = `position: fixed; inset: auto 0 0; z-index: 2000; padding: 0.8em;
    background: #ffe9a8; color: #000; font: 1rem sans-serif; text-align: center`;
  note.innerHTML = "<span></span> <button>Reload</button> <button>Close</button>";
  const [words, reload, close] = note.children;
  reload.onclick = () => location.reload();
  close.onclick = () => note.remove();

  // A reload must not lose what the reader has begun, nor go round in a circle.
  let leaveToReader = performance.getEntriesByType("navigation")[0]?.type === "reload";
  for (const kind of ["click", "input"])
    addEventListener(kind, () => {
      leaveToReader = true;
    });

  async function recover(address) {
    if (note.isConnected) return;
    words.textContent = "Part of this page has not arrived. Check your connection.";
    document.documentElement.append(note);
    if (location.protocol === "file:") {
      words.textContent = "This page's scripts cannot run from a file. Run: make serve";
      return;
    }
    while (note.isConnected) {
      const options = { cache: "reload", signal: AbortSignal.timeout(SILENCE) };
      const reply = await fetch(address, options).catch(() => null);
      const gone = reply?.status === 404;
      if (gone) words.textContent = "The book has changed since this page was fetched.";
      if (gone || reply?.ok) {
        if (note.isConnected && !leaveToReader) location.reload();
        return;
      }
      await new Promise((resume) => setTimeout(resume, PAUSE));
    }
  }

  let broken = false;
  function failed(address) {
    broken = true;
    recover(address);
  }
  addEventListener("ea-gone", ({ detail }) => failed(detail));
  addEventListener(
    "error",
    ({ target }) =>
      target.matches?.("script, [rel=stylesheet]") && failed(target.src ?? target.href),
    { capture: true },
  );

  let timer;
  function wait() {
    clearTimeout(timer);
    timer = setTimeout(recover, SILENCE, location.href);
  }
  wait();
  const arrivals = new PerformanceObserver(wait);
  arrivals.observe({ type: "resource" });
  addEventListener("load", () => {
    arrivals.disconnect();
    clearTimeout(timer);
    if (!broken) note.remove(); // The connection was only slow.
  });
}
