// The practice clock, in the page's header. It follows the history, which the terminal changes too.

import { call } from "./api";
import { course } from "./course";
import { ask, tell, withdraw } from "./dialog";
import { button, type Child, fill, h, minutesAndSeconds, plural, problemLink, state } from "./dom";
import { Turns } from "./turns";
import type { ClockReply, Lesson, Row, Sheet } from "./types";

const LOOK_EVERY_MS = 1500;
const RUNNING_TITLE = "Practice test";

const face = button("", () => showSheet().catch(tell), { hidden: true });
export const clockElement = h("div", { class: "clock" }, face);
/** The sheet may open while the student types, and a key must not press Close. */
const sheetElement = h("div", { class: "sheet", tabindex: -1, autofocus: true });
sheetElement.addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && withdrawSheet());
const lessonsElement = h("div", { class: "lessons" });
/** Requests take turns, so that an old answer never follows a newer one. */
const turns = new Turns();
let current: ClockReply | null = null;
let deadline = 0;
/** Runs that may yet count. The score sheet waits for them. */
let runs = 0;
let isSheetDue = false;
let onHistoryChange = () => {};

function sheetRow(row: Row): HTMLElement {
  const opened = [row.opened.hints > 0 && plural(row.opened.hints, "hint"), row.opened.editorial && "editorial"];
  const cells = [
    problemLink(row.problem),
    state(row),
    row.max_score > 0 ? `${row.best_score ?? 0} / ${row.max_score}` : "–",
    String(row.attempts),
    row.solved_after_seconds !== null && minutesAndSeconds(row.solved_after_seconds),
    opened.filter(Boolean).join(", "),
  ];
  return h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );
}

/** Says that some of a test's problems cannot be scored here. */
export function unscoredNote(problems: string[]): Child {
  const note = `This workspace has only the examples of ${problems.join(", ")}, so the test cannot score that work.`;
  return problems.length > 0 && h("p", { class: "warning" }, note);
}

function drawSheet(sheet: Sheet): void {
  const heads = ["Problem", "State", "Score", "Attempts", "Solved after", "Opened"].map((title) => h("th", {}, title));
  const points = h("b", {}, `${sheet.score} / ${sheet.max_score} ${sheet.practice ? "practice points" : "points"}`);
  fill(
    sheetElement,
    h("table", { class: "rows" }, h("tr", {}, heads), sheet.problems.map(sheetRow)),
    sheet.max_score > 0 && h("p", {}, points, sheet.running ? " so far" : " earned in time"),
    unscoredNote(sheet.problems.filter((row) => row.max_score === 0).map((row) => row.problem)),
    !sheet.running && lessonsElement,
  );
}

async function drawLessons(): Promise<void> {
  const lessons = await call<Lesson[] | null>("GET", "clock/lessons").catch(() => null);
  const item = ({ track, finding, practise }: Lesson) =>
    h("li", {}, track && h("b", {}, `${track}. `), finding, practise && [" Solve ", problemLink(practise), "."]);
  const body = lessons?.length ? h("ul", {}, lessons.map(item)) : h("p", {}, "Nothing: all went well.");
  fill(lessonsElement, lessons && [h("h3", {}, "What to practise"), body]);
}

function withdrawSheet(): void {
  const title = sheetElement.closest("dialog")?.ariaLabel;
  if (title) withdraw(title);
}

async function showSheet(): Promise<void> {
  const sheet = current?.clock;
  if (!sheet) return;
  if (!sheet.running) {
    await drawLessons();
    await ask(sheet.seconds_left === 0 ? "Score sheet: time is up" : "Score sheet", sheetElement, ["Close"]);
  } else if ((await ask(RUNNING_TITLE, sheetElement, ["Go on", "End the test now"])) === 1) await request("DELETE");
}

function drawFace(): void {
  const sheet = current?.clock;
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  face.hidden = !sheet;
  face.disabled = isSheetDue;
  face.className = sheet?.running || isSheetDue ? "running" : "plain";
  const running = [h("span", { class: "optional" }, "Practice test · "), `${minutesAndSeconds(left)} left`];
  const label = h("span", {}, sheet?.running ? running : isSheetDue ? "Judging your last run…" : "Last score sheet");
  if (label.textContent !== face.textContent) fill(face, label);
  if (sheet?.running && left === 0 && turns.isIdle) void lookAtHistory();
}

function request(method: string, body?: unknown): Promise<void> {
  return turns.take(async () => {
    const isSettled = runs === 0;
    const earlier = current;
    current = await call<ClockReply>(method, "clock", body);
    const sheet = current.clock;
    const hasChanged = earlier?.revision !== current.revision;
    if (sheet && hasChanged) drawSheet(sheet);
    // The server rounds to seconds, so a small correction would only make the face stutter.
    const end = Date.now() + (sheet?.seconds_left ?? 0) * 1000;
    if (end < deadline || end > deadline + 1500) deadline = end;
    if (earlier?.clock && earlier.clock.running !== sheet?.running) withdrawSheet();
    isSheetDue = sheet?.running === false && (isSheetDue || earlier?.clock?.running === true);
    if (isSheetDue && isSettled) {
      isSheetDue = false;
      showSheet().catch(tell);
    }
    drawFace();
    if (earlier && hasChanged) onHistoryChange();
  });
}

/** A server that has stopped is reported where it matters: at a save or a run. */
export async function lookAtHistory(): Promise<void> {
  if (course === null) await request("GET").catch(() => {});
}

export function followHistory(onChange: () => void): void {
  onHistoryChange = onChange;
  if (course !== null) {
    addEventListener("focus", onChange);
    return;
  }
  setInterval(drawFace, 250);
  setInterval(() => turns.isIdle && !document.hidden && lookAtHistory(), LOOK_EVERY_MS);
}

/** Holds the score sheet back until the function that it gives is called. */
export function beginCountedRun(): () => void {
  let isOver = false;
  runs += 1;
  return () => {
    if (isOver) return;
    isOver = true;
    runs -= 1;
    void lookAtHistory();
  };
}

async function begin(test: object): Promise<void> {
  if (current?.clock?.running)
    throw new Error("A practice test is already running. To end it, click its clock at the top.");
  await request("POST", test);
}

export function startClock(problems: string[], language?: string): Promise<void> {
  return begin({ problems, language });
}

/** Gives the first of the problems that were drawn. */
export async function drawTest(draw: {
  count: number;
  difficulties: string[];
  topics: string[];
}): Promise<string | undefined> {
  await begin({ draw });
  return current?.clock?.problems[0]?.problem;
}
