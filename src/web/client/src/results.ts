// The Test Results panel.

import { course, receipt } from "./course";
import { tell } from "./dialog";
import { button, type Child, fill, h, look, moveFocus, prose, sentence, verdict } from "./dom";
import { detail, field } from "./figure";
import { isProject } from "./files";
import type { Jumps } from "./jumps";
import { runsCard, tally } from "./own_work";
import type { OwnCase, ProblemView, ResultView, RunEvent, TestView } from "./types";

export interface Actions {
  tryInput(own: OwnCase): void;
  keep(own: OwnCase): Promise<void>;
}

export const RUN_KEYS = /Mac|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl+Enter";

export const RUN_LABEL = course === null ? "Run Tests" : "Submit";

export function examplesName(problem: ProblemView): string {
  return isProject(problem) ? "Open Tests" : "Examples";
}

export function waiting(message: string): HTMLElement {
  return h("p", { class: "waiting", role: "status" }, message);
}

export function summary(result: ResultView, isScored: boolean): HTMLElement {
  const figure = (name: string, index: 0 | 1) =>
    result.usage &&
    h(
      "span",
      {},
      `${name} `,
      h("b", {}, result.usage[index]),
      result.reference && ` (reference ${result.reference[index]})`,
    );
  const score = result.score
    ? result.practice
      ? `Practice score ${result.score}`
      : `${result.score} points`
    : result.examples_only
      ? "Examples only, so no score"
      : "No score";
  const passed = result.tests.length > 0 && h("span", {}, h("b", {}, `${result.passed} / ${result.total}`), " passed");
  return h(
    "div",
    { class: "summary", role: "status" },
    h("div", { class: "headline" }, verdict(result), isScored && h("span", { class: "score" }, score)),
    h("div", { class: "figures" }, isScored && passed, figure("Time", 0), figure("Memory", 1)),
    isScored &&
      result.practice &&
      h("div", { class: "figures" }, "The real grade comes from other tests, which are hidden."),
    result.notes.map((note) => h("p", { class: "quiet" }, sentence(note))),
  );
}

/** What the compiler or the grader had to say, with a way to each line that it names. */
export function buildFailure(result: Pick<ResultView, "marks" | "message" | "verdict">, jumps: Jumps): Child {
  const lines = [...new Map(jumps.own(result.marks).map((mark) => [`${mark.path}:${mark.line}`, mark])).values()].slice(
    0,
    8,
  );
  return [
    lines.length > 0 &&
      h(
        "div",
        { class: "actions" },
        lines.map((mark) => jumps.to(mark)),
      ),
    h("pre", { class: result.verdict === "compile_error" ? "value exact" : "value", tabindex: 0 }, result.message),
  ];
}

export class Results {
  readonly element = h("div");
  private readonly head = h("div");
  private readonly receipt = h("div");
  private readonly failure = h("div");
  private readonly advice = h("div", { class: "advice" });
  private readonly own = h("div");
  private readonly chips = h("div", { class: "tests" });
  private readonly chosen = h("div");
  private groups = new Map<string, { tally: HTMLElement; row: HTMLElement; tests: TestView[] }>();
  private buttons = new Map<TestView, HTMLElement>();
  private outcome: { result: ResultView; jumps: Jumps } | null = null;

  constructor(
    private readonly actions: Actions,
    private readonly problem: ProblemView,
  ) {
    const keys = h("kbd", {}, RUN_KEYS);
    fill(
      this.element,
      h(
        "div",
        { class: "empty" },
        h("p", {}, "Write your solution in the editor, then press ", h("b", {}, RUN_LABEL), " or ", keys, "."),
        h("p", {}, "Your verdict, your score and the first failing case will appear here."),
      ),
    );
  }

  private title(group: string): string {
    return `${this.problem.card.scoring === "practice" ? "Practice" : "Hidden"}: ${group}`;
  }

  start(): void {
    [this.groups, this.buttons, this.outcome] = [new Map(), new Map(), null];
    for (const part of [this.receipt, this.failure, this.advice, this.own, this.chips, this.chosen]) fill(part);
    fill(this.element, this.head, this.receipt, this.failure, this.advice, this.own, this.chips, this.chosen);
    this.say("Waiting…");
  }

  acknowledge(id: number, at: number): void {
    fill(this.receipt, receipt(id, at));
    this.say("Waiting for the judge…");
  }

  /** A course judges what it has received, whether or not the page waits for that. */
  get isReceived(): boolean {
    return this.receipt.hasChildNodes();
  }

  say(message: string): void {
    fill(this.head, waiting(message));
  }

  /** A verdict that has arrived outlives the search that follows it. */
  interrupt(reason: Child): void {
    fill(this.outcome ? this.advice : this.head, reason);
  }

  add(test: TestView): void {
    const title = test.hidden ? this.title(test.group) : examplesName(this.problem);
    let group = this.groups.get(title);
    if (!group) {
      group = {
        tally: h("span", { class: "quiet" }),
        row: h("div", { class: "chips", role: "toolbar", "aria-label": title, onkeydown: moveFocus }),
        tests: [],
      };
      this.groups.set(title, group);
      this.chips.append(h("div", { class: "group" }, h("span", {}, title), group.tally, group.row));
    }
    const { tone, symbol } = look(test.verdict);
    const name = `${test.name}: ${test.label}`;
    // One stop for Tab in each row; the arrow keys move within it.
    const attributes = {
      class: `chip ${tone}`,
      title: name,
      "aria-label": name,
      tabindex: group.tests.length === 0 ? 0 : -1,
    };
    const show = () => {
      this.choose(test);
      this.chosen.scrollIntoView({ block: "nearest" });
    };
    const chip = button(test.hidden ? symbol : `${symbol} ${test.name}`, show, attributes);
    group.tests.push(test);
    group.row.append(chip);
    group.tally.textContent = `${group.tests.filter((one) => one.verdict === "accepted").length} / ${group.tests.length}`;
    this.buttons.set(test, chip);
  }

  finish(result: ResultView, jumps: Jumps): void {
    this.outcome = { result, jumps };
    fill(this.head, summary(result, true), result.tests.length === 0 && buildFailure(result, jumps));
    // A result that was remembered has streamed no tests.
    for (const test of result.tests.slice(this.buttons.size)) this.add(test);
    for (const { name } of result.groups.filter((group) => group.all_or_nothing))
      this.groups.get(this.title(name))?.tally.append(" · all or nothing");
    const tests = [...this.buttons.keys()];
    const shown = this.firstFailure() ?? tests.find((test) => test.detail?.printed);
    if (shown) fill(this.failure, this.card(shown));
    // A failing input comes first: the test's own if it may be shown, and else the one that the search finds.
    if (!shown?.detail) this.advice.after(this.failure);
    if (shown && shown.verdict !== "accepted" && !result.examples_only)
      fill(this.advice, waiting(`Looking for a ${isProject(this.problem) ? "known mistake" : "small failing input"}…`));
  }

  private firstFailure(): TestView | undefined {
    return [...this.buttons.keys()].find((test) => test.verdict !== "accepted" && test.verdict !== "skipped");
  }

  advise({ counterexample, diagnosis, case: own }: Extract<RunEvent, { event: "advice" }>): void {
    const retry = own && button("Try it as your input", () => this.actions.tryInput(own));
    fill(
      this.advice,
      counterexample &&
        h(
          "section",
          { class: "card counterexample" },
          h(
            "header",
            {},
            h("h3", {}, "Smallest failing input found"),
            retry,
            own && course === null && this.keepButton(own),
          ),
          detail(counterexample),
        ),
      diagnosis && h("section", { class: "card diagnosis" }, h("h3", {}, "Diagnosis"), prose(diagnosis)),
    );
  }

  private keepButton(own: OwnCase): HTMLElement {
    const keep = async () => {
      await this.actions.keep(own);
      fill(element, "Kept");
    };
    const label = ["Keep it", h("kbd", { "aria-hidden": "true" }, "Alt+K")];
    const element = button(label, () => keep().catch(tell), { class: "keep", "aria-keyshortcuts": "Alt+K" });
    return element;
  }

  /** Says whether there is a failing input to keep. */
  keepFailing(): boolean {
    const element = this.advice.querySelector<HTMLElement>(".keep");
    element?.click();
    return element !== null;
  }

  showOwnWork({ cases, tests }: Extract<RunEvent, { event: "own_work" }>, jumps: Jumps): void {
    const figures = this.head.querySelector(".figures");
    if (figures) fill(figures, [...figures.childNodes], tally("Your cases", cases), tally("Your tests", tests));
    fill(this.own, runsCard("Your cases", cases, jumps), runsCard("Your tests", tests, jumps));
  }

  private choose(test: TestView): void {
    for (const [other, chip] of this.buttons) chip.setAttribute("aria-pressed", String(other === test));
    fill(this.chosen, this.card(test));
  }

  private card(test: TestView): HTMLElement {
    const { result, jumps } = this.outcome ?? {};
    const isFirst = test === this.firstFailure();
    const mark = isFirst && jumps?.own(result?.marks ?? [])[0];
    const hidden = [
      h(
        "dl",
        { class: "fields" },
        field("Size", isFirst && result?.failed_input_size),
        field("Error", isFirst && result?.message && h("pre", { class: "value bad" }, result.message)),
      ),
      h(
        "p",
        { class: "quiet" },
        `This test is hidden, so its ${isProject(this.problem) ? "code, values" : "input, answers"} and prints are not shown.`,
      ),
    ];
    const usage = test.verdict !== "skipped" && h("span", { class: "quiet" }, test.usage.join(" · "));
    const header = h(
      "header",
      {},
      h("h3", {}, isFirst && "First failure: ", test.name),
      verdict(test),
      usage,
      mark && jumps?.to(mark),
    );
    return h("section", { class: "card" }, header, test.detail ? detail(test.detail) : hidden);
  }
}
