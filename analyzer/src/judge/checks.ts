// Which checks stand failed at each point of a run.

import { remembered } from "../common/remembered.ts";
import { runsCommand, shellCommandOf } from "../link/actions/access.ts";
import { NOT_CODE } from "../link/actions/check-edges.ts";
import { essentialInput } from "../link/actions/essentials.ts";
import { failingLines, failureInCheck } from "../link/actions/failure-in-check.ts";
import { verbOf } from "../link/actions/verbs.ts";
import { type Event, isAction } from "../read/event.ts";
import { leavesOf, nameWords, textOf } from "../read/payloads.ts";

const namesCheck = remembered((tool) =>
  /\b(?:ci|tests?|\w{0,20}checks?|pipeline|build|lint|validate|verify|health|healthcheck|smoke|scan)\b/.test(
    nameWords(tool).join(" "),
  ),
);
/** How a test runner sums up. */
const REPORT =
  /^\W{0,4}(?:PASS|FAIL|ok {2}|Tests?:|Tests run:)|\b\d{1,6} (?:tests? )?(?:passed|failed|passing|failing)\b|\bPASS=\d|\b\d{1,6} (?:tests?|examples?), |\b0 (?:errors|failures)\b|^\d{1,6} violations?\b/m;

/** A check that the agent ran, by any command or tool, or one whose result it looked up. */
export function isCheck(event: Event): boolean {
  if (event.kind !== "tool") return event.kind === "validation" && !event.purpose;
  if (!event.effect && namesCheck(event.name)) return true;
  const readsOnly =
    verbOf(event.name)?.writes === false ||
    (!event.effect && /^(?:cat|tail|head|grep|rg|sed|git)\b/.test(event.target ?? ""));
  return !readsOnly && typeof event.output === "string" && REPORT.test(event.output.slice(-1500));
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
  return /lint|ruff|biome|flake8|clippy|rubocop|\bvet\b/i.test(words)
    ? "lint"
    : /build|compile|tsc|type|mypy|pyright|package/i.test(words)
      ? "build"
      : "test";
}

/** Their tests compile everything first. */
const COMPILING_RUNNER = /\b(?:go|cargo|mvn|gradlew?|dotnet) /;
const RAN_NONE = /no tests? (?:ran|found|match|to run|were)|\bran 0 tests|collected 0 items|tests are skipped/i;
const SKIPS = / --?(?:deselect|ignore|skip|exclude|DskipTests|testPathIgnorePatterns)\b|-k ["']?not\b|=["']?!/;

/** Whether a check that passed covers what had failed: it is as wide, or it names what failed. */
export function covers(passed: Event, failed: Event): boolean {
  if (failed.kind === "validation" && !failed.inferred?.includes("kind"))
    return passed.name === failed.name && passed.target === failed.target;
  if (passed.kind === "tool" && !runsCommand(passed) && !runsCommand(failed) && failed.kind === "tool")
    return (
      passed.name === failed.name || /\b(?:ci|pipeline)\b/.test(nameWords(`${passed.name} ${failed.name}`).join(" "))
    );
  const [call, failedCall] = [textOf(essentialInput(passed)), textOf(essentialInput(failed))];
  const isOfKind =
    familyOf(passed) === familyOf(failed) ||
    (familyOf(failed) === "test" && /Tests run: [1-9]/.test(textOf(passed.output))) ||
    (familyOf(failed) === "build" && COMPILING_RUNNER.test(call));
  if (!isOfKind || RAN_NONE.test(textOf(passed.output).slice(-2000)) || (SKIPS.test(call) && !SKIPS.test(failedCall)))
    return false;
  const failure = `${failedCall} ${failingLines(failed.output).join(" ") || textOf(failed.output ?? failed.error)}`;
  const scope = scopeOf(passed);
  return scope.length === 0 || scope.some((name) => failure.includes(name));
}

/** The files, packages or tests to which a check was narrowed. */
function scopeOf(check: Event): string[] {
  const command = shellCommandOf(check);
  const words =
    command === undefined
      ? leavesOf(check.input).flatMap(({ key, value }) =>
          /path|file|filter|package|suite|target|pattern/i.test(key) ? `${value}` : [],
        )
      : (command.split(/&&|;/).at(-1) ?? "")
          .split("|")[0]
          .split(" ")
          .slice(1)
          .filter((word) => /[/.:]|test_/.test(word) && !/^-|>/.test(word));
  return words.flatMap(
    (word) => word.split(/[/:]/).findLast((part) => /\w/.test(part) && !/^(?:all|tests?|src)$/.test(part)) ?? [],
  );
}

/** A step that may have run the checks in a way that we do not know: a script, or a sub-agent. */
export function mayHaveChecked(event: Event): boolean {
  if (!isAction(event) || event.status !== "ok" || isCheck(event) || changesCode(event)) return false;
  const result = textOf(event.output).slice(-2000);
  const showsPass =
    /\b(?:passed|passing|0 errors|0 failures|succeeded|successful(?:ly)?|built in|all green)\b|^(?:OK|ok |PASS)/m.test(
      result,
    );
  return (
    showsPass &&
    (runsCommand(event) || (!event.effect && !verbOf(event.name))) &&
    failingLines(event.output).length === 0
  );
}
