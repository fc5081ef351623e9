import type { Diff, DiffRow } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { align, type Pair } from "./align.ts";
import type { Move, Outline, Passed } from "./outline.ts";
import { partings } from "./partings.ts";

const ARGUMENTS_SHOWN = 10;

type Differing = { path: string; a?: Passed; b?: Passed };

export function diff(a: Outline, b: Outline): Diff {
  const { pairs, moved, exact } = align(a.moves, b.moves);
  const counterparts = new Map(pairs.flatMap(({ a, b }) => (a && b ? [[a.step.id, b.step.id]] : [])));
  const rows = pairs.map((pair) => ({
    a: pair.a?.step ?? null,
    b: pair.b?.step ?? null,
    ...changeOf(pair, moved, counterparts),
  }));
  const moves = [...a.moves, ...b.moves];
  const caveats: [boolean, string][] = [
    [a.run.task !== b.run.task, "The runs do not name the same task."],
    [moves.every((move) => move.isTalk), "Neither run records an action, and the meaning of words is not compared."],
    [moves.some((move) => move.isBlank), "Some calls have no recorded arguments, and are compared by name alone."],
    [
      rows.some(({ a, change }) => a?.effect && change === "reworded"),
      "Some effects were worded differently, and the meaning of words is not compared.",
    ],
    [!exact, "The runs differ too much for an exact alignment, so they were aligned piece by piece."],
  ];
  return {
    a: a.run,
    b: b.run,
    ...partings(rows),
    rows,
    caveats: caveats.flatMap(([holds, text]) => (holds ? text : [])),
  };
}

function changeOf({ a, b }: Pair, moved: Set<Move>, counterparts: Map<string, string>): Omit<DiffRow, "a" | "b"> {
  if (!a || !b) {
    const move = (a ?? b) as Move;
    return { change: move.isTalk ? "extra-talk" : moved.has(move) ? "moved" : "unmatched" };
  }
  const differing = a.isBlank || b.isBlank ? [] : differingArguments(a, b);
  if (differing.length > 0) {
    const isCopied = ({ a, b }: Differing): boolean =>
      a?.source !== undefined &&
      a.source.path === b?.source?.path &&
      counterparts.get(a.source.event) === b.source.event;
    const chosen = differing.filter((one) => !isCopied(one));
    const isNewId = ({ a }: Differing): boolean => a?.source?.isNewId === true;
    const copied = differing.filter(isCopied);
    // What was copied from a lookup is no choice, but in an effect it is what was paid, and to whom.
    const telling = [...chosen, ...(a.step.effect || chosen.length === 0 ? copied.filter((one) => !isNewId(one)) : [])];
    const shown = (telling.length > 0 ? telling : differing).slice(0, ARGUMENTS_SHOWN);
    const amounts = telling.length > 0 ? [] : differingAmounts(a, b);
    if (amounts.length > 0) return { change: "result", amounts };
    return {
      change: chosen.length > 0 ? "arguments" : "inherited",
      arguments: shown.map(({ path, a, b }) => ({ path, a: a?.shown, b: b?.shown })),
      ...(telling.length === 0 && { onlyNewIds: true }),
    };
  }
  if (a.result !== b.result) {
    const amounts = differingAmounts(a, b);
    return { change: "result", ...(amounts.length > 0 && { amounts }) };
  }
  return { change: a.input === b.input || a.isBlank || b.isBlank ? "same" : "reworded" };
}

function differingAmounts(a: Move, b: Move): NonNullable<DiffRow["amounts"]> {
  return Object.keys(a.amounts)
    .filter((path) => path in b.amounts && `${a.amounts[path]}` !== `${b.amounts[path]}`)
    .slice(0, ARGUMENTS_SHOWN)
    .map((path) => ({ path, a: a.amounts[path], b: b.amounts[path] }));
}

function differingArguments(a: Move, b: Move): Differing[] {
  const [left, right] = [a, b].map((move) => new Map(move.arguments.map((passed) => [passed.path, passed])));
  return unique([...left.keys(), ...right.keys()])
    .map((path) => ({ path, a: left.get(path), b: right.get(path) }))
    .filter(({ a, b }) => a?.digest !== b?.digest || contradicts(a?.stated, b?.stated));
}

/** One text may say more than another. They disagree if each has a value of one type that the other lacks. */
function contradicts(a: Passed["stated"] = [], b: Passed["stated"] = []): boolean {
  const ownTypes = (own: typeof a, other: typeof a): string[] =>
    own.filter(({ text }) => !other.some((value) => value.text === text)).map(({ type }) => type);
  const types = ownTypes(a, b);
  return ownTypes(b, a).some((type) => types.includes(type));
}
