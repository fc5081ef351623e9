// Which checks stand failed at each point of a run.

import { runsCommand, shellCommandOf } from "../link/actions/access.ts";
import { failingLines, failureInCheck } from "../link/actions/failure-in-check.ts";
import { NOT_CODE } from "../link/actions/check-edges.ts";
import { remembered } from "../common/remembered.ts";
import { type Event, isAction } from "../read/event.ts";
import { leavesOf, nameWords, textOf } from "../read/payloads.ts";

const namesCheckResult = remembered((tool) =>
  /\b(?:ci|tests?|checks|pipeline|build|lint|validate|verify|health|healthcheck|smoke)\b/.test(nameWords(tool).join(" ")),
);

/** A check that the agent ran, or one whose result it looked up. */
export function isCheck(event: Event): boolean {
  return event.kind === "validation" || (event.kind === "tool" && !event.effect && namesCheckResult(event.name));
}

export function hasFailed(check: Event): boolean {
  return check.kind === "validation" ? check.status === "error" : failureInCheck(check.output) !== undefined;
}

export const changesCode = ({ writes, status }: Event): boolean =>
  status !== "error" && !!writes?.some(({ id }) => id.startsWith("file:") && !NOT_CODE.test(id));

export type Family = "test" | "lint" | "build";

export function familyOf(check: Event): Family {
  const words = `${check.name} ${shellCommandOf(check) ?? ""}`;
  if (/test|spec|jest|mocha|tox|prueba/i.test(words)) return "test";
  return /lint|ruff|biome|flake8|clippy|rubocop|\bvet\b/i.test(words) ? "lint" : /build|compile|tsc|type|mypy|pyright|package/i.test(words) ? "build" : "test";
}

/** Whether a check that passed covers what had failed: it is as wide, or it names what failed. */
export function covers(passed: Event, failed: Event): boolean {
  if (!failed.inferred?.includes("kind") && failed.kind === "validation")
    return passed.name === failed.name && passed.target === failed.target;
  const [family, failedFamily] = [familyOf(passed), familyOf(failed)];
  if (family !== failedFamily && !(failedFamily === "build" && family === "test" && !/tsc|type|mypy/.test(textOf(failed.input)) && /\b(?:go|cargo|mvn|gradlew?|dotnet) /.test(textOf(passed.input)))) return false;
  const failure = `${textOf(failed.input)} ${failingLines(failed.output).join(" ") || textOf(failed.output ?? failed.error)}`;
  const scope = scopeOf(passed);
  return scope.length === 0 || scope.some((name) => failure.includes(name));
}

const SKIPS = /--(?:deselect|ignore|skip|exclude)\b|-k ["']?not\b/;

/** The files, packages or tests to which a check was narrowed. */
function scopeOf(check: Event): string[] {
  const command = shellCommandOf(check);
  if (command !== undefined && SKIPS.test(command)) return ["\n\n"];
  const words =
    command === undefined
      ? leavesOf(check.input).flatMap(({ key, value }) => (/path|file|filter|package|suite|target|pattern/i.test(key) ? `${value}` : []))
      : (command.split(/&&|;/).at(-1) ?? "").split("|")[0].split(" ").slice(1).filter((word) => /[/.:]|test_/.test(word) && !/^-|>/.test(word));
  return words.flatMap((word) => word.split(/[/:]/).findLast((part) => /\w/.test(part) && !/^(?:all|tests?|src)$/.test(part)) ?? []);
}

/** A step that may have run the checks in a way that we do not know: a script, or a sub-agent. */
export function mayHaveChecked(event: Event): boolean {
  if (!isAction(event) || event.status !== "ok" || isCheck(event) || changesCode(event)) return false;
  const result = textOf(event.output).slice(-2000);
  const showsPass = /\b(?:passed|passing|0 errors|0 failures|succeeded|successful(?:ly)?|built in|all green)\b|^(?:OK|ok |PASS)/m.test(result);
  return showsPass && (runsCommand(event) || !event.effect) && failingLines(event.output).length === 0;
}
