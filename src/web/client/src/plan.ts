// Above the list: what to do next, the commonest mistakes, and the progress in each track.

import { button, type Child, h, plural, problemLink, prose } from "./dom";
import type { Habit, Plan, Suggestion, Topic } from "./types";

const MISTAKES_SHOWN = 3;

export function topicTitle(topic: Topic): string {
  return topic.title ?? "Other problems";
}

export function hasTracks(plan: Plan): boolean {
  return plan.topics.some((topic) => topic.title !== null);
}

function next([best, ...others]: Suggestion[]): Child {
  const other = ({ problem, title, reason }: Suggestion) =>
    h("p", { class: "quiet" }, "Or ", problemLink(problem, title), `. ${reason}`);
  return h(
    "section",
    { class: "panel next" },
    h("h2", {}, "Next"),
    best
      ? [h("h3", {}, problemLink(best.problem, best.title)), h("p", {}, best.reason), others.map(other)]
      : h("p", {}, "You have solved them all, and none is due again."),
  );
}

function habit({ name, remedy, attempts, problems, latest_diagnosis }: Habit): Child {
  const count = h(
    "span",
    { class: "quiet" },
    ` · ${plural(attempts, "attempt")} at ${plural(problems.length, "problem")}`,
  );
  return h(
    "details",
    {},
    h("summary", {}, h("b", {}, name), count),
    h("p", {}, remedy),
    latest_diagnosis && [
      h("p", { class: "quiet" }, `In ${latest_diagnosis.problem}:`),
      prose(latest_diagnosis.message),
    ],
    h(
      "p",
      { class: "links" },
      problems.map((slug) => problemLink(slug)),
    ),
  );
}

export function advice({ topics, suggestions, mistakes }: Plan): Child {
  const title = h("h2", {}, "Your commonest mistakes");
  return [
    topics.length > 0 && next(suggestions),
    mistakes.length > 0 &&
      h("section", { class: "panel mistakes" }, title, mistakes.slice(0, MISTAKES_SHOWN).map(habit)),
  ];
}

/** A button for each track, which shows only its problems until it is pressed again. */
export function tracks(plan: Plan, chosen: string, choose: (title: string) => void): Child {
  const track = (topic: Topic) => {
    const [title, all] = [topicTitle(topic), topic.problems.length];
    const face = [
      h("span", {}, title),
      h("span", { class: topic.done === all ? "good" : "quiet" }, `${topic.done} / ${all}`),
      h("progress", { value: topic.done, max: all, "aria-hidden": "true" }),
    ];
    return button(face, () => choose(title === chosen ? "" : title), { "aria-pressed": String(title === chosen) });
  };
  return hasTracks(plan) && plan.topics.map(track);
}
