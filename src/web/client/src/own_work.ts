// How the student's own cases and #[test]s ran.

import { type Child, h, sentence, verdict } from "./dom";
import { detail, field } from "./figure";
import type { Jumps } from "./jumps";
import type { RunsView, RunView } from "./types";

function isWrong({ state }: RunView): boolean {
  return state === "failed" || state === "invalid";
}

/** For the line of figures under the verdict. */
export function tally(title: string, { runs, error }: RunsView): Child {
  const tone = error || runs.some(isWrong) ? "bad" : false;
  const checked = runs.filter(({ state }) => state !== "unchecked" && state !== "skipped");
  const figure = error ? "did not run" : `${checked.filter((run) => !isWrong(run)).length} / ${checked.length}`;
  return (error || checked.length > 0) && h("span", {}, `${title} `, h("b", { class: tone }, figure));
}

export function runsCard(title: string, { runs, error }: RunsView, jumps: Jumps): Child {
  const firstWrong = runs.find(isWrong);
  const entry = (run: RunView) =>
    h(
      "details",
      { open: run === firstWrong },
      h("summary", {}, `${run.name} `, verdict(run)),
      run.detail && detail(run.detail),
      h(
        "dl",
        { class: "fields" },
        field(run.detail ? "Note" : "Error", run.message && h("pre", { class: "value" }, sentence(run.message))),
        field("Printed", run.printed && h("pre", { class: "value printed", tabindex: 0 }, run.printed)),
      ),
      run.line !== null && jumps.to({ line: run.line }),
    );
  return (
    (error || runs.length > 0) &&
    h(
      "section",
      { class: "card own" },
      h("header", {}, h("h3", {}, title), h("span", { class: "quiet" }, "not scored")),
      error && h("pre", { class: "value exact", tabindex: 0 }, error),
      runs.map(entry),
    )
  );
}
