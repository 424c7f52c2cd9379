// Text that has not reached the file yet. Each editor has a key of its own, so that no tab erases another's.

import { recall, store, storedKeys } from "./storage";
import type { Edit } from "./types";

export class Backup {
  /** The newest text that an editor left unsaved. Any older one has its turn at the next visit. */
  readonly inherited: Edit | null;
  private readonly key: string;
  private inheritedKey: string | undefined;

  constructor(file: string, savedText: string) {
    const prefix = `unsaved:${file}:`;
    this.key = prefix + crypto.randomUUID();
    const left = storedKeys(prefix).map((key) => ({ key, edit: recall<Edit & { at: number }>(key) }));
    for (const { key } of left.filter(({ edit }) => edit?.text === savedText)) store(key, null);
    const [newest] = left
      .filter(({ edit }) => edit && edit.text !== savedText)
      .sort((a, b) => (b.edit?.at ?? 0) - (a.edit?.at ?? 0));
    this.inherited = newest?.edit ?? null;
    this.inheritedKey = newest?.key;
  }

  /** Says whether it worked. `null` means that nothing is unsaved. */
  keep(edit: Edit | null): boolean {
    if (!store(this.key, edit && { ...edit, at: Date.now() })) return false;
    if (this.inheritedKey) store(this.inheritedKey, null);
    this.inheritedKey = undefined;
    return true;
  }
}
