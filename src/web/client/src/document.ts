// The student's file: keeps the editor and the disk in step, and loses neither's text.
//
// Every keystroke goes to the browser's storage at once, and to the file shortly after. A save names the version
// that it replaces. If the file has changed since, the server sets the text aside instead. Text that the page replaces
// is set aside first.

import { Conflict, call, problemPath, sendLast } from "./api";
import { Backup } from "./backup";
import { course } from "./course";
import { ask, tell } from "./dialog";
import { button, describe, fill, h } from "./dom";
import { Editor } from "./editor";
import { uniqueName } from "./storage";
import { Turns } from "./turns";
import type { Draft, Edit, FileReply, Occasion, ProblemView, Replaced, Saved } from "./types";

const SAVE_AFTER_MS = 400;
const LOOK_EVERY_MS = 1500;

/** Sends an edit, and gives the file's new version. */
type Send = (edit: Edit) => Promise<Saved["version"]>;

export interface Opened {
  /** Its name in a Cargo project, or `null` for a solution that is one file. */
  name: string | null;
  starter: string;
  reply: FileReply;
}

export class Document {
  readonly name: string | null;
  readonly starter: string;
  readonly editor: Editor;
  readonly path: string;
  readonly status = h("span", { class: "quiet save-state" });
  /** Says why the text is not in the file. */
  readonly warning = h("div", { class: "unsaved", role: "alert" });
  private readonly backup: Backup;
  /** Saves and looks take turns, so that each sees the version that the last one left. */
  private readonly turns = new Turns();
  /** A course's many tabs only retry a save, and follow the file when they are refreshed. */
  private readonly watcher = setInterval(
    () => this.turns.isIdle && ((course === null && !this.editor.isHidden) || this.isDirty) && this.sync(),
    LOOK_EVERY_MS,
  );
  private timer = 0;
  private slot: string;
  /** What the file held when we last knew, and whether that was typed here. */
  private known: { text: string; version: string | null; isOwn?: boolean };
  /** The text that the server set aside at the last conflict. */
  private refusedText: string | null = null;
  /** The student closed the question about a conflict, so it is not asked again until they run or save. */
  private isUndecided = false;
  private isFileGone = false;
  private isBackedUp = true;
  private isClosed = false;
  private failure: string | null = null;
  private shownWarning: string | null = null;

  constructor(
    private readonly problem: ProblemView,
    { name, starter, reply }: Opened,
    private readonly onSetAside: () => void,
  ) {
    const text = reply.file.text ?? starter;
    [this.name, this.starter, this.path] = [name, starter, reply.path];
    this.backup = new Backup(reply, text, this.address("/file"));
    const { inherited } = this.backup;
    this.slot = inherited?.slot ?? uniqueName();
    this.known = { text, version: (inherited ?? reply.file).version };
    this.editor = new Editor(problem.language, inherited?.text ?? text, () => this.changed());
    this.report();
    if (inherited) this.sync();
  }

  address(rest: string): string {
    const which: Record<string, string> = this.name === null ? { path: this.path } : { file: this.name };
    return problemPath(this.problem.card.slug, rest, { language: this.problem.language, ...which });
  }

  /** Whether a message's path means this file. */
  isAt(path: string): boolean {
    return path === this.path || (this.name !== null && `/${path}`.endsWith(`/${this.name}`));
  }

  get isDirty(): boolean {
    return this.editor.text !== this.known.text;
  }

  private get edit(): Edit {
    return { text: this.editor.text, version: this.known.version, slot: this.slot };
  }

  /** Closing the tab now could lose text. A restarted server may take another port, and with it other storage. */
  get isAtRisk(): boolean {
    return this.isDirty && this.editor.text !== this.refusedText && (!this.isBackedUp || this.failure !== null);
  }

  private changed(): void {
    this.remember();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), SAVE_AFTER_MS);
  }

  private remember(): void {
    this.isBackedUp = this.backup.keep(this.isDirty ? this.edit : null);
    if (!this.isDirty) [this.isUndecided, this.refusedText, this.failure] = [false, null, null];
    this.report();
  }

  /** What keeps the text from being in the file, and what to do about it. */
  private trouble(): [message: string, remedy: string, action: () => void] | null {
    const save = () => this.save().catch(tell);
    if (this.failure) return [this.failure, "Download my text", () => this.download()];
    if (this.isUndecided)
      return ["The file was also changed elsewhere. Until you choose, this text is set aside.", "Compare them", save];
    return this.isFileGone ? [`${this.path} was deleted or renamed outside this page.`, "Save it again", save] : null;
  }

  private report(): void {
    const trouble = this.trouble();
    const settled = this.known.version === null ? "" : "Saved";
    this.status.textContent = trouble ? "Not saved" : this.isDirty ? "Saving…" : settled;
    const message = trouble?.[0] ?? null;
    if (message !== this.shownWarning)
      fill(
        this.warning,
        trouble && [h("span", {}, this.name && `${this.name}: `, message), button(trouble[1], trouble[2])],
      );
    this.shownWarning = message;
  }

  private download(): void {
    const href = URL.createObjectURL(new Blob([this.editor.text], { type: "application/octet-stream" }));
    h("a", { href, download: this.path.split("/").pop() }).click();
  }

  private async setAside(text: string, occasion: Occasion): Promise<void> {
    if (text === this.starter || text.trim() === "") return;
    await call("POST", this.address("/set-aside"), { text, occasion } satisfies Replaced);
    this.onSetAside();
  }

  /** Replaces the editor's text, once that is safe on disk. */
  async replace(text: string, occasion: Occasion): Promise<void> {
    let kept = text;
    // The student may type while the server answers.
    while (kept !== this.editor.text) {
      kept = this.editor.text;
      await this.setAside(kept, occasion);
    }
    if (!this.isClosed) this.editor.replace(text);
  }

  readonly put: Send = async (edit) => (await call<Saved>("PUT", this.address("/file"), edit)).version;

  /** False when the student has left a conflict undecided. */
  save(send = this.put): Promise<boolean> {
    return this.turns.take(() => this.saveNow(send, true));
  }

  private async saveNow(send: Send, mayAsk: boolean): Promise<boolean> {
    for (;;) {
      const { edit } = this;
      try {
        const isOwn = this.isDirty || this.known.isOwn;
        this.known = { text: edit.text, version: await send(edit), isOwn };
        [this.isUndecided, this.isFileGone, this.refusedText, this.failure] = [false, false, null, null];
        this.remember();
        return true;
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        [this.refusedText, this.isFileGone, this.failure] = [edit.text, false, null];
        this.onSetAside();
        this.isUndecided = !(mayAsk && !this.isClosed && (await this.resolve(error.file)));
        this.report();
        if (this.isUndecided) return false;
      }
    }
  }

  private async resolve(file: Draft): Promise<boolean> {
    const text = file.text ?? "";
    const choice = this.isDirty ? await askWhichToKeep(this.name, this.editor.text, text) : "file";
    if (choice === null) return false;
    if (choice === "editor") await this.setAside(text, "conflict");
    else if (this.editor.text === this.refusedText) this.editor.replace(text);
    else await this.replace(text, "conflict");
    this.known = { text, version: file.version };
    [this.slot, this.refusedText] = [uniqueName(), null];
    return true;
  }

  /** Takes up what another editor has saved. */
  private async follow(): Promise<void> {
    const { file } = await call<FileReply>("GET", this.address("/file"));
    const isOnlyHere = this.known.isOwn || this.isFileGone;
    this.isFileGone = file.text === null && this.known.version !== null;
    if (file.text !== null && file.version !== this.known.version && !this.isDirty) {
      // Undo still has the text if this fails, and the page must not go on showing what the file no longer holds.
      if (isOnlyHere && file.text !== this.known.text) await this.setAside(this.known.text, "overwritten").catch(tell);
      if (this.isDirty || this.isClosed) return;
      this.known = { text: file.text, version: file.version };
      this.editor.replace(file.text);
    }
    this.report();
  }

  /** Saves what is typed, or else follows the file. */
  sync(): void {
    const work = async () => {
      if (!this.isDirty) await this.follow();
      else if (this.editor.text !== this.refusedText) await this.saveNow(this.put, !this.isUndecided);
    };
    this.turns.take(work).catch((error) => {
      if (this.isDirty) this.failure = describe(error);
      this.report();
    });
  }

  /** Runs `work`, which sets the file aside and replaces it on the server. */
  async handOver(work: () => Promise<void>): Promise<void> {
    if (this.isDirty && !(await this.save())) return;
    await this.turns.take(async () => {
      await work();
      this.known.isOwn = false;
      await this.follow();
    });
  }

  /** The tab is closing, so there is no time for a turn or an answer. */
  saveLast(): void {
    if (this.isDirty) sendLast("PUT", this.address("/file"), this.edit);
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.watcher);
    clearTimeout(this.timer);
    if (this.isDirty) this.sync();
    this.editor.destroy();
  }
}

async function askWhichToKeep(
  name: string | null,
  editorText: string,
  fileText: string,
): Promise<"editor" | "file" | null> {
  const side = (title: string, text: string, other: string) => {
    const shared = new Set(other.split("\n"));
    const lines = text.split("\n").map((line) => [shared.has(line) ? line : h("mark", {}, line), "\n"]);
    return h("figure", {}, h("figcaption", {}, title), h("pre", { tabindex: 0 }, lines));
  };
  const sides = [side("In this editor", editorText, fileText), side("In the file", fileText, editorText)];
  const body = [
    h("div", { class: "sides" }, sides),
    h("p", { class: "quiet" }, "The one that you do not choose is kept under Set Aside."),
  ];
  const choices = ["Decide later", "Keep this editor's text", "Use the file's text"];
  const choice = await ask(`${name ?? "The file"} was also changed elsewhere`, body, choices);
  return ([null, "editor", "file"] as const)[choice ?? 0] ?? null;
}
