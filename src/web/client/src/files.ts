// The files that are being edited: one, or a tab for each editable file of a Cargo project.

import { call, problemPath } from "./api";
import { Document, type Opened } from "./document";
import { button, fill, h, moveFocus } from "./dom";
import type { EarlierText, FileReply, ProblemView } from "./types";

export function isProject(problem: ProblemView): boolean {
  return problem.files.length > 0;
}

export function openFiles(problem: ProblemView): Promise<Opened[]> {
  const files = isProject(problem) ? problem.files : [{ name: null, starter: problem.starter }];
  const open = async ({ name, starter }: (typeof files)[number]) => {
    const query = { language: problem.language, ...(name !== null && { file: name }) };
    return { name, starter, reply: await call<FileReply>("GET", problemPath(problem.card.slug, "/file", query)) };
  };
  return Promise.all(files.map(open));
}

export class Files {
  readonly all: Document[];
  readonly tabs = h("div", { class: "file-tabs", role: "toolbar", "aria-label": "Files", onkeydown: moveFocus });
  /** The open file's path and whether it is saved. */
  readonly label = h("div", { class: "file-label" });
  private readonly buttons = new Map<Document, HTMLElement>();
  private shown: Document;

  constructor(problem: ProblemView, opened: Opened[], onSetAside: () => void) {
    this.all = opened.map((file) => new Document(problem, file, onSetAside));
    if (!this.all[0]) throw new Error("This problem has no file to edit.");
    this.shown = this.all[0];
    for (const file of this.all.filter(({ name }) => name !== null))
      this.buttons.set(
        file,
        button(file.name, () => this.show(file)),
      );
    fill(this.tabs, [...this.buttons.values()]);
    this.show(this.shown);
  }

  get current(): Document {
    return this.shown;
  }

  get isAtRisk(): boolean {
    return this.all.some((file) => file.isAtRisk);
  }

  get areUntouched(): boolean {
    return this.all.every((file) => file.editor.text === file.starter);
  }

  show(chosen: Document): void {
    // A file that is out of sight does not follow the disk.
    if (chosen !== this.shown) chosen.sync();
    this.shown = chosen;
    for (const file of this.all) {
      file.editor.isHidden = file !== chosen;
      this.buttons.get(file)?.setAttribute("aria-pressed", String(file === chosen));
      this.buttons.get(file)?.setAttribute("tabindex", file === chosen ? "0" : "-1");
    }
    fill(this.label, h("code", { class: "path", title: chosen.path }, chosen.path), chosen.status);
  }

  /** False when the student has left a conflict undecided. */
  async saveAllBut(skipped: Document): Promise<boolean> {
    for (const file of this.all.filter((file) => file !== skipped && file.isDirty)) {
      if (!(await file.save())) return false;
    }
    return true;
  }

  async restore({ source, files }: EarlierText): Promise<void> {
    if (files.length === 0) return this.shown.replace(source, "restore");
    for (const { name, text } of files) {
      const file = this.all.find((file) => file.name === name);
      await file?.replace(text, "restore");
      if (file && files.length === 1) this.show(file);
    }
  }

  /** Runs `work`, which sets the files aside and replaces them on the server. */
  handOver(work: () => Promise<void>): Promise<void> {
    return this.all.reduce((inner, file) => () => file.handOver(inner), work)();
  }
}
