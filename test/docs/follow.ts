import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect } from "vitest";
import { closedUrl } from "../support/process.ts";
import type { Block } from "./pages.ts";
import { openShell } from "./shell.ts";
import { matchShown } from "./shown.ts";

export interface Reader {
  /** The server that stands in for the one on the default port. */
  url: string;
  cwd: string;
  /** Folders to put first on the PATH. One of them holds `headwater`. */
  path: string[];
  env?: Record<string, string>;
  /** What this reader types in place of the page's words. */
  standIns?: Record<string, string>;
}

/** Commands that no page holds as they stand. */
export const typed = (...commands: string[]): Block => ({
  place: "A test's block",
  language: "sh",
  marks: {},
  text: commands.join("\n"),
});

const DEFAULT_URL = "http://127.0.0.1:4318";
/** How much of a run's id the guides keep where they shorten it. */
const COPIED = 6;

/** Does what the blocks say, in order, in one shell. It fails if a command does, or prints what its page does not show. */
export async function follow(blocks: Block[], { url, cwd, path, env, standIns }: Reader) {
  const shell = openShell(cwd, {
    PATH: [...path, dirname(process.execPath), process.env.PATH].join(delimiter),
    HEADWATER_URL: url,
    // Without this, an exporter that its page forgot to point at the server would try the default port.
    OTEL_EXPORTER_OTLP_ENDPOINT: await closedUrl(),
    ...env,
  });
  const words = new Map(Object.entries({ [DEFAULT_URL]: url, ...standIns }));
  const localized = (text: string) => [...words].reduce((sum, [word, ours]) => sum.replaceAll(word, () => ours), text);
  const unread = new Set<string>();

  async function type({ place, marks }: Block, written: string, shown?: string) {
    const commands = localized(written);
    expect(commands, `${place} names another server`).not.toMatch(/https?:\/\/(?!127\.0\.0\.1:(?!431[78]\b))/);
    for (const file of unread) if (commands.includes(file)) unread.delete(file);
    const { status, output } = await shell.type(commands);
    expect(status, `${place}\n$ ${commands}\n${output}`).toBe(Number(marks.status ?? 0));
    if (shown === undefined) return;
    const ids = matchShown(shown.replaceAll(DEFAULT_URL, url), output);
    if (!ids) expect.fail(`${place} shows other output than this:\n$ ${commands}\n${output}`);
    for (const [theirs, ours] of ids) words.set(theirs, ours).set(theirs.slice(0, COPIED), ours.slice(0, COPIED));
  }

  try {
    for (const block of blocks) {
      const { place, language, marks, text } = block;
      if (marks.file) {
        writeFileSync(join(cwd, marks.file), localized(text));
        unread.add(marks.file);
      } else if (marks.in) {
        const held = matchShown(`…${text}…`, readFileSync(join(cwd, marks.in), "utf8"));
        expect(held, `${place} is not in ${marks.in}`).toBeDefined();
      } else if (language === "console") {
        for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm))
          await type(block, command, shown);
      } else if (language === "sh") await type(block, text);
      else if (language === "js") await type(block, `node --input-type=module <<'END'\n${text}END`);
      else if (language !== "ts") expect.fail(`Nothing runs ${place}. See test/docs/README.md.`);
    }
    expect([...unread], "files that no command reads").toEqual([]);
  } finally {
    await shell.close();
  }
}
