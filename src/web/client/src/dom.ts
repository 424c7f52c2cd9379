// Builds elements. Strings always become text, so nothing that a user wrote can become markup.

import type { Judged, Standing, Verdict } from "./types";

export type Child = Node | string | null | undefined | false | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

function dress<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...nodes(children));
}

/** Only for Markdown that the server has rendered, which escapes raw HTML. */
export function prose(html: string): HTMLElement {
  const element = h("div", { class: "prose" });
  element.innerHTML = html;
  for (const link of element.querySelectorAll("a")) link.target = "_blank";
  // The content policy lets a script set a style, but not markup.
  for (const styled of element.querySelectorAll<HTMLElement>("[data-style]"))
    styled.style.cssText = styled.dataset.style ?? "";
  return element;
}

export function button(label: Child, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick: action, ...attributes }, label);
}

export function problemAddress(slug: string): string {
  return `#/${encodeURIComponent(slug)}`;
}

export function problemLink(slug: string, label = slug): HTMLElement {
  return h("a", { href: problemAddress(slug) }, label);
}

export function notice(message: string | null, tone = "bad"): Child {
  return message && h("p", { class: `notice ${tone}`, role: "alert" }, message);
}

/** A tone and a symbol, so that colour is never the only sign. */
export function look(verdict: Verdict): { tone: string; symbol: string } {
  if (verdict === "accepted") return { tone: "good", symbol: "✓" };
  if (verdict === "skipped") return { tone: "quiet", symbol: "–" };
  return verdict === "judge_error" ? { tone: "warning", symbol: "!" } : { tone: "bad", symbol: "✗" };
}

export function verdict(judged: Judged): HTMLElement {
  const { tone, symbol } = look(judged.verdict);
  return h("span", { class: `verdict ${tone}` }, `${symbol} ${judged.label}`);
}

export function state(standing: Standing): Child {
  const states = {
    new: null,
    attempted: ["warning", "… Attempted"],
    examples_pass: ["good", "✓ Examples pass"],
    solved: ["good", "✓ Solved"],
  };
  const shown = states[standing.state];
  return shown && h("span", { class: `verdict ${shown[0]}` }, shown[1]);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function describe(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Begins with a capital, unless the first word is a path. */
export function sentence(text: string): string {
  return text.replace(/^[a-z]+\b(?![/.])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** The arrow keys move along a row of buttons. */
export function moveFocus(event: Event): void {
  const { key, target } = event as KeyboardEvent;
  const from = target as HTMLElement;
  const next =
    key === "ArrowRight" ? from.nextElementSibling : key === "ArrowLeft" ? from.previousElementSibling : null;
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
  next.click();
}
