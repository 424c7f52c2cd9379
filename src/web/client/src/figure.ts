// Draws values.

import { type Child, h, svg } from "./dom";
import type { Cell, DetailView, Excerpt, Figure, InputView, Node as TreeNode, Turn } from "./types";

const SPEAKERS = { judge: "Judge", you: "You" };
const STEP = { across: 34, down: 46 };

function cell(tag: "td" | "span", { text, differs }: Cell): HTMLElement {
  return h(tag, { class: differs && "differs", title: differs && "This differs" }, text);
}

function leftOut(count: number): Child {
  return count > 0 && h("span", { class: "quiet" }, `… ${count} more ${count === 1 ? "line" : "lines"}`);
}

function tree(nodes: TreeNode[], text: string): SVGElement {
  const widest = Math.max(30, ...nodes.map((node) => 8 * node.text.length + 12));
  const across = Math.max(STEP.across, widest * 0.7);
  const centre = (node: TreeNode) => ({ x: node.column * across + widest / 2 + 2, y: node.depth * STEP.down + 17 });
  const edges = nodes.map((node) => {
    const parent = node.parent === null ? undefined : nodes[node.parent];
    return (
      parent && svg("line", { x1: centre(parent).x, y1: centre(parent).y, x2: centre(node).x, y2: centre(node).y })
    );
  });
  const boxes = nodes.map((node) => {
    const [{ x, y }, width] = [centre(node), Math.max(30, 8 * node.text.length + 12)];
    const box = svg("rect", { x: x - width / 2, y: y - 15, width, height: 30, rx: 15 });
    return svg("g", { class: node.differs && "differs" }, box, svg("text", { x, y: y + 4 }, node.text));
  });
  const size = {
    width: (nodes.length - 1) * across + widest + 4,
    height: Math.max(...nodes.map((node) => centre(node).y)) + 17,
  };
  const viewBox = `0 0 ${size.width} ${size.height}`;
  return svg("svg", { class: "tree", viewBox, role: "img", "aria-label": `A tree: ${text}`, ...size }, edges, boxes);
}

function dialogue(turns: Turn[]): HTMLElement {
  const line = ({ speaker, text }: Turn) =>
    h("div", { class: speaker ?? "quiet" }, h("b", {}, speaker && SPEAKERS[speaker]), h("pre", {}, text));
  return h("div", { class: "value lines dialogue", tabindex: 0 }, turns.map(line));
}

export function figure(value: Figure): Element {
  switch (value.kind) {
    case "text":
      return h(
        "pre",
        { class: value.pointer ? "value exact" : "value" },
        value.text,
        value.pointer && h("span", { class: "bad" }, `\n${value.pointer}`),
      );
    case "lines":
      if (value.turns) return dialogue(value.turns);
      return h(
        "pre",
        { class: "value lines", tabindex: 0 },
        leftOut(value.before),
        value.lines.map((line) => cell("span", line)),
        value.lines.length === 0 && h("span", { class: "quiet" }, "(nothing)"),
        leftOut(value.after),
      );
    case "grid":
      return h(
        "table",
        { class: "grid" },
        value.rows.map((row) =>
          h(
            "tr",
            {},
            row.map((one) => cell("td", one)),
          ),
        ),
      );
    case "chain":
      return h(
        "div",
        { class: "chain" },
        value.cells.map((one, index) => [index > 0 && "→", cell("span", one)]),
      );
    case "tree":
      return tree(value.nodes, value.text);
  }
}

/** Each line has its number, and the words that the judge refuses are marked. */
function excerpt({ first_line, lines, lines_after }: Excerpt): Element {
  const numbered = lines.map((pieces, index) =>
    h(
      "span",
      { class: "numbered", "data-number": first_line + index },
      h(
        "div",
        {},
        pieces.map(({ text, differs }) =>
          differs ? h("mark", { class: "differs", title: "This differs" }, text) : text,
        ),
      ),
    ),
  );
  const nothing = lines.length === 0 && h("span", { class: "quiet" }, "(nothing)");
  return h("pre", { class: "value lines", tabindex: 0 }, numbered, nothing, leftOut(lines_after));
}

export function field(label: string, content: Child): Child {
  return content && [h("dt", {}, label), h("dd", {}, content)];
}

export function inputFields(input: InputView): Child {
  return input.inputs.map((one) => field(one.name, figure(one.figure)));
}

export function detail(shown: DetailView): HTMLElement {
  // Tall values stand side by side, where they can be compared without scrolling.
  const [only, ...more] = shown.inputs;
  const isTall = !shown.is_code && more.length === 0 && ["grid", "tree", "lines"].includes(only?.figure.kind ?? "");
  const notes = shown.notes.map((note) => h("div", { class: "quiet" }, note));
  const [expected, actual] = shown.labels;
  const values = [
    ...shown.inputs.map((one) => field(one.name, figure(one.figure))),
    field(expected, shown.expected && figure(shown.expected)),
    field(actual, shown.actual && [figure(shown.actual), notes]),
    field(expected, shown.difference && excerpt(shown.difference.expected)),
    field(actual, shown.difference && excerpt(shown.difference.actual)),
  ];
  return h(
    "div",
    {},
    isTall &&
      h(
        "dl",
        { class: "fields across" },
        values.map((value) => value && h("div", {}, value)),
      ),
    h(
      "dl",
      { class: "fields" },
      !isTall && values,
      field("Error", shown.message && h("pre", { class: "value bad" }, shown.message)),
      field("Printed", shown.printed && h("pre", { class: "value printed", tabindex: 0 }, shown.printed)),
    ),
  );
}
