// The page's frame: the header, the theme, and which view the address asks for.

import { call, problemPath } from "./api";
import { saveLeftovers } from "./backup";
import { clockElement, followHistory, lookAtHistory } from "./clock";
import { course } from "./course";
import { tell, withdrawAll } from "./dialog";
import { button, describe, fill, h, notice } from "./dom";
import { openFiles } from "./files";
import { listPage, loadList } from "./list";
import { recall, store } from "./storage";
import type { ProblemView } from "./types";
import { Workbench } from "./workbench";

interface View {
  element: HTMLElement;
  /** The history has changed. */
  refresh?(): Promise<void>;
}

const frame = h("div", { class: "view" });
const author = h("span", { class: "quiet author", title: "Whose files and history this page shows" });
let shownAddress = "";
let view: View | null = null;

function workbench(): Workbench | null {
  return view instanceof Workbench ? view : null;
}

function themeButton(): HTMLElement {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  let theme = recall<string>("theme") ?? (systemIsDark ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.theme = theme;
    fill(toggle, theme === "dark" ? "Light" : "Dark", h("span", { class: "minor" }, " theme"));
  };
  const flip = () => {
    theme = theme === "dark" ? "light" : "dark";
    store("theme", theme);
    apply();
  };
  const toggle = button("", flip, { class: "plain" });
  apply();
  return toggle;
}

/** Fetches what a view needs, and gives the function that builds it. */
async function load(address: string): Promise<() => View> {
  const [slug, language] = address.slice("#/".length).split("/").map(decodeURIComponent);
  await lookAtHistory();
  if (!slug) {
    const [listing, plan] = await loadList();
    author.textContent = listing.author;
    return () => listPage([listing, plan]);
  }
  const problem = await call<ProblemView>("GET", problemPath(slug, "", language ? { language } : undefined));
  const files = await openFiles(problem);
  author.textContent = problem.author;
  return () => new Workbench(problem, files);
}

async function route(): Promise<void> {
  const address = location.hash;
  if (course !== null && address.length <= "#/".length) return location.replace("/");
  const failed = (error: unknown) => (): View => ({
    element: h(
      "main",
      { class: "list" },
      h("h1", { tabindex: -1 }, "This cannot be shown"),
      notice(describe(error)),
      h("p", {}, "Reload the page once that is mended."),
    ),
  });
  withdrawAll();
  const build = await load(address).catch((error) => {
    if (!workbench()?.files.isAtRisk) return failed(error);
    // The editor stays, with the text that could not be saved.
    history.replaceState(null, "", shownAddress);
    tell(error);
  });
  if (!build || address !== location.hash) return;
  shownAddress = address;
  const focused = document.activeElement?.id;
  workbench()?.close();
  view = build();
  fill(frame, view.element);
  const heading = frame.querySelector("h1");
  document.title = `${heading?.textContent} · ${course ?? "Gauntlet"}`;
  ((focused === "language" && document.getElementById(focused)) || heading)?.focus();
}

const href = course === null ? "#/" : "/";
const brand = h("a", { class: "brand", href }, course ?? "Gauntlet");
const links = h("nav", {}, brand, h("a", { class: "minor", href }, "Problems"));
document.body.append(h("header", { class: "top" }, links, author, clockElement, themeButton()), frame);
addEventListener("keydown", (event) => workbench()?.onKey(event), { capture: true });
addEventListener("beforeunload", (event) => workbench()?.files.isAtRisk && event.preventDefault());
addEventListener("pagehide", () => {
  for (const file of workbench()?.files.all ?? []) file.saveLast();
});
await saveLeftovers();
addEventListener("hashchange", route);
// A view that cannot be refreshed now is refreshed at the next change.
followHistory(() => view?.refresh?.().catch(() => {}));
await route();
