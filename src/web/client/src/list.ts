// The list of problems.

import { startClock } from "./clock";
import { ask, button, type Child, fill, h, notice, state, tell } from "./dom";
import type { Card, Listing } from "./types";

/** Kept while the student visits a problem and comes back. */
const filters = { search: "", tag: "", difficulty: "", state: "" };

export function labels(card: Card): Child {
  return card.tags.map((tag) => h("span", { class: "tag" }, tag));
}

export function difficulty(card: Card): Child {
  return card.difficulty && h("span", { class: `difficulty ${card.difficulty}` }, card.difficulty);
}

function matches({ card, standing }: Listing["problems"][number]): boolean {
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

function row({ card, standing }: Listing["problems"][number]): HTMLElement {
  const points = standing.best_score === null ? String(card.points) : `${standing.best_score} / ${card.points}`;
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("a", { href: `#/${encodeURIComponent(card.slug)}` }, card.title),
      h("div", { class: "quiet" }, card.summary),
    ),
    h("td", { class: "optional" }, h("div", { class: "tags" }, labels(card))),
    h("td", {}, difficulty(card)),
    h("td", { class: "number" }, points),
    h("td", {}, state(standing)),
  );
}

async function chooseTimed(listing: Listing): Promise<void> {
  const cards = listing.problems.map(({ card }) => card).filter((card) => card.minutes !== null);
  const boxes = cards.map((card) => h("input", { type: "checkbox", value: card.slug }));
  const choices = cards.map((card, index) =>
    h("label", { class: "choice" }, boxes[index], card.title, h("span", { class: "quiet" }, `${card.minutes} min`)),
  );
  const choice = await ask(
    "Timed practice test",
    [h("p", {}, "The clock runs for as long as the chosen problems should take together."), choices],
    ["Start the clock", "Cancel"],
  );
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  if (choice !== 0) return;
  await startClock(chosen);
  if (chosen[0]) location.hash = `#/${encodeURIComponent(chosen[0])}`;
}

export function listPage(listing: Listing): HTMLElement {
  const body = h("tbody");
  const show = () => {
    const rows = listing.problems.filter(matches).map(row);
    fill(body, rows.length > 0 ? rows : h("tr", {}, h("td", { colspan: 5, class: "empty" }, "No problem matches.")));
  };
  const bind = <T extends HTMLInputElement | HTMLSelectElement>(name: keyof typeof filters, control: T): T => {
    control.value = filters[name];
    control.addEventListener("input", () => {
      filters[name] = control.value;
      show();
    });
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
  const solved = listing.problems.filter(({ standing }) => standing.state === "solved").length;
  const possible = listing.problems.reduce((sum, { card }) => sum + card.points, 0);
  show();
  return h(
    "main",
    { class: "list" },
    h(
      "header",
      {},
      h(
        "div",
        {},
        h("h1", { tabindex: -1 }, "Problems"),
        h(
          "p",
          { class: "quiet" },
          `${listing.author} · ${solved} of ${listing.problems.length} solved · ${listing.score} / ${possible} points`,
        ),
      ),
      button("Timed practice test…", () => chooseTimed(listing).catch(tell)),
    ),
    notice(listing.warning, "warning"),
    listing.broken.map(({ error }) => notice(error)),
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
            h("th", {}, "Difficulty"),
            h("th", { class: "number" }, "Points"),
            h("th", {}, "State"),
          ),
        ),
        body,
      ),
    ),
  );
}
