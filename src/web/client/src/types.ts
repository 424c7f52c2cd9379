// What the server sends. Its side is in api.rs, view.rs and figure.rs.

export interface Card {
  slug: string;
  title: string;
  summary: string | null;
  tags: string[];
  difficulty: string | null;
  points: number;
  minutes: number | null;
}

export interface Standing {
  state: "new" | "attempted" | "examples_pass" | "solved";
  best_score: number | null;
}

export interface Sheet {
  running: boolean;
  seconds_left: number;
  score: number;
  max_score: number;
  problems: (Standing & {
    problem: string;
    max_score: number;
    attempts: number;
    solved_after_seconds: number | null;
  })[];
}

export interface Listing {
  author: string;
  problems: { card: Card; standing: Standing }[];
  broken: { slug: string; error: string }[];
  score: number;
  clock: Sheet | null;
  warning: string | null;
}

export interface Cell {
  text: string;
  differs: boolean;
}

export type TreeNode = Cell & { column: number; depth: number; parent: number | null };

export type Figure =
  | { kind: "text"; text: string; pointer: string | null }
  | { kind: "grid"; rows: Cell[][] }
  | { kind: "lines"; lines: Cell[]; before: number; after: number }
  | { kind: "chain"; cells: Cell[] }
  | { kind: "tree"; nodes: TreeNode[]; text: string };

export interface Input {
  inputs: { name: string; figure: Figure }[];
  /** As the box for one's own input takes it. */
  text: string | null;
}

export interface Detail extends Input {
  expected: Figure | null;
  actual: Figure | null;
  notes: string[];
  message: string | null;
  printed: string | null;
}

export interface Judged {
  verdict: string;
  label: string;
}

/** Time and memory. */
export type Usage = [string, string];

export interface Test extends Judged {
  name: string;
  group: string;
  hidden: boolean;
  usage: Usage;
  detail: Detail | null;
}

export interface Mark {
  line: number;
  message: string;
}

export interface Result extends Judged {
  score: string | null;
  passed: number;
  total: number;
  examples_only: boolean;
  message: string | null;
  marks: Mark[];
  groups: { name: string; all_or_nothing: boolean }[];
  usage: Usage | null;
  reference: Usage | null;
  tests: Test[];
}

/** Hints and the editorial are HTML that the server has made safe. */
export interface Help {
  hints: string[];
  hint_count: number;
  has_editorial: boolean;
  editorial: string | null;
}

export interface Attempt extends Judged {
  id: number;
  at: number;
  score: string;
}

export interface Progress {
  standing: Standing;
  help: Help;
  recent: Attempt[];
  clock: Sheet | null;
  warning: string | null;
}

export interface Problem {
  card: Card;
  worth: string;
  statement: string;
  constraints: string[];
  limits: string;
  examples: (Input & { output: Figure | null; explanation: string | null })[];
  language: string;
  languages: string[];
  starter: string;
  is_streams: boolean;
  can_measure_growth: boolean;
  credits: [source: string | null, licence: string | null];
  progress: Progress;
}

export interface StoredFile {
  text: string | null;
  version: string | null;
}

/** An editor's text, and the version of the file that it started from. */
export interface Edit {
  text: string;
  version: string | null;
}

export interface FileReply {
  path: string;
  home: string;
  file: StoredFile;
}

export interface Measure {
  time_ms: number;
  memory_kib: number;
}

export interface Growth {
  conclusion: string;
  reason: string;
  points: { size: number; submission: Measure; reference: Measure }[];
}

export interface Advice {
  counterexample: Detail | null;
  diagnosis: string | null;
}

export type Mode = "tests" | "examples" | "input" | "growth";

export type RunEvent =
  | { event: "saved"; version: string }
  | { event: "building" }
  | { event: "running"; total: number }
  | { event: "tested"; test: Test }
  | { event: "result"; result: Result }
  | { event: "progress"; progress: Progress }
  | ({ event: "advice" } & Advice)
  | { event: "growth"; label: string; growth: Growth }
  | { event: "error"; error: string };
