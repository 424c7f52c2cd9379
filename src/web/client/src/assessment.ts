// The dialogs that begin a timed practice test: of problems that are drawn, or that the student chooses.

import { drawTest, startClock, unscoredNote } from "./clock";
import { ask } from "./dialog";
import { h, problemAddress } from "./dom";
import type { Card, Topic } from "./types";

export const FROM_THE_STARTER = "You begin from the starter, and your earlier solution is kept under Set Aside.";
const TITLE = "Timed practice test";

function select(any: string, options: string[]): HTMLSelectElement {
  return h(
    "select",
    {},
    h("option", { value: "" }, any),
    options.map((option) => h("option", {}, option)),
  );
}

async function choose(cards: Card[]): Promise<string | undefined> {
  const boxes = cards.map((card) => h("input", { type: "checkbox", value: card.slug }));
  const choices = cards.map((card, index) =>
    h("label", { class: "choice" }, boxes[index], card.title, h("span", { class: "quiet" }, `${card.minutes} min`)),
  );
  const body = [
    h("p", {}, "The clock runs for as long as the chosen problems should take together. ", FROM_THE_STARTER),
    h("div", { class: "choices" }, choices),
  ];
  if ((await ask(TITLE, body, ["Start the clock", "Cancel"])) !== 0) return undefined;
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  await startClock(chosen);
  return chosen[0];
}

export async function beginTest(all: Card[], topics: Topic[]): Promise<void> {
  const cards = all.filter((card) => card.minutes !== null);
  const titles = topics.flatMap((topic) => topic.title ?? []);
  const count = h("input", { type: "number", min: 1, max: cards.length, value: Math.min(3, cards.length) });
  const difficulty = select("A mix", ["easy", "medium", "hard"]);
  const topic = select("Any", titles.length > 0 ? titles : [...new Set(cards.flatMap((card) => card.tags))].sort());
  const body = [
    h("p", {}, "Problems that you have not seen are drawn at random. The score sheet says what to practise."),
    h(
      "div",
      { class: "draw" },
      h("label", {}, "Problems", count),
      h("label", {}, "Difficulty", difficulty),
      h("label", {}, "Topic", topic),
    ),
    unscoredNote(cards.filter((card) => card.scoring === "none").map((card) => card.slug)),
  ];
  const choice = await ask(TITLE, body, ["Draw and start", "Choose them myself", "Cancel"]);
  const draw = {
    count: Math.max(1, Math.trunc(count.valueAsNumber) || 1),
    difficulties: difficulty.value ? [difficulty.value] : [],
    topics: topic.value ? [topic.value] : [],
  };
  const first = choice === 0 ? await drawTest(draw) : choice === 1 ? await choose(cards) : undefined;
  if (first) location.hash = problemAddress(first);
}
