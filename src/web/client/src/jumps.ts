// Ways from a run's messages to the lines that they name, which may have moved since the run began.

import type { Document } from "./document";
import { button } from "./dom";
import type { Files } from "./files";
import type { Mark } from "./types";

/** Without a path, a line of the solution's main file. */
type Place = Pick<Mark, "line"> & { path?: string };

export class Jumps {
  private readonly buttons: { place: Place; element: HTMLElement }[] = [];
  private readonly trackers;

  /** Made when the editors' texts are sent to be run. */
  constructor(private readonly files: Files) {
    this.trackers = new Map(files.all.map((file) => [file, file.editor.track(() => this.relabel())]));
  }

  private fileOf({ path }: Place): Document | undefined {
    return this.files.all.find((file) => path === undefined || file.isAt(path));
  }

  private lineNow(place: Place): number | null {
    const file = this.fileOf(place);
    return (file && this.trackers.get(file)?.lineNow(place.line)) ?? null;
  }

  /** Those that are about an open file, and not about one that it is built with. */
  own(marks: Mark[]): Mark[] {
    return marks.filter((mark) => this.fileOf(mark));
  }

  underline(marks: Mark[]): void {
    for (const file of this.files.all) {
      const moved = marks.flatMap((mark) => {
        const line = this.fileOf(mark) === file ? this.lineNow(mark) : null;
        return line === null ? [] : [{ ...mark, line }];
      });
      file.editor.mark(moved);
    }
  }

  to(place: Place): HTMLElement {
    const element = button("", () => {
      const file = this.fileOf(place);
      if (file) this.files.show(file);
      file?.editor.goTo(this.lineNow(place) ?? place.line);
    });
    this.buttons.push({ place, element });
    this.relabel();
    return element;
  }

  private relabel(): void {
    for (const { place, element } of this.buttons) {
      const now = this.lineNow(place);
      element.hidden = now === null;
      element.textContent = `Go to line ${now}${this.files.all.length > 1 ? ` of ${this.fileOf(place)?.name}` : ""}`;
    }
  }

  close(): void {
    for (const tracker of this.trackers.values()) tracker.stop();
  }
}
