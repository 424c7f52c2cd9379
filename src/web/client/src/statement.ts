// The problem's own panel: statement, examples, hints, Recent Submissions and the editorial.

import { call, problemPath } from "./api";
import { course } from "./course";
import { tell } from "./dialog";
import { button, fill, h, prose, state } from "./dom";
import { Earlier } from "./earlier";
import { field, figure, inputFields } from "./figure";
import { difficulty, labels } from "./list";
import type { EarlierText, HelpView, ProblemView, ProgressView } from "./types";

export interface StatementActions {
  restore(earlier: EarlierText): Promise<void>;
  startClock(): Promise<void>;
}

export class Statement {
  readonly element: HTMLElement;
  private readonly standing = h("span");
  private readonly hints = h("section", { tabindex: -1 });
  private readonly earlier: Earlier;
  private readonly editorial = h("section", { tabindex: -1 });
  /** What each part was last drawn from. Drawing it again for nothing would take the focus from it. */
  private readonly drawn = new Map<string, string>();

  constructor(
    private readonly problem: ProblemView,
    actions: StatementActions,
  ) {
    this.earlier = new Earlier(problem, actions.restore);
    const { card } = problem;
    const examples = problem.examples.map((example, index) => [
      h("h2", {}, `Example ${index + 1}`),
      h(
        "div",
        { class: "card" },
        h(
          "dl",
          { class: "fields" },
          inputFields(example),
          field(
            example.output?.kind === "lines" && example.output.turns ? "Dialogue" : "Output",
            example.output && figure(example.output),
          ),
        ),
        example.explanation && prose(example.explanation),
      ),
    ]);
    const timed =
      course === null &&
      card.minutes !== null &&
      button("Start the clock", () => actions.startClock().catch(tell), { class: "plain" });
    const title = h("h1", { tabindex: -1 }, card.title);
    const tests = problem.open_tests.map(({ name, text }) =>
      h(
        "details",
        { class: "card" },
        h("summary", {}, h("code", {}, name)),
        h("pre", { class: "value exact", tabindex: 0 }, text),
      ),
    );
    const samples = h("section", { tabindex: -1 }, examples, tests.length > 0 && [h("h2", {}, "Open Tests"), tests]);
    const article = h(
      "article",
      { class: "statement", tabindex: 0 },
      title,
      h("p", { class: "quiet" }, card.summary),
      h("div", { class: "facts" }, difficulty(card), h("span", {}, problem.worth), this.standing, timed),
      h("div", { class: "tags" }, labels(card)),
      prose(problem.statement),
      h("h2", {}, "Constraints"),
      h(
        "ul",
        {},
        problem.constraints.map((constraint) =>
          h("li", {}, /[≤<=]/.test(constraint) ? h("code", {}, constraint) : constraint),
        ),
        h("li", {}, problem.limits),
      ),
      samples,
      this.hints,
      this.earlier.element,
      this.editorial,
      problem.credits.map(
        (text, index) => text && h("p", { class: "quiet" }, `${["Source", "Licence"][index]}: ${text}`),
      ),
    );
    const jump = (label: string, target: HTMLElement) =>
      button(label, () => {
        target.focus({ preventScroll: true });
        article.scrollTop = target === title ? 0 : target.offsetTop;
      });
    const { help } = problem.progress;
    const contents = h(
      "nav",
      { class: "contents", "aria-label": "Parts of the problem" },
      jump("Problem", title),
      samples.hasChildNodes() && jump(tests.length > 0 ? "Tests" : "Examples", samples),
      help.hint_count > 0 && jump("Hints", this.hints),
      jump("Submissions", this.earlier.element),
      help.has_editorial && jump("Editorial", this.editorial),
    );
    this.element = h("section", { class: "panel problem", "aria-label": "Problem" }, contents, article);
    this.update(problem.progress);
  }

  private isNew(part: string, data: unknown): boolean {
    const earlier = this.drawn.get(part);
    this.drawn.set(part, JSON.stringify(data));
    return earlier !== this.drawn.get(part);
  }

  update(progress: ProgressView): void {
    fill(this.standing, state(progress.standing));
    this.showHints(progress.help);
    this.showEditorial(progress.help);
    if (this.isNew("attempts", [progress.recent, progress.warning])) this.earlier.showAttempts(progress).catch(tell);
    if (this.isNew("set aside", progress.set_aside)) this.earlier.showShelved(progress.set_aside);
  }

  private showHints(help: HelpView): void {
    if (!this.isNew("hints", help.hints)) return;
    const number = help.hints.length + 1;
    const reveal = async () => {
      this.showHints(await call("POST", problemPath(this.problem.card.slug, "/hint", { number: String(number) })));
      [...this.hints.querySelectorAll<HTMLElement>(".hint")].pop()?.focus();
    };
    const hints = help.hints.map((hint, index) =>
      h("div", { class: "card hint", tabindex: -1 }, h("h3", {}, `Hint ${index + 1}`), prose(hint)),
    );
    const next = h("button", { type: "button" }, `Reveal hint ${number} of ${help.hint_count}`);
    // The second click of a double one may land on the next hint's button.
    next.addEventListener("click", ({ detail }) => detail < 2 && reveal().catch(tell));
    fill(this.hints, help.hint_count > 0 && [h("h2", {}, "Hints"), hints, number <= help.hint_count && next]);
  }

  private showEditorial({ editorial, has_editorial }: HelpView): void {
    if (!this.isNew("editorial", editorial)) return;
    const open = async () => {
      this.showEditorial(await call("POST", problemPath(this.problem.card.slug, "/editorial")));
      this.editorial.focus();
    };
    const closed = [
      h("p", { class: "quiet" }, "It opens once you solve the problem, and gives the solution away."),
      button("Open it now", () => open().catch(tell)),
    ];
    fill(this.editorial, has_editorial && [h("h2", {}, "Editorial"), editorial ? prose(editorial) : closed]);
  }
}
