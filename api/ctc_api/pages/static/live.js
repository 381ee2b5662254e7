// Keeps a page up to date while it shows a job (`data-job`) or asks for that (`data-live`, in seconds).
// It fetches the page again: an event stream for each would use up the six connections that a browser gives a server.
import { merge } from "./merge.js";

const PATIENCE = 60_000;
const edition = (page) => page.querySelector("[data-edition]")?.dataset.edition;
const pause = () => (document.querySelector("[data-job]") ? 1 : Number(document.querySelector("[data-live]")?.dataset.live));
const minute = () => `${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC`;

const warning = Object.assign(document.createElement("p"), { id: "lost", role: "alert" });
let shown = edition(document), changes = 0, heard = minute(), wake = () => {};

// A browser fetches an address once for a page, so a figure that may have changed needs a new one.
function renewFigures(fresh) {
  if (edition(fresh) !== shown) [shown, changes] = [edition(fresh), changes + 1];
  for (const name of changes ? ["src", "srcset"] : []) {
    for (const figure of fresh.querySelectorAll(`main [${name}*="/v1/"]`)) {
      const [address, ...density] = figure.getAttribute(name).split(" ");
      figure.setAttribute(name, [`${address}${address.includes("?") ? "&" : "?"}edition=${changes}`, ...density].join(" "));
    }
  }
}

async function refresh() {
  // Not `location.href`, which may hold a key that `fetch` refuses.
  const address = location.origin + location.pathname + location.search;
  const answer = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
  // What has been deleted says so. Any other refusal may pass, and leaves the page as it is.
  const text = answer.ok || answer.status === 404 ? await answer.text() : "";
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (!fresh.querySelector("main#main")) throw new Error(answer.statusText);
  renewFigures(fresh);
  merge(document.querySelector("main"), fresh.querySelector("main"));
  document.title = fresh.title;
  heard = minute();
  warning.remove();
}

function warn() {
  if (warning.isConnected) return;
  warning.textContent = `This page has lost the server, and may be out of date. It was last updated ${heard}, and keeps trying.`;
  document.body.append(warning);
}

document.addEventListener("visibilitychange", () => wake());
addEventListener("online", () => wake());
while (pause()) {
  await new Promise((resume) => setTimeout((wake = resume), 1000 * pause()));
  if (!document.hidden) await refresh().catch(warn);
}
