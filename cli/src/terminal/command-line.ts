import { basename, delimiter, dirname, relative } from "node:path";
import { clean } from "./clean.ts";

/** One word that a shell reads back as exactly this text. */
export function shellQuote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (process.platform === "win32") return `"${word.replaceAll('"', '""')}"`;
  if (clean(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const escaped = (byte: number): string => `\\x${byte.toString(16).padStart(2, "0")}`;
  return `$'${word.replace(/[^\w ./-]/gu, (character) => [...Buffer.from(character)].map(escaped).join(""))}'`;
}

/** The words that start this program again. From a clone or a local install, `headwater` is not on the PATH. */
function program(): string[] {
  const [, script] = process.argv;
  const onPath = basename(script) === "headwater" && process.env.PATH?.split(delimiter).includes(dirname(script));
  if (onPath) return process.env.npm_command === "exec" ? ["npx", "headwater"] : ["headwater"];
  const nearby = relative(process.env.INIT_CWD ?? ".", script);
  return ["node", nearby.startsWith("..") ? script : nearby];
}

/** A command of ours, ready to paste. */
export function commandLine(name: string, operands: string[] = [], flags: string[] = []): string {
  const looksLikeFlag = operands.some((operand) => /^-./.test(operand));
  const rest = looksLikeFlag ? [...flags, "--", ...operands] : [...operands, ...flags];
  return [...program(), name, ...rest].map(shellQuote).join(" ");
}
