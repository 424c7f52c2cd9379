// The code editor. This is the only file that knows CodeMirror.

import { autocompletion, closeBrackets, closeBracketsKeymap, completeAnyWord } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { rust } from "@codemirror/lang-rust";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, java } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Line } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Mark } from "./types";

/** A language that a workspace adds is shown as plain text. */
const SYNTAXES = new Map<string, () => Extension>([
  ["rust", rust],
  ["python", python],
  ["c", () => StreamLanguage.define(c)],
  ["cpp", () => StreamLanguage.define(cpp)],
  ["java", () => StreamLanguage.define(java)],
]);

export class Editor {
  private readonly view: EditorView;

  constructor(language: string, text: string, onChange: () => void) {
    const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
    this.view = new EditorView({
      doc: text,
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
        EditorView.updateListener.of((update) => update.docChanged && onChange()),
      ],
    });
  }

  get element(): HTMLElement {
    return this.view.dom;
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
    const diagnostics = marks.map(({ line, message }) => {
      const { from, to, text } = this.line(line);
      return { from: from + Math.max(text.search(/\S/), 0), to, message, severity: "error" as const };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private line(number: number): Line {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.line(line).to }, scrollIntoView: true });
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}
