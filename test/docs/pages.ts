// The manual's pages, and their fenced blocks. README.md in this folder gives the marks that a block may carry.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/process.ts";

const markdownIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: folder === "docs", encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name))
    .sort();

export const PAGES = [...markdownIn("."), ...markdownIn("docs")];
export const BESIDE_THE_CODE = ["audit/FORMAT.md", "sdk/FORMATS.md", "test/stack/README.md"];
export const GUIDES = PAGES.filter((page) => page.startsWith("docs/guides/"));

/** These show how to change the code, and a test of their own makes those changes. */
const FOR_CONTRIBUTORS = ["CONTRIBUTING.md", "ARCHITECTURE.md"];
export const FOR_USERS = PAGES.filter((page) => !FOR_CONTRIBUTORS.includes(page));

export interface Block {
  /** The page and the line. */
  place: string;
  language: string;
  marks: Record<string, string | undefined>;
  text: string;
}

export const FENCED = /^( *)(`{3,}|~{3,})(\S*)(.*)\n([\s\S]*?)^ *\2$/gm;

export const read = (file: string) => readFileSync(join(ROOT, file), "utf8");

export function blocksOf(page: string): Block[] {
  const source = read(page);
  return [...source.matchAll(FENCED)].map(({ index, 1: indent, 3: language, 4: info, 5: text }) => ({
    place: `${page}:${source.slice(0, index).split("\n").length}`,
    language,
    marks: Object.fromEntries(
      [...info.matchAll(/([^\s=]+)=?(?:"([^"]*)"|(\S*))/g)].map(([, name, quoted, bare]) => [name, quoted ?? bare]),
    ),
    text: text.replaceAll(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

/** A shell block's commands, one a line, without prompts, output or comments. */
export function commandsOf({ language, text }: Block): string[] {
  const lines = text.replaceAll("\\\n", "").split("\n");
  const typed = language === "console" ? lines.filter((line) => line.startsWith("$ ")) : lines;
  return typed.map((line) => line.replace(/^\$ |(^|\s+)#.*/g, "")).filter(Boolean);
}

export const PYTHON_SUITE = "test/python/docs.test.ts";

/** The test file that runs a block: "here" for those of this folder, and none if the block is not run. */
export function runnerOf(block: Block): string | undefined {
  const { language, marks } = block;
  if (marks.skip || (language === "text" && !marks.in)) return undefined;
  if (marks.by) return marks.by;
  // The project's own suites and benchmarks take minutes, and one of them is running this.
  if (language === "sh" && commandsOf(block).every((line) => /^npm (test|run)\b/.test(line))) return undefined;
  return language === "python" ? PYTHON_SUITE : "here";
}

export const blocksFor = (page: string, ...runners: string[]) =>
  blocksOf(page).filter((block) => runners.includes(runnerOf(block)));
