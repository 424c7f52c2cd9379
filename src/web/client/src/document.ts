// The student's file: keeps the editor and the disk in step, and loses neither's text.
//
// Every keystroke goes to the browser's storage at once, and to the file shortly after. A save names the version
// that it replaces, and the server refuses it if the file has changed since.

import { Conflict, call, problemPath } from "./api";
import { ask, describe, h } from "./dom";
import { Editor } from "./editor";
import type { FileReply, StoredFile } from "./types";

const SAVE_AFTER_MS = 400;
const LOOK_EVERY_MS = 1500;

export interface Edit {
  text: string;
  version: string | null;
}

export class Document {
  readonly editor: Editor;
  readonly status = h("span", { class: "quiet save-state", role: "status" });
  private readonly storageKey: string;
  private readonly watcher = setInterval(() => this.sync(), LOOK_EVERY_MS);
  private timer = 0;
  /** What the file held when we last knew. */
  private known: Edit;
  /** Saves and looks take turns, so that each sees the version that the last one left. */
  private queue: Promise<unknown> = Promise.resolve();
  /** The student closed the question about a conflict, so it is not asked again until they run or save. */
  private isUndecided = false;

  constructor(
    private readonly slug: string,
    { path, home, file }: FileReply,
    starter: string,
  ) {
    this.storageKey = `draft:${home}/${path}`;
    this.known = { text: file.text ?? starter, version: file.version };
    const unsaved: Edit | null = JSON.parse(localStorage.getItem(this.storageKey) ?? "null");
    this.editor = new Editor(path, unsaved?.text ?? this.known.text, () => this.changed());
    if (unsaved) {
      this.known.version = unsaved.version;
      this.sync();
    }
  }

  private get isDirty(): boolean {
    return this.editor.text !== this.known.text;
  }

  private changed(): void {
    this.remember();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), SAVE_AFTER_MS);
  }

  private remember(): void {
    if (!this.isUndecided) this.status.textContent = this.isDirty ? "Saving…" : "Saved";
    if (this.isDirty) localStorage.setItem(this.storageKey, JSON.stringify({ ...this.known, text: this.editor.text }));
    else localStorage.removeItem(this.storageKey);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  /** Saves through `send`, which gives the new version. False when the student has left a conflict undecided. */
  save(send = (edit: Edit) => this.put(edit)): Promise<boolean> {
    return this.inTurn(() => this.saveNow(send));
  }

  private async put(edit: Edit): Promise<string> {
    return (await call<{ version: string }>("PUT", problemPath(this.slug, "/file"), edit)).version;
  }

  private async saveNow(send: (edit: Edit) => Promise<string>): Promise<boolean> {
    for (;;) {
      const { text } = this.editor;
      try {
        this.known = { text, version: await send({ text, version: this.known.version }) };
        this.isUndecided = false;
        this.remember();
        return true;
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        if (!(await this.resolve(error.file))) return false;
      }
    }
  }

  private async resolve(file: StoredFile): Promise<boolean> {
    const side = (title: string, text: string | null) =>
      h("figure", {}, h("figcaption", {}, title), h("pre", { tabindex: 0 }, text));
    const sides = h(
      "div",
      { class: "sides" },
      side("In this editor", this.editor.text),
      side("In the file", file.text),
    );
    const choice = !this.isDirty
      ? 2
      : await ask("The file was also changed elsewhere", sides, [
          "Decide later",
          "Keep this editor's text",
          "Use the file's text",
        ]);
    this.isUndecided = !choice;
    if (!choice) this.status.textContent = "Not saved: the file changed elsewhere";
    else this.known = { text: file.text ?? "", version: file.version };
    if (choice === 2) this.editor.replace(this.known.text);
    return !this.isUndecided;
  }

  /** Saves what is typed, or else takes up what another editor has saved. */
  private sync(): void {
    const work = async () => {
      if (this.isUndecided) return;
      if (this.isDirty) return this.saveNow((edit) => this.put(edit));
      const { file } = await call<FileReply>("GET", problemPath(this.slug, "/file"));
      if (this.isDirty || file.text === null || file.version === this.known.version) return;
      this.known = { text: file.text, version: file.version };
      if (this.isDirty) this.editor.replace(file.text);
    };
    this.inTurn(work).catch((error) => {
      if (this.isDirty) this.status.textContent = `Kept in this browser only. ${describe(error)}`;
    });
  }

  close(): void {
    clearInterval(this.watcher);
    clearTimeout(this.timer);
    if (this.isDirty) this.sync();
    this.editor.destroy();
  }
}
