// For what must arrive in the end, over a connection that comes and goes.

export const SILENCE = 20_000; // Milliseconds without a byte, after which a request counts as cut.
const LONGEST_PAUSE = 15_000; // Milliseconds.

// A file of the site, as a Blob. It fails, and never waits for ever. `arrived` gets each piece's size.
export async function download(address, arrived = () => {}, cache = "default") {
  const cut = new AbortController();
  const wait = () => setTimeout(() => cut.abort(), SILENCE);
  let timer = wait();
  const counter = new TransformStream({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = wait();
      arrived(chunk.length);
      stream.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(address, { signal: cut.signal, cache });
    // The host has a newer edition. templates/recover.js tells the reader.
    if (response.status === 404) dispatchEvent(new CustomEvent("ea-gone", { detail: address }));
    if (!response.ok) throw new Error(`${address}: ${response.status}`);
    const { headers } = response;
    return await new Response(response.body.pipeThrough(counter), { headers }).blob();
  } finally {
    clearTimeout(timer);
  }
}

// `cache` is "no-cache" for a list that can change while its address does not.
export const downloadJson = async (address, cache) =>
  JSON.parse(await (await download(address, undefined, cache)).text());

// Repeat an attempt until it succeeds. `failed` is called at each failure.
export async function persist(attempt, failed = () => {}) {
  for (let pause = 1000; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    try {
      return await attempt();
    } catch {
      failed();
      await new Promise((resume) => {
        setTimeout(resume, pause);
        addEventListener("online", resume, { once: true });
      });
    }
  }
}
