import { styleText } from "node:util";
import wrapAnsi from "wrap-ansi";
import { clean } from "./clean.ts";

const TONES = { strong: "bold", quiet: "dim", bad: "red", doubt: "yellow", command: "cyan" } as const;
export type Tone = keyof typeof TONES;

/** Stories are plain data, so that all their text passes through `clean`, in one place. */
export interface Line {
  text: string;
  /** Stands before the text, which wraps beside it. */
  lead?: string;
  /** A command is never wrapped, so that it can be copied. */
  tone?: Tone;
}
export type Paragraph = Line[];
export type Story = Paragraph[];

export interface Screen {
  width: number;
  colour: boolean;
}

const NARROWEST_TEXT = 20;

export function layOut(story: Story, screen: Screen): string {
  const paragraphs = story.filter((lines) => lines.length > 0);
  return paragraphs.map((lines) => lines.map((line) => layOutLine(line, screen)).join("")).join("\n");
}

function layOutLine({ text, lead = "", tone }: Line, { width, colour }: Screen): string {
  const room = Math.max(width - lead.length, NARROWEST_TEXT);
  const rows = tone === "command" ? [clean(text)] : wrapAnsi(clean(text), room).split("\n");
  return rows
    .map((row, at) => (at === 0 ? clean(lead) : " ".repeat(lead.length)) + row)
    .map((row) => `${colour && tone ? styleText(TONES[tone], row, { validateStream: false }) : row}\n`)
    .join("");
}

/** A heading over its lines, or nothing if there are none. */
export function section(heading: string, lines: Line[]): Paragraph {
  return lines.length === 0 ? [] : [{ text: heading, tone: "strong" }, ...lines];
}

export function indented(text: string, tone?: Tone, depth = 1): Line {
  return { text, tone, lead: "  ".repeat(depth) };
}
