// The list of problems.

import { call } from "./api";
import { beginTest } from "./assessment";
import { tell } from "./dialog";
import { button, type Child, fill, h, notice, problemLink, state } from "./dom";
import { advice, hasTracks, topicTitle, tracks } from "./plan";
import { recall, store } from "./storage";
import type { Card, Listed, Listing, Plan, Topic } from "./types";

const unfiltered = { search: "", track: "", tag: "", difficulty: "", state: "" };
const filters = { ...unfiltered, ...recall<object>("filters", "sessionStorage") };

export function loadList(): Promise<[Listing, Plan]> {
  return Promise.all([call<Listing>("GET", "problems"), call<Plan>("GET", "plan")]);
}

export function labels(card: Card): Child {
  return card.tags.map((tag) => h("span", { class: "tag" }, tag));
}

export function difficulty(card: Card): Child {
  return card.difficulty && h("span", { class: `difficulty ${card.difficulty}` }, card.difficulty);
}

function matches({ card, standing }: Listed): boolean {
  const text = [card.title, card.slug, card.summary, ...card.tags].join(" ").toLowerCase();
  return (
    filters.search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word)) &&
    (!filters.tag || card.tags.includes(filters.tag)) &&
    (!filters.difficulty || card.difficulty === filters.difficulty) &&
    (!filters.state || (standing.state === "solved") === (filters.state === "solved"))
  );
}

function row({ card, standing }: Listed, { clock }: Listing): HTMLElement {
  const isTimed = clock?.running && clock.problems.some(({ problem }) => problem === card.slug);
  const points = standing.best_score === null ? String(card.points) : `${standing.best_score} / ${card.points}`;
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      problemLink(card.slug, card.title),
      isTimed && h("span", { class: "tag timed" }, "In the test"),
      h("div", { class: "quiet" }, card.summary),
    ),
    h("td", { class: "optional" }, h("div", { class: "tags" }, labels(card))),
    h("td", { class: "minor" }, difficulty(card)),
    h("td", { class: "number" }, points),
    h("td", {}, state(standing)),
  );
}

function rows(listing: Listing, plan: Plan): HTMLElement[] {
  const wanted = listing.problems.filter(matches);
  if (!hasTracks(plan)) return wanted.map((listed) => row(listed, listing));
  const section = (topic: Topic) => {
    const own = topic.problems.flatMap((slug) => wanted.filter(({ card }) => card.slug === slug));
    const heading = h("tr", { class: "track" }, h("th", { colspan: 5, scope: "rowgroup" }, topicTitle(topic)));
    return own.length > 0 ? [heading, ...own.map((listed) => row(listed, listing))] : [];
  };
  return plan.topics.filter((topic) => !filters.track || topicTitle(topic) === filters.track).flatMap(section);
}

function totals({ author, problems, score }: Listing): string {
  const count = (wanted: string) => problems.filter(({ standing }) => standing.state === wanted).length;
  const possible = problems.reduce((sum, { card }) => sum + (card.scoring === "none" ? 0 : card.points), 0);
  if (possible === 0 && problems.length > 0)
    return `${author} · the examples pass for ${count("examples_pass")} of ${problems.length} · this workspace cannot score`;
  const isPractice = problems.some(({ card }) => card.scoring === "practice");
  const points = isPractice
    ? `practice score ${score} / ${possible}, which is not a grade`
    : `${score} / ${possible} points`;
  return `${author} · ${count("solved")} of ${problems.length} solved · ${points}`;
}

export function listPage(first: [Listing, Plan]): { element: HTMLElement; refresh(): Promise<void> } {
  let [listing, plan] = first;
  const body = h("tbody");
  const summary = h("p", { class: "quiet" });
  const adviceElement = h("div", { class: "guidance" }, advice(plan));
  const tracksElement = h("div", { class: "tracks", role: "group", "aria-label": "Tracks" });
  // A track that was chosen earlier may be gone.
  if (!plan.topics.some((topic) => topicTitle(topic) === filters.track)) filters.track = "";
  const show = () => {
    const shown = rows(listing, plan);
    const focused = [...tracksElement.children].indexOf(document.activeElement ?? body);
    summary.textContent = totals(listing);
    fill(
      tracksElement,
      tracks(plan, filters.track, (title) => filter("track", title)),
    );
    tracksElement.querySelectorAll("button")[focused]?.focus();
    fill(body, shown.length > 0 ? shown : h("tr", {}, h("td", { colspan: 5, class: "empty" }, "No problem matches.")));
  };
  const filter = (name: keyof typeof filters, value: string) => {
    filters[name] = value;
    store("filters", filters, "sessionStorage");
    show();
  };
  const bind = <T extends HTMLInputElement | HTMLSelectElement>(name: keyof typeof filters, control: T): T => {
    control.value = filters[name];
    // A tag that was chosen earlier may be gone.
    filters[name] = control.value;
    control.addEventListener("input", () => filter(name, control.value));
    return control;
  };
  const select = (name: keyof typeof filters, options: string[]) =>
    bind(
      name,
      h(
        "select",
        { "aria-label": `Filter by ${name}` },
        h("option", { value: "" }, `Any ${name}`),
        options.map((option) => h("option", {}, option)),
      ),
    );
  const tags = [...new Set(listing.problems.flatMap(({ card }) => card.tags))].sort();
  const element = h(
    "main",
    { class: "list" },
    h(
      "header",
      {},
      h("div", {}, h("h1", { tabindex: -1 }, "Problems"), summary),
      button("Timed practice test…", () =>
        beginTest(
          listing.problems.map(({ card }) => card),
          plan.topics,
        ).catch(tell),
      ),
    ),
    notice(listing.warning, "warning"),
    notice(plan.warning, "warning"),
    listing.broken.map(({ error }) => notice(error)),
    adviceElement,
    tracksElement,
    h(
      "search",
      {},
      bind("search", h("input", { type: "search", placeholder: "Search problems", "aria-label": "Search problems" })),
      select("tag", tags),
      select("difficulty", ["easy", "medium", "hard"]),
      select("state", ["solved", "unsolved"]),
    ),
    h(
      "div",
      { class: "panel" },
      h(
        "table",
        { class: "rows" },
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            h("th", {}, "Problem"),
            h("th", { class: "optional" }, "Tags"),
            h("th", { class: "minor" }, "Difficulty"),
            h("th", { class: "number" }, "Points"),
            h("th", {}, "State"),
          ),
        ),
        body,
      ),
    ),
  );
  const refresh = async () => {
    [listing, plan] = await loadList();
    fill(adviceElement, advice(plan));
    show();
  };
  show();
  return { element, refresh };
}
