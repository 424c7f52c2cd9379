// The code editor. This is the only file that knows CodeMirror.

import { autocompletion, closeBrackets, closeBracketsKeymap, completeAnyWord } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { rust } from "@codemirror/lang-rust";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, java } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { ChangeSet, EditorState, type Extension, Prec, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { h } from "./dom";
import type { Mark } from "./types";

/** In Rust, a quote more often begins a label or a lifetime than a character. */
const LONE_QUOTES = Prec.high(
  EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["(", "[", "{", '"'] } }]),
);

/** A language that a workspace adds is shown as plain text. */
const SYNTAXES = new Map<string, () => Extension>([
  ["rust", () => [rust(), LONE_QUOTES]],
  ["python", python],
  ["c", () => StreamLanguage.define(c)],
  ["cpp", () => StreamLanguage.define(cpp)],
  ["java", () => StreamLanguage.define(java)],
]);

/** A line without its indent. */
function words(doc: Text, number: number): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return { from: from + Math.max(text.search(/\S/), 0), to };
}

export class Editor {
  private readonly view: EditorView;
  private readonly frame = h("div", { class: "editor" });
  private readonly trackers = new Set<(changes: ChangeSet) => void>();

  constructor(language: string, text: string, onChange: () => void) {
    const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
    this.view = new EditorView({
      doc: text,
      parent: this.frame,
      extensions: [
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of({
          "aria-label": "Your solution. Press Escape, then Tab, to leave the editor.",
        }),
        // The page handles Ctrl+Enter, wherever the focus is.
        keymap.of([
          ...closeBracketsKeymap,
          ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
          ...searchKeymap,
          ...historyKeymap,
          indentWithTab,
        ]),
        lintGutter(),
        lineNumbers(),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        highlightSelectionMatches(),
        drawSelection(),
        history(),
        indentOnInput(),
        indentUnit.of("    "),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ override: [completeAnyWord], activateOnTyping: false }),
        EditorState.allowMultipleSelections.of(true),
        SYNTAXES.get(language)?.() ?? [],
        syntaxHighlighting(classHighlighter),
        EditorView.updateListener.of(({ docChanged, changes }) => {
          if (!docChanged) return;
          for (const tracker of this.trackers) tracker(changes);
          onChange();
        }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.frame;
  }

  get isHidden(): boolean {
    return Boolean(this.frame.hidden);
  }

  set isHidden(isHidden: boolean) {
    this.frame.hidden = isHidden;
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** One step that Ctrl+Z takes back. What stays the same is not touched, so the cursor keeps its place. */
  replace(text: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start += 1;
    if (start === old.length && start === text.length) return;
    while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end += 1;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
      annotations: isolateHistory.of("full"),
    });
    this.mark([]);
  }

  mark(marks: Mark[]): void {
    const { state } = this.view;
    const diagnostics = marks.map(({ line, message }) => ({
      ...words(state.doc, line),
      message,
      severity: "error" as const,
    }));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** Follows the lines of the present text through later edits. A line that has been deleted is `null`. */
  track(onMove: () => void): { lineNow(line: number): number | null; stop(): void } {
    const { doc } = this.view.state;
    let since = ChangeSet.empty(doc.length).desc;
    const tracker = (changes: ChangeSet) => {
      since = since.composeDesc(changes.desc);
      onMove();
    };
    this.trackers.add(tracker);
    const lineNow = (line: number) => {
      const { from, to } = words(doc, line);
      const start = since.mapPos(from, 1);
      const isDeleted = from < to && since.mapPos(to, -1) <= start;
      return isDeleted ? null : this.view.state.doc.lineAt(start).number;
    };
    return { lineNow, stop: () => void this.trackers.delete(tracker) };
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: words(this.view.state.doc, line).to }, scrollIntoView: true });
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}
