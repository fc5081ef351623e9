// A check's condition, in CEL.

// biome-ignore lint/correctness/noNodejsModules: most runs have no check, so the libraries are loaded with the first.
import { createRequire } from "node:module";
import type * as Cel from "@marcbachmann/cel-js";
import type * as Re2 from "re2js";
import { once } from "../../common/once.ts";
import { remembered } from "../../common/remembered.ts";

const load = createRequire(import.meta.url);

/** What a condition can see. */
export interface Scene {
  tool: string;
  args: unknown;
  /** Reading one of these throws if it is not known. */
  readonly result: unknown;
  readonly now: Date;
  ok: boolean;
  calls: unknown[];
  said: string[];
  known(id: unknown): unknown;
}

/** A function's handler is not given the context. Evaluation is synchronous, so this stands in for it. */
let scene: Scene;

/** The library's own `matches` backtracks. This name is as long, so that an error keeps its place in the text. */
const LINEAR_MATCHES = "match_r";

const patternOf = remembered((source) => (load("re2js") as typeof Re2).RE2JS.compile(source));

const environment = once(() => {
  const { Environment } = load("@marcbachmann/cel-js") as typeof Cel;
  const limits = { maxAstNodes: 1000, maxDepth: 50, maxListElements: 50, maxMapEntries: 50 };
  const env = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true, limits })
    .registerVariable("tool", "string")
    .registerVariable("args", "dyn")
    .registerVariable("result", "dyn")
    .registerVariable("ok", "bool")
    .registerVariable("calls", "list")
    .registerVariable("said", "list<string>")
    .registerVariable("now", "google.protobuf.Timestamp")
    .registerFunction("known(dyn): dyn", (id) => scene.known(id))
    .registerFunction("time(string): google.protobuf.Timestamp", timeOf)
    .registerFunction("list.sum(): double", (list: unknown[]) =>
      list.reduce<number>((sum, item) => sum + numberOf(item), 0),
    )
    .registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text, source) =>
      patternOf(source).matcher(text).find(),
    );
  // JSON has one kind of number, so a check should not have to tell 2 from 2.0.
  for (const [operator, apply] of Object.entries(ARITHMETIC))
    for (const types of [`double ${operator} int`, `int ${operator} double`])
      env.registerOperator(`${types}: double`, (a, b) => apply(Number(a), Number(b)));
  return env;
});

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

function numberOf(item: unknown): number {
  if (typeof item !== "number" && typeof item !== "bigint") throw new Error("sum() takes a list of numbers");
  return Number(item);
}

/** Records seldom give the zone that `timestamp` demands. Without one, it is UTC. */
function timeOf(text: string): Date {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:[\d:.]{2,15})(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const moment = new Date(`${day}T${time}${zone}`);
  if (Number.isNaN(+moment)) throw new Error(`time() takes an ISO 8601 date or time, and not "${text.slice(0, 40)}"`);
  return moment;
}

const LOOPS = new Set(["all", "exists", "exists_one", "filter", "map"]);
const MAX_NESTED_LOOPS = 3;

function* nodesOf(part: unknown, loops = 0): Generator<[node: Cel.ASTNode, loops: number]> {
  if (Array.isArray(part)) for (const item of part) yield* nodesOf(item, loops);
  if (typeof part !== "object" || part === null || !("op" in part)) return;
  const node = part as Cel.ASTNode;
  yield [node, loops];
  if (node.op === "rcall" && LOOPS.has(node.args[0]))
    yield* [...nodesOf(node.args[1], loops), ...nodesOf(node.args[2], loops + 1)];
  else if (node.op !== "value") yield* nodesOf(node.args, loops);
}

const compiled = remembered((text): Cel.ParseResult | Error => {
  try {
    let source = text;
    for (const [node, loops] of nodesOf(environment().parse(text).ast)) {
      if (loops > MAX_NESTED_LOOPS) return new Error(`Loops may be nested at most ${MAX_NESTED_LOOPS} deep`);
      if (node.op !== "rcall" || node.args[0] !== "matches") continue;
      const [, receiver, [pattern]] = node.args;
      if (pattern?.op === "value") patternOf(`${pattern.args}`);
      source = source.slice(0, receiver.end) + source.slice(receiver.end).replace("matches", LINEAR_MATCHES);
    }
    const program = environment().parse(source);
    const { error, type } = program.check();
    return (
      error ??
      (type === "bool" || type === "dyn" ? program : new Error(`It must give true or false, and gives ${type}`))
    );
  } catch (error) {
    return error as Error;
  }
});

const summaryOf = (error: Error): string => error.message.split("\n")[0].replace(LINEAR_MATCHES, "matches");

/** What is wrong with the condition as it is written, if anything. */
export function mistakeIn(condition: string): string | undefined {
  const program = compiled(condition);
  return program instanceof Error ? summaryOf(program) : undefined;
}

/** Whether it holds, or else why that cannot be told. */
export function evaluate(condition: string, seen: Scene): boolean | string {
  const program = compiled(condition);
  if (program instanceof Error) return summaryOf(program);
  scene = seen;
  try {
    const verdict = program(seen);
    return typeof verdict === "boolean" ? verdict : "it gave neither true nor false";
  } catch (error) {
    return summaryOf(error as Error);
  }
}
