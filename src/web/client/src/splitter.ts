// The bar between two panels, moved by pointer or by arrow keys.

import { h } from "./dom";
import { recall, store } from "./storage";

const RANGE = { least: 15, most: 85 };
const STEPS: Record<string, number> = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3, Home: -100, End: 100 };

/** Sets `--<name>-share` on `frame` to the percentage of it that the first panel takes. */
export function splitter(
  frame: HTMLElement,
  name: string,
  orientation: "vertical" | "horizontal",
  usual: number,
): HTMLElement {
  const key = `split:${name}`;
  const bar = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": `Size of the ${name}`,
    "aria-orientation": orientation,
    "aria-valuemin": RANGE.least,
    "aria-valuemax": RANGE.most,
  });
  let share = usual;
  const move = (to: number) => {
    share = Math.min(Math.max(to, RANGE.least), RANGE.most);
    frame.style.setProperty(`--${name}-share`, `${share}%`);
    bar.setAttribute("aria-valuenow", share.toFixed());
    store(key, share === usual ? null : share);
  };
  bar.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!bar.hasPointerCapture(pointerId)) return;
    const box = frame.getBoundingClientRect();
    move(100 * (orientation === "vertical" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  });
  bar.addEventListener("dblclick", () => move(usual));
  bar.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    move(share + step);
  });
  move(Number(recall(key)) || usual);
  return bar;
}
