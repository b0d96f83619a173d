// A widget on the site. It is there as soon as the page is, at its starting setting.
// A setting is answered from those that the build stored if it can be, and otherwise by Python.

import { view } from "../../eatheory/book/static/view.js";
import { ROWS } from "./controls.js";
import { downloadJson, persist } from "./network.js";
import { python } from "./python.js";
import { SITE } from "./tools.js";

const PARTS = `<div class="ea-controls"></div><div></div>
  <div class="ea-footer"><button type="button">Reset</button>
    <progress hidden aria-label="Python's progress"></progress><span role="status"></span></div>`;
const STALE = '<p class="ea-veil ea-stale">Waiting for the picture of these settings…</p>';
const HEAD_START = 2000; // Milliseconds for which the stored answers have the connection alone.

// Fill the element with a widget. `controls` and `still` are from `Controlled.to_dict()`. It needs
// `stored`, the address of its stored answers, or `program`, from `portable.pack`, or both.
// `run` asks Python for the program's answer to one setting.
// Returns `set`, which puts it at a setting and holds it there, and `load`.
export function explore(element, description, run = (...job) => python.run(...job)) {
  const { controls, still, stored, program } = description;
  element.classList.add("ea-explorer");
  element.innerHTML = PARTS;
  const part = (selector) => element.querySelector(selector);
  const picture = part(".ea-controls + div");
  const show = view(picture);
  picture.insertAdjacentHTML("beforeend", STALE);

  const start = Object.fromEntries(controls.map(({ name, start }) => [name, start]));
  const setting = { ...start };
  const known = new Map([[JSON.stringify(start), still]]);
  let runtime = { state: "idle", text: "" };
  let asking = false;
  let lost = false;
  let loading;
  let refused; // It stands until the next move, in case it was Python that failed.

  const rows = controls.map((control) =>
    ROWS[control.kind](control, (value) => move({ [control.name]: value }), Boolean(program)),
  );
  part(".ea-controls").append(...rows.map(({ row }) => row));
  part(".ea-footer button").addEventListener("click", () => move(start));

  function move(wanted) {
    Object.assign(setting, wanted);
    known.delete(refused);
    for (const [i, { name, atMost }] of controls.entries()) {
      if (atMost) setting[name] = Math.min(setting[name], setting[atMost]);
      rows[i].put(setting[name]);
    }
    update();
    element.dispatchEvent(new Event("ea-moved"));
  }

  function set(wanted) {
    for (const { pause } of rows) pause?.();
    move(wanted);
  }

  function update() {
    const key = JSON.stringify(setting);
    element.dataset.setting = key;
    element.dataset.printed = controls.every(({ name, printed }) => setting[name] === printed);
    if (known.has(key) && known.get(key) !== picture.dataset.answer) show(known.get(key));
    picture.ariaBusy = !known.has(key);
    // Python gets one question at a time, and only the newest, so a drag leaves it no backlog.
    if (!known.has(key) && runtime.state === "ready" && !asking) ask(key);
    report();
  }

  function report() {
    const trouble = lost ? "The pictures could not be loaded. Trying again…" : "";
    const news = { idle: trouble, loading: `${runtime.text} You can move the sliders already.` };
    const status = news[runtime.state] ?? runtime.text;
    if (part("[role=status]").textContent !== status) part("[role=status]").textContent = status;
    part("progress").hidden = runtime.state !== "loading";
    part("progress").value = runtime.fraction ?? 0;
  }

  async function ask(key) {
    asking = true;
    const answer = await run(program, key);
    asking = false;
    const now = JSON.stringify(setting);
    const failed = "refused" in JSON.parse(answer);
    if (failed && key === now) refused = key;
    if (!failed || key === now) known.set(key, answer);
    // A drag shows each answer on its way, and is not dimmed while Python keeps up.
    if (!failed && !known.has(now)) {
      picture.ariaBusy = false;
      show(answer);
    }
    update();
  }

  async function fetchStored() {
    for (const [values, answer] of await downloadJson(`${SITE}_static/${stored}`))
      known.set(JSON.stringify(values), answer);
    lost = false;
    update();
  }

  async function fetchAll() {
    const failed = () => {
      lost = true;
      report();
    };
    const arrived = stored && persist(fetchStored, failed);
    await Promise.race([arrived, new Promise((done) => setTimeout(done, HEAD_START))]);
    if (program) {
      // Its first answer is slow, so spend that now.
      const started = stored && run(program, JSON.stringify(start));
      python.watch((status) => {
        runtime = status;
        update();
      });
      await started;
    }
    await arrived;
  }

  // Resolves when every setting can be answered without the network.
  function load() {
    loading ??= fetchAll();
    return loading;
  }

  move(start);
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      load();
    },
    { rootMargin: "100% 0px" },
  );
  observer.observe(element);
  return { set, load };
}
