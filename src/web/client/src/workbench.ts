// The problem page: the statement beside the editor, and the runs under it.

import { call, problemPath, run } from "./api";
import { FROM_THE_STARTER } from "./assessment";
import { beginCountedRun, startClock, unscoredNote } from "./clock";
import { course, TermsLine } from "./course";
import { ask, tell } from "./dialog";
import type { Opened } from "./document";
import { button, type Child, describe, fill, h, moveFocus, notice, plural } from "./dom";
import { detail } from "./figure";
import { Files, isProject } from "./files";
import { growthChart } from "./growth";
import { Jumps } from "./jumps";
import { languageChoice } from "./language";
import { OwnInput } from "./own_input";
import { type Actions, buildFailure, examplesName, Results, RUN_KEYS, RUN_LABEL, summary, waiting } from "./results";
import { splitter } from "./splitter";
import { Statement } from "./statement";
import type { Mode, ProblemView, ProgressView, RunEvent, Terms } from "./types";

type Tab = "tests" | "input" | "growth";

export class Workbench {
  readonly element: HTMLElement;
  readonly files: Files;
  private readonly statement: Statement;
  private readonly actions: Actions = {
    tryInput: (own) => this.ownInput.try(own),
    keep: (own) => this.ownInput.keep(own),
  };
  private readonly results: Results;
  private readonly ownInput: OwnInput;
  private readonly outputs: Record<Tab, HTMLElement>;
  private readonly tabs = new Map<Tab, { tab: HTMLElement; panel: HTMLElement }>();
  private readonly stopButton = button("Stop", () => this.stop(), { class: "plain stop", hidden: true });
  private readonly runButton = button([RUN_LABEL, h("kbd", { "aria-hidden": "true" }, RUN_KEYS)], () => this.submit(), {
    class: "primary",
    id: "run-tests",
    "aria-keyshortcuts": "Control+Enter Meta+Enter",
  });
  private readonly termsLine = new TermsLine(() => this.refresh().catch(() => {}));
  private terms: Terms | null = null;
  private readonly jumps = new Map<Tab, Jumps>();
  private running: { abort: AbortController; tab: Tab } | null = null;

  constructor(
    private readonly problem: ProblemView,
    opened: Opened[],
  ) {
    this.results = new Results(this.actions, problem);
    this.outputs = { tests: this.results.element, input: h("div"), growth: h("div") };
    this.files = new Files(problem, opened, () => this.refreshProgress().catch(() => {}));
    const { all, current, label, tabs } = this.files;
    this.statement = new Statement(problem, {
      restore: (earlier) => this.files.restore(earlier),
      startClock: () => this.startClock(),
    });
    this.ownInput = new OwnInput(problem, opened[0]?.reply.home ?? "", current.address("/cases"), () =>
      this.run("input"),
    );
    const toolbar = h(
      "div",
      { class: "toolbar" },
      languageChoice(problem),
      label,
      button("Reset", () => this.reset().catch(tell), { class: "plain" }),
      button(`Run ${examplesName(problem)}`, () => this.run("examples")),
      this.runButton,
    );
    const code = h(
      "section",
      { class: "panel code", "aria-label": "Editor" },
      this.termsLine.element,
      toolbar,
      tabs,
      all.map((file) => file.warning),
      all.map((file) => file.editor.element),
    );
    const work = h("div", { class: "work" }, code);
    work.append(splitter(work, "editor", "horizontal", 50), this.runsPanel());
    const skip = button("Skip to the editor", () => this.files.current.editor.focus(), { class: "skip" });
    this.statement.element.querySelector("h1")?.after(skip);
    this.element = h("main", { class: "workbench" }, this.statement.element);
    this.element.append(splitter(this.element, "statement", "vertical", 40), work);
    this.update(problem.progress);
  }

  async refresh(): Promise<void> {
    if (course !== null) this.files.current.sync();
    await this.refreshProgress();
  }

  private async refreshProgress(): Promise<void> {
    this.update(await call("GET", problemPath(this.problem.card.slug, "/progress")));
  }

  private update(progress: ProgressView): void {
    this.statement.update(progress);
    this.terms = progress.terms;
    this.termsLine.show(this.terms);
    this.runButton.disabled = this.terms?.is_open === false || this.terms?.attempts_left === 0;
  }

  private async submit(): Promise<void> {
    if (this.runButton.disabled) return;
    const left = this.terms?.attempts_left ?? null;
    const body = h(
      "p",
      {},
      `You have ${plural(left ?? 0, "attempt")} left. Run ${examplesName(this.problem)} and a compile error take none.`,
    );
    if (left === null || (await ask("Submit this text?", body, ["Not yet", "Submit"])) === 1) await this.run("tests");
  }

  private async startClock(): Promise<void> {
    const { card, language } = this.problem;
    const notes = [
      !this.files.areUntouched && h("p", {}, FROM_THE_STARTER),
      unscoredNote(card.scoring === "none" ? [card.slug] : []),
    ];
    if (notes.some(Boolean) && (await ask("Timed practice test", notes, ["Begin", "Cancel"])) !== 0) return;
    await this.files.handOver(() => startClock([card.slug], language));
  }

  private runsPanel(): HTMLElement {
    const add = (name: Tab, title: string, ...content: HTMLElement[]) => {
      const tab = button(title, () => this.select(name), {
        role: "tab",
        id: `tab-${name}`,
        "aria-controls": `panel-${name}`,
      });
      this.tabs.set(name, {
        tab,
        panel: h("div", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": tab.id, tabindex: 0 }, content),
      });
    };
    add("tests", "Test Results", this.outputs.tests);
    if (!isProject(this.problem))
      add("input", "Your Input", this.ownInput.form, this.outputs.input, this.ownInput.list);
    if (this.problem.can_measure_growth && course === null)
      add(
        "growth",
        "Growth",
        h(
          "div",
          { class: "actions" },
          button("Measure Growth", () => this.run("growth")),
          h("span", { class: "quiet" }, "Runs your solution, and the reference if there is one, on growing inputs."),
        ),
        this.outputs.growth,
      );
    this.select("tests");
    const parts = [...this.tabs.values()];
    return h(
      "section",
      { class: "panel runs", "aria-label": "Runs" },
      h(
        "header",
        {},
        h(
          "div",
          { role: "tablist", onkeydown: moveFocus },
          parts.map(({ tab }) => tab),
        ),
        this.stopButton,
      ),
      parts.map(({ panel }) => panel),
    );
  }

  private select(chosen: Tab): void {
    if (chosen === "input") this.ownInput.refresh();
    for (const [name, { tab, panel }] of this.tabs) {
      tab.setAttribute("aria-selected", String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
      panel.hidden = name !== chosen;
    }
  }

  private async reset(): Promise<void> {
    const file = this.files.current;
    const body = h(
      "p",
      {},
      `The starter replaces ${file.name ?? "your text"}. Your text is kept under Set Aside, below Recent Submissions.`,
    );
    if ((await ask("Start again?", body, ["Keep my text", "Reset"])) === 1) await file.replace(file.starter, "reset");
  }

  onKey(event: KeyboardEvent): void {
    const isKeepKey = event.altKey && !event.ctrlKey && event.code === "KeyK";
    if (isKeepKey && !document.querySelector("dialog") && this.results.keepFailing()) event.preventDefault();
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["enter", "s"].includes(key)) return;
    event.preventDefault();
    if (event.repeat || document.querySelector("dialog")) return;
    if (key === "s") this.files.current.save().catch(tell);
    else if (this.ownInput.form.contains(event.target as Node)) this.run("input");
    else this.submit();
  }

  private stop(): void {
    if (!this.running) return;
    this.running.abort.abort();
    const isJudgedAnyway = this.running.tab === "tests" && this.results.isReceived;
    this.interrupt(
      this.running.tab,
      h("p", { class: "quiet" }, isJudgedAnyway ? "It is still judged, and counts." : "Stopped."),
    );
    this.end(this.running.tab);
  }

  private interrupt(tab: Tab, reason: Child): void {
    if (tab === "tests") this.results.interrupt(reason);
    else fill(this.outputs[tab], reason);
  }

  private end(tab: Tab): void {
    if (document.activeElement === this.stopButton) this.tabs.get(tab)?.tab.focus();
    this.running = null;
    this.stopButton.hidden = true;
    this.outputs[tab].removeAttribute("aria-busy");
  }

  /** A new run cancels the one before it. */
  private async run(mode: Mode): Promise<void> {
    this.stop();
    const [tab, abort] = [mode === "examples" ? "tests" : mode, new AbortController()] as const;
    const [output, { signal }] = [this.outputs[tab], abort];
    this.running = { abort, tab };
    this.stopButton.hidden = false;
    this.select(tab);
    if (tab === "tests") this.results.start();
    else fill(output, waiting(mode === "growth" ? "Measuring…" : "Running…"));
    output.setAttribute("aria-busy", "true");
    output.scrollIntoView({ block: "nearest" });
    const endCountedRun = tab === "tests" ? beginCountedRun() : () => {};
    let events: AsyncGenerator<RunEvent> | undefined;
    try {
      // The save is not cancelled with the run: the editor must learn the version that it made.
      const detached = new AbortController();
      const file = this.files.current;
      const isSaved =
        (await this.files.saveAllBut(file)) &&
        (await file.save(async (edit) => {
          if (signal.aborted) return file.put(edit);
          this.jumps.get(tab)?.close();
          this.jumps.set(tab, new Jumps(this.files));
          events = run(file.address("/run"), { ...edit, mode, ...this.ownInput.case }, detached.signal);
          return (await events.next()).value.version;
        }));
      signal.addEventListener("abort", () => detached.abort());
      if (signal.aborted) return detached.abort();
      if (!isSaved) throw new Error("Nothing was run, because the file was also changed elsewhere.");
      for await (const event of events ?? []) {
        if (!signal.aborted) this.show(event, tab);
        if (event.event === "progress") endCountedRun();
      }
    } catch (error) {
      if (!signal.aborted) this.interrupt(tab, notice(describe(error)));
    } finally {
      endCountedRun();
      if (!signal.aborted) this.end(tab);
    }
  }

  private show(event: RunEvent, tab: Tab): void {
    const output = this.outputs[tab];
    const jumps = this.jumps.get(tab);
    if (!jumps) return;
    switch (event.event) {
      case "received":
        this.results.acknowledge(event.id, event.at);
        break;
      case "building":
        this.results.say("Building…");
        break;
      case "running":
        this.results.say(event.total === 1 ? "Running 1 test…" : `Running ${event.total} tests…`);
        break;
      case "tested":
        this.results.add(event.test);
        break;
      case "result": {
        const { result } = event;
        const shown = result.tests[0]?.detail;
        const isUnchecked = result.verdict === "accepted" && !shown?.expected;
        const head = isUnchecked
          ? notice(
              course === null
                ? "Not checked: there is no reference here to compare with."
                : "It ran. Its answer is not checked.",
              "warning",
            )
          : summary(result, false);
        jumps.underline(result.marks);
        if (tab === "tests") this.results.finish(result, jumps);
        else fill(output, head, shown ? detail(shown) : buildFailure(result, jumps));
        break;
      }
      case "progress":
        this.update(event.progress);
        break;
      case "advice":
        this.results.advise(event);
        break;
      case "own_work":
        this.results.showOwnWork(event, jumps);
        break;
      case "growth":
        jumps.underline(event.growth.failure?.marks ?? []);
        fill(output, growthChart(event.label, event.growth, jumps));
        break;
      case "error":
        throw new Error(event.error);
    }
  }

  close(): void {
    this.running?.abort.abort();
    this.termsLine.close();
    for (const file of this.files.all) file.close();
  }
}
