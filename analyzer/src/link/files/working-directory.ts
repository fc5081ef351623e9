import { isObject } from "@headwater/model";
import { text } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";
import type { Access } from "../actions/access.ts";
import { inFolder, isRooted } from "./paths.ts";

/** Each is empty while the trace has not shown it. */
export interface Folders {
  /** As the trace last stated it. */
  session: string;
  /** Where `cd` has taken a shell that stays open. Sub-agents share it. */
  shell: string;
}

const ATTRIBUTE = "process.working_directory";
/** How harnesses tell the model where it is. */
const TOLD = /<cwd>([^<\n]{1,400})<\/cwd>|^[ -]{0,3}(?:primary |current )?working directory: (\S[^\n]{0,400})$/im;
const RESET = /^Shell cwd was reset to (.+)$|^\[Current working directory: (.+)\]$/m;
const FOLDER_KEYS = ["workdir", "cwd", "working_directory", "workingDirectory", "working_dir", "directory", "dir_path"];
/** Most harnesses start a new shell for each command. These keep one. */
const KEEPS_SHELL = /^(?:Bash|execute_bash|bash_command)$/;
const ONLY_CD = /^cd [^;&|\n]+\n?$/;

/** Takes note of a working directory that the event states. */
export function noteFolder(folders: Folders, { span, kind, role, input }: Event): void {
  const told = kind === "input" && role === "system" && typeof input === "string" ? TOLD.exec(input) : null;
  const own = text(span.attributes[ATTRIBUTE]) ?? told?.[1] ?? told?.[2];
  const stated = (own ?? text(span.resource[ATTRIBUTE]))?.trim();
  // Every span repeats its resource, which says nothing of a `cd` since.
  if (stated && isRooted(stated) && (own || stated !== folders.session)) folders.session = folders.shell = stated;
}

/** The folder against which a call's paths resolve. */
export function folderOf(folders: Folders, { input }: Event, { command }: Access): string {
  const base = command === undefined ? folders.session : folders.shell;
  const own = command !== undefined && isObject(input) && FOLDER_KEYS.map((key) => text(input[key])).find(Boolean);
  return own ? inFolder(base, own) : base;
}

/** Takes note of where a command that began in `folder` left the shell. */
export function followShell(folders: Folders, event: Event, { command, movesTo }: Access, folder: string): void {
  if (command === undefined || folder !== folders.shell) return;
  const said = typeof event.output === "string" ? event.output : "";
  const reset = RESET.exec(said.slice(-600));
  const shown = reset?.[1] ?? reset?.[2] ?? (/^pwd(?: &&|;|$)/.test(command) && !movesTo && /^\/.*/.exec(said)?.[0]);
  if (shown) folders.shell = shown;
  else if (movesTo && (KEEPS_SHELL.test(event.name) || ONLY_CD.test(command)) && !/\bcd:/.test(said.slice(0, 600)))
    folders.shell = movesTo.includes("$") ? "" : inFolder(folder, movesTo);
}

export function resolved(folder: string, id: string): string {
  return id.startsWith("file:") ? `file:${inFolder(folder, id.slice(5))}` : id;
}
