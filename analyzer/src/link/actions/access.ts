import { isObject, type Json, type JsonObject } from "@headwater/model";
import { remembered } from "../../common/remembered.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, leavesOf, nameWords } from "../../read/payloads.ts";
import { inFolder } from "../files/paths.ts";
import { replacementsIn } from "../files/replacements.ts";
import { isMemoryTool, memoriesOf } from "./memory.ts";
import { shellAccess } from "./shell.ts";
import { sqlAccess } from "./sql.ts";
import { verbOf } from "./verbs.ts";

/** What a tool call does to the world, as far as its name and arguments show. */
export interface Access {
  /** Resource ids, such as `file:src/app.ts`, `table:orders`, `table:orders#7` or `record:ORD-1`. */
  reads: string[];
  writes: string[];
  /** If it tries to change the world: how we can tell. */
  change?: string;
  /** It runs tests or a checker. */
  checks?: boolean;
  /** It only fetches, so its result is somebody else's text. */
  fetches?: boolean;
  /** It ends in a search, which exits with 1 when it finds nothing. */
  searches?: boolean;
  /** What it acts on, which a retry shares. */
  target?: string;
  /** The line that it hands to a shell, and the folder to which that changes. */
  command?: string;
  movesTo?: string;
}

const SHELL_TOOL =
  /\b(?:bash|shell|sh|zsh|terminal|cmd|exec|command|powershell|console|consola|konsole|cli)\b|^(?:run|execute|ejecutar|executar|executer|ausfuehren)$/;
const DRY_RUN = /^(?:dry[-_]?run|preview|simulate|validate_?only|vorschau|anteprima|simular|simulation)$/i;
const COMMAND_KEY = /^(?:command|cmd|program)$/;
export const FILE_KEY =
  /^(?:(?:file|notebook|target|absolute|relative)[_ ]?)?(?:path|file|filename|name|pfad|datei|ruta|archivo|chemin|fichier|caminho|arquivo)$/i;
const RECIPIENT_KEY =
  /^(?:to|recipient|payee|beneficiary|(?:to_?)?(?:account|address|user)|iban|card|email|phone|username|customer|channel|host)$/i;
export const PATCH_KEY = /^(?:patch|patch_?text|diff|input|)$/i;
const PATCHED_FILE = /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ b\/)(.+)$/gm;

const namesShell = remembered((name) => SHELL_TOOL.test(nameWords(name).join(" ")));
const RUNS = /^(?:run|exec|execute|ausfuehren|ejecutar|lancer|executer|rodar|executar|esegui)$/;
const CHECK = /^(?:tests?|testes|pruebas|specs?|pytest|jest|lint|linter|typecheck|build|checks|ci|validation)$/;
const namesCheck = remembered((name) => {
  const words = nameWords(name);
  const isBare = /^(?:(?:\w+ )?(?:tests?|lint)|(?:build|compile|typecheck)(?: project| app)?)$/.test(words.join(" "));
  return isBare || (words.some((word) => RUNS.test(word)) && words.some((word) => CHECK.test(word)));
});

export function accessOf(event: Event): Access {
  const leaves = leavesOf(event.input);
  const field = (key: RegExp): string | undefined =>
    leaves.find((leaf) => key.test(leaf.key) && typeof leaf.value === "string")?.value as string | undefined;

  if (isDryRun(event)) return { reads: [], writes: [], fetches: true };
  const command = shellCommandOf(event);
  if (command !== undefined && !command.includes("*** Begin Patch")) return { ...shellAccess(command), command };
  const statement = field(/^(?:sql|q|query|statement|)$/i);
  const sql = statement && sqlAccess(statement);
  if (sql) return { ...sql, target: sql.writes[0] ?? sql.reads[0], fetches: !sql.change };
  const patch = command ?? field(PATCH_KEY);
  const folder = (command && shellAccess(command.split("*** Begin Patch")[0]).movesTo) ?? "";
  const patched = Array.from(
    patch?.matchAll(PATCHED_FILE) ?? [],
    ([, path]) => `file:${inFolder(folder, path.trim())}`,
  );
  if (patched.length > 0)
    return { reads: patched, writes: patched, change: "it applies a patch", target: patched[0], command };

  const method = field(/^(?:http_?)?method$/i) ?? `${event.span.attributes["http.request.method"] ?? ""}`;
  const operation = verbOf(field(/^(?:command|action|operation)$/i) ?? "") ?? verbOf(event.name);
  const isHttp = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE)$/i.test(method);
  const writes = isHttp ? !/^(?:GET|HEAD)$/i.test(method) && operation?.verb !== "search" : operation?.writes;
  const resource = resourceOf(leaves);
  if (isMemoryTool(event.name) && writes !== undefined && !resource?.startsWith("file:")) {
    const memories = memoriesOf(event, writes);
    const change = writes ? "it writes to the agent's memory" : undefined;
    return {
      reads: writes ? [] : memories,
      writes: writes ? memories : [],
      change,
      fetches: !writes,
      target: memories[0],
    };
  }
  const resources = resource ? [resource] : [];
  if (!writes && resource?.startsWith("file:") && replacementsIn(event.input).length > 0)
    return { reads: resources, writes: resources, change: "it replaces text in a file", target: resource };
  if (!writes)
    return {
      reads: resources,
      writes: [],
      target: resource,
      fetches: writes === false && operation?.verb !== "test",
      checks: namesCheck(event.name) && (writes === undefined || operation?.verb === "test"),
    };
  const change = isHttp
    ? `it makes an HTTP ${method.toUpperCase()} request`
    : `its name or operation says "${operation?.verb}"`;
  const overwrites = /^(?:write|create|save|put)$/.test(operation?.verb ?? "");
  const sendsFile = /^(?:upload|send|email)$/.test(operation?.verb ?? "") && resource?.startsWith("file:");
  return {
    reads: overwrites ? [] : resources,
    writes: sendsFile ? [] : resources,
    change,
    target: resource ?? field(RECIPIENT_KEY),
  };
}

/** Working on files and running commands is how a coding agent explores. It repeats itself, and meets errors, all the time. */
export const isRoutine = (event: Event): boolean => !!event.target?.startsWith("file:") || runsCommand(event);

export function isDryRun({ input }: Event): boolean {
  return marksDryRun(input);
}

export function marksDryRun(payload: Event["input"]): boolean {
  return isObject(payload) && Object.keys(payload).some((key) => payload[key] === true && DRY_RUN.test(key));
}

/** Whether it hands a command or a program to something that runs it, be that a shell or not. */
export function runsCommand(event: Event): boolean {
  return shellCommandOf(event) !== undefined || leavesOf(event.input).some(({ key }) => COMMAND_KEY.test(key));
}

/** A shell is known by its tool's name, or else by the program that its one argument starts with. */
export function shellCommandOf({ name, input }: Event): string | undefined {
  const words = isObject(input) && (input.args ?? input.argv ?? input.params);
  const program = isObject(input) && (input.program ?? input.command);
  if (typeof program === "string" && Array.isArray(words))
    return /^-l?c$/.test(`${words[0]}`) ? `${words[1]}` : [program, ...words].join(" ");
  const isShell = namesShell(name);
  if (!isShell && (!isObject(input) || verbOf(name))) return undefined;
  const named =
    isShell && isObject(input)
      ? (input.command ?? input.cmd ?? input.keystrokes ?? input.script ?? input.code)
      : undefined;
  const given = isObject(input) ? (named ?? onlyValueOf(input)) : input;
  const command = Array.isArray(given) ? (/^-l?c$/.test(`${given[1]}`) ? `${given[2]}` : given.join(" ")) : given;
  return typeof command === "string" && (isShell || COMMON_PROGRAM.test(command)) ? command : undefined;
}

const COMMON_PROGRAM =
  /^(?:ls|cat|grep|rg|sed|cp|mv|rm|mkdir|echo|curl|git|gh|npm|npx|pnpm|yarn|pip|python3?|pytest|cargo|mvn|gradle|dotnet|docker|helm|terraform|psql|sudo|[a-z]{1,12}ctl|(?:head|tail) \S{0,80}[-./]|(?:make|go|mix|swift|bundle) (?:test|check|build|exec))(?: |$|\b(?<=[-./]))/;

function onlyValueOf(fields: JsonObject): Json | undefined {
  const [value, ...others] = Object.values(fields);
  return others.length === 0 ? value : undefined;
}

/** The file, page or record that the first identifying argument names. */
function resourceOf(leaves: Leaf[]): string | undefined {
  for (const { key, path, value } of leaves) {
    if (path.lastIndexOf("/") > 0 || value === "" || (typeof value !== "string" && typeof value !== "number")) continue;
    const text = `${value}`;
    if (text.length > 400) continue;
    if (/^https?:\/\/\S+$/.test(text)) return text;
    if (FILE_KEY.test(key) && (key !== "name" || /\.\w{1,5}$/.test(text))) return `file:${text.replace(/^\.\//, "")}`;
    const words = nameWords(key);
    if (!["id", "key", "number", "sku", "ref"].includes(words.at(-1) ?? "") || words[0] === "idempotency") continue;
    // A short number is unique only among its own kind.
    return /^\d{1,4}$/.test(text) ? `record:${words.slice(0, -1).join("_")}/${text}` : `record:${text}`;
  }
  return undefined;
}
