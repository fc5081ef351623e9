// What a step did to one file, and what it showed of it, as far as its arguments and result tell.
import { isObject, type Json, type JsonObject } from "@headwater/model";
import { accessOf, PATCH_KEY, shellCommandOf } from "../../link/actions/access.ts";
import { shellAccess } from "../../link/actions/shell.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { endsIn, inFolder, nameOfFile, pathsOf } from "../../link/files/paths.ts";
import { fieldOf, type Replacement, replacementsIn } from "../../link/files/replacements.ts";
import { lostContent } from "../../link/values/capture.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import { type Hunk, readPatch } from "./patches.ts";

export type Change =
  | { kind: "write" | "append"; text: string }
  | { kind: "insert"; text: string; after: number }
  | { kind: "replace"; replacements: Replacement[] }
  | { kind: "patch"; hunks: Hunk[] }
  | { kind: "delete" }
  | { kind: "unseen" };

const UNSEEN: Change = { kind: "unseen" };
const CONTENT = /^(?:contents?|file_?(?:text|contents?)|text|code|data)$/i;
const PART = /offset|limit|range|start|^end|head|tail|lines?$/i;

/** For a step that wrote the file. */
export function changeOf(event: Event, path: string): Change {
  const { input, name } = event;
  if (event.status !== "ok" || lostContent(event)) return UNSEEN;
  const command = shellCommandOf(event);
  if (command !== undefined && !command.includes("*** Begin Patch")) return shellChange(command, path);
  const patch = command ?? leavesOf(input).find(({ key, value }) => PATCH_KEY.test(key) && `${value}` === value)?.value;
  const patched = readPatch(`${patch ?? ""}`);
  if (patched.length > 0) {
    const [file, ...others] = patched.filter((file) => endsIn(path, inFolder("", file.path)));
    if (!file || others.length > 0) return UNSEEN;
    if (file.action === "delete" || file.movedTo) return { kind: "delete" };
    if (file.action === "update") return { kind: "patch", hunks: file.hunks };
    return { kind: "write", text: file.hunks.flatMap(({ after }) => after.map((line) => `${line}\n`)).join("") };
  }
  if (!isObject(input)) return UNSEEN;
  const replacements = replacementsIn(input);
  if (replacements.length > 0) return { kind: "replace", replacements };
  const inserted = input.insert_text ?? input.new_str;
  if (typeof input.insert_line === "number" && typeof inserted === "string")
    return { kind: "insert", text: inserted, after: input.insert_line };
  const verb =
    input.append === true || input.mode === "a"
      ? "append"
      : (verbOf(`${input.mode ?? input.command ?? ""}`) ?? verbOf(name))?.verb;
  if (verb === "delete" || verb === "remove") return { kind: "delete" };
  const text = fieldOf(input, CONTENT);
  if (typeof text !== "string" || namesPart(input)) return UNSEEN;
  if (verb === "append") return { kind: "append", text };
  return /^(?:write|rewrite|overwrite|create|save|put)$/.test(verb ?? "") ? { kind: "write", text } : UNSEEN;
}

const namesPart = (input: JsonObject): boolean =>
  Object.entries(input).some(([key, value]) => PART.test(key) && value !== null && value !== false);

const HERE_DOCUMENT = /<< ?(["']?)(\w{1,40})\1/;

/** Only `cat` with a here-document shows what it wrote. */
function shellChange(command: string, path: string): Change {
  const writesTo = (line: string): number =>
    pathsOf(shellAccess(line).writes.map((id) => ({ id }))).filter((one) => nameOfFile(one) === nameOfFile(path))
      .length;
  if (writesTo(command) !== 1) return UNSEEN;
  if (/^rm [^;&|\n]+$/.test(command)) return { kind: "delete" };
  const lines = command.split("\n");
  for (let at = 0; at < lines.length; at++) {
    const [marker, quote, word] = HERE_DOCUMENT.exec(lines[at]) ?? [];
    if (!marker) continue;
    const end = lines.indexOf(word, at + 1);
    if (end < 0) break;
    const [above, below] = lines[at].split(marker);
    const opening = `${above.split(/&&|;/).at(-1)} ${below.split(/&&|;/)[0]}`.trim();
    const text = lines
      .slice(at + 1, end)
      .map((line) => `${line}\n`)
      .join("");
    const isLiteral = quote !== "" || !/[$`\\]/.test(text);
    if (/^cat +>>? ?\S+$/.test(opening) && writesTo(opening) === 1 && isLiteral)
      return { kind: opening.includes(">>") ? "append" : "write", text };
    at = end;
  }
  return UNSEEN;
}

const REWRITES =
  /\b(?:git (?:checkout(?! -[bB])|switch(?! -c)|restore|reset --hard|stash(?! list| show)|pull|merge|rebase|revert|cherry-pick|apply)|(?:cargo|go) fmt|ruff format|(?:npm|pnpm|yarn) (?:run )?(?:format|fmt|lint:fix))(?![\w-])|(?:^|[;&|] ?)(?:black|isort|rustfmt|gofmt -w|patch) | --(?:write|fix)(?![\w-])/m;
const EDITS_IN_PLACE = /\b(?:sed|perl) -[a-z]{0,4}i|\bwrite(?:_text|File|lines|\()/;

/** A command that may have changed the file, and does not say so: a formatter, a checkout, or a script that names it. */
export function mayHaveChanged(event: Event, path: string): boolean {
  const command = accessOf(event).command?.slice(0, 20_000);
  if (command === undefined || command.includes("*** Begin Patch")) return false;
  const [line] = command.split("<<");
  const isNamed = command.includes(nameOfFile(path));
  const namesOthers = !isNamed && / [\w/.-]{0,200}\w\.[a-z]{1,4}(?: |$)/.test(line) && !/\*|patch|apply/.test(line);
  const movesFolder = /\b(?:rm|mv|cp) /.test(line) && pathsOf(event.writes).some((one) => path.startsWith(`${one}/`));
  const isScript = EDITS_IN_PLACE.test(/^cat /.test(line) ? "" : command) && (isNamed || /\*\.|xargs|-exec/.test(line));
  return movesFolder || isScript || (REWRITES.test(line) && !namesOthers);
}

const NUMBERED = /^ {0,8}(\d{1,7})(?:→|\t| ?\| ?|$)(.*)$/;
const CUT = /\btruncated\b|response clipped|lines? (?:omitted|hidden|not shown)|more lines/i;
/** Claude Code gives no more unless it is asked to, and does not say that it stopped. */
const MOST_LINES_READ = 2000;
const PRINTS =
  /^(?:cd \S+ && )?(?:(cat -n|nl -ba)|cat|sed -n ['"]?1,(\d+)p['"]?) [^\s;&|<>*]+(?: \| sed -n ['"]?1,(\d+)p['"]?)?$/;

/** The file's lines, for a step that read it and shows all of it. */
export function wholeRead(event: Event, path: string): string[] | undefined {
  const { input, status, effect } = event;
  const said = printed(event.output);
  if (status !== "ok" || effect || said === undefined || lostContent(event)) return undefined;
  const command = shellCommandOf(event);
  const prints = PRINTS.exec(command?.trim() ?? "");
  const verb = verbOf(`${(isObject(input) && input.command) || event.name}`)?.verb ?? "";
  const reads = /^(?:read|view|cat)$/.test(verb) && isObject(input) && !namesPart(input);
  if (command === undefined ? !reads : !prints) return undefined;

  const all = linesOf(said);
  const numbered = !prints || prints[1] ? numberedIn(all) : undefined;
  // Anything around a file's bare text would shift its lines.
  const mayBeWrapped = !prints && (/^(?:<|```| *\d+\W)/.test(said) || all[0]?.includes(nameOfFile(path)));
  const lines = numbered ?? (mayBeWrapped || prints?.[1] ? undefined : all);
  const remarks = numbered ? all.filter((line) => !NUMBERED.test(line)).join("\n") : said;
  return lines && lines.length < +(prints?.[2] ?? prints?.[3] ?? MOST_LINES_READ) && !CUT.test(remarks)
    ? lines
    : undefined;
}

/** Without what Codex says above it. */
function printed(output: Json | undefined): string | undefined {
  const said = isObject(output) && isObject(output.metadata) ? output.output : output;
  return typeof said === "string"
    ? said.replace(/^(?:Chunk ID|Exit code|Wall time): (?:.*\n){1,6}?Output:\n/, "")
    : undefined;
}

/** Lines numbered from 1, with none left out. */
function numberedIn(all: string[]): string[] | undefined {
  const matches = all.map((line) => NUMBERED.exec(line)).filter((match) => match !== null);
  const isWhole = matches.length > 0 && matches.length + 8 > all.length && matches.every(([, n], at) => +n === at + 1);
  // What follows the last line break is given a number too.
  return isWhole ? linesOf(matches.map(([, , text]) => text).join("\n")) : undefined;
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
