// Earlier texts of a solution: Recent Submissions, and what was set aside. Each can go back into the editor.

import { call, problemPath } from "./api";
import { moment } from "./course";
import { ask, tell } from "./dialog";
import { button, type Child, fill, h, notice, verdict } from "./dom";
import { languageName } from "./language";
import { RUN_KEYS, RUN_LABEL } from "./results";
import type { AttemptView, EarlierText, Occasion, ProblemView, ProgressView, ShelvedView } from "./types";

const OCCASIONS: Record<Occasion, string> = {
  reset: "Before a Reset",
  restore: "Before an earlier text was put back",
  conflict: "In a conflict with the file",
  overwritten: "Before another editor saved",
  timed_test: "Before a timed test",
};
const SHELVED_AT_FIRST = 5;

function row(heading: Child, { at, language }: AttemptView | ShelvedView, score: Child, opener: Child): HTMLElement {
  return h(
    "tr",
    {},
    h("td", {}, heading, h("div", { class: "quiet" }, `${moment(at)} · ${languageName(language)}`)),
    h("td", { class: "number" }, score),
    h("td", { class: "number" }, opener),
  );
}

export class Earlier {
  readonly element = h("section", { tabindex: -1 });
  private readonly attempts = h("div", { class: "attempts", tabindex: -1 });
  private readonly shelved = h("div", { class: "set-aside", tabindex: -1 });
  private showsAllAttempts = false;
  private showsAllShelved = false;

  constructor(
    private readonly problem: ProblemView,
    private readonly restore: (earlier: EarlierText) => Promise<void>,
  ) {
    this.element.append(this.attempts, this.shelved);
  }

  async showAttempts(progress: ProgressView): Promise<void> {
    const { recent, attempt_count: count, warning } = progress;
    const address = problemPath(this.problem.card.slug, "/attempts");
    const attempts = this.showsAllAttempts ? await call<AttemptView[]>("GET", address) : recent;
    const rows = attempts.map((attempt) => {
      const opener = this.opener(`Attempt ${attempt.id}: ${attempt.label}`, `attempts/${attempt.id}`);
      return row(verdict(attempt), attempt, attempt.score, opener);
    });
    const showAll = () => {
      this.showsAllAttempts = true;
      this.attempts.focus({ preventScroll: true });
      this.showAttempts(progress).catch(tell);
    };
    const none = `None yet. Write a solution in the editor and press ${RUN_LABEL} or ${RUN_KEYS}; each run is listed here.`;
    fill(
      this.attempts,
      h("h2", {}, "Recent Submissions"),
      notice(warning, "warning"),
      rows.length > 0 ? h("table", { class: "rows" }, rows) : h("p", { class: "quiet" }, none),
      rows.length < count && button(`Show all ${count} attempts`, showAll, { class: "plain" }),
    );
  }

  showShelved(all: ShelvedView[]): void {
    const rows = all.slice(0, this.showsAllShelved ? all.length : SHELVED_AT_FIRST).map((text) => {
      const address = problemPath(this.problem.card.slug, `/set-aside/${encodeURIComponent(text.name)}`);
      // In a Cargo project, the name begins with that of the file.
      const file = text.name.split("/").slice(0, -1).join("/");
      return row(
        [OCCASIONS[text.occasion], file && `: ${file}`],
        text,
        null,
        this.opener(OCCASIONS[text.occasion], address, text.path),
      );
    });
    const showAll = () => {
      this.showsAllShelved = true;
      this.shelved.focus({ preventScroll: true });
      this.showShelved(all);
    };
    fill(
      this.shelved,
      all.length > 0 && [h("h2", {}, "Set Aside"), h("table", { class: "rows" }, rows)],
      rows.length < all.length && button(`Show all ${all.length} texts`, showAll, { class: "plain" }),
    );
  }

  private opener(title: string, address: string, path?: string): HTMLElement {
    const open = async () => {
      const earlier = await call<EarlierText>("GET", address);
      const { source, language, files } = earlier;
      if (!this.element.isConnected) return;
      const fits = language === this.problem.language;
      const advice = fits
        ? "If you put it in the editor, your present text is kept under Set Aside."
        : `To put it in the editor, choose ${languageName(language)} there first.`;
      const named = files.map(({ name, text }) =>
        h("figure", {}, h("figcaption", {}, name), h("pre", { tabindex: 0 }, text)),
      );
      const body = [
        files.length > 0 ? named : h("pre", { tabindex: 0 }, source),
        h("p", { class: "quiet" }, path && `This is ${path}. `, advice),
      ];
      const choices = fits ? ["Put it in the editor", "Close"] : ["Close"];
      if ((await ask(title, body, choices)) === 0 && fits) await this.restore(earlier);
    };
    return button("Open", () => open().catch(tell), { class: "plain", "aria-label": `Open: ${title}` });
  }
}
