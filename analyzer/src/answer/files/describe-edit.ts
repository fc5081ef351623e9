import { capitalized, type FileHistory, groupBy, listed, type Statement, stepName } from "@headwater/model";
import { hasFailed } from "../../judge/checks.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, ids } from "../../read/event.ts";
import { answered } from "../why/grounds.ts";
import { inferred, stated } from "../why/statements.ts";
import { trigger } from "../why/trigger.ts";
import type { Change } from "./changes.ts";
import type { Line } from "./replay.ts";

export type Edit = { event: Event; change: Change; isSure: boolean };
type Described = FileHistory["edits"][number];

interface Setting {
  /** The file as the run left it, if that is known. */
  lines: Line[] | undefined;
  /** All of the run's. */
  checks: Event[];
  /** The edit at which the checks of this one end. */
  next: Event | undefined;
}

const DEEDS: Record<Change["kind"], string> = {
  write: "wrote the whole file",
  append: "added to its end",
  insert: "inserted text",
  replace: "replaced text",
  patch: "patched it",
  delete: "removed it",
  unseen: "changed it in a way that the trace does not show",
};

export function describeEdit(run: Run, { event, change, isSure }: Edit, { lines, checks, next }: Setting): Described {
  const own = lines && change.kind !== "unseen" ? stretchesOf(lines, event) : null;
  const errors = event.causes.filter(({ relation }) => relation === "responds-to");
  const after = checks.filter(({ index }) => index > event.index && index < (next?.index ?? Infinity));
  const setOff = trigger(run, event, []).statements.filter(({ text }) => !text.startsWith("The run began"));
  const { request } = event;
  const isRequestTold = !request || setOff.some(({ events }) => events.includes(request.id));
  const deed = isSure ? DEEDS[change.kind] : "may have changed it";
  return {
    event: event.id,
    summary: `${capitalized(stepName(event))} ${deed}.${own && change.kind !== "delete" ? ` ${remains(own)}` : ""}`,
    lines: own,
    request: request?.id ?? null,
    errors: ids(errors.map(({ from }) => from)),
    checks: ids(after),
    statements: [
      ...(isRequestTold ? [] : [stated(`The request, at step ${request.step}, was ${quoted(request.input)}`, request)]),
      ...setOff,
      ...errors.map(answered),
      ...checksAfter(event, after, next),
    ],
  };
}

function stretchesOf(lines: Line[], edit: Event): NonNullable<Described["lines"]> {
  const stretches: NonNullable<Described["lines"]> = [];
  for (const [at, { source }] of lines.entries()) {
    if (!("edit" in source) || source.edit !== edit) continue;
    const open = stretches.at(-1);
    if (open?.last === at) open.last++;
    else stretches.push({ first: at + 1, last: at + 1 });
  }
  return stretches;
}

function remains(stretches: NonNullable<Described["lines"]>): string {
  if (stretches.length === 0) return "No line of the final file is its own.";
  const words = listed(
    stretches.map(({ first, last }) => (first === last ? `${first}` : `${first}-${last}`)),
    8,
  );
  return /^\d+$/.test(words) ? `Line ${words} is its own.` : `Lines ${words} are its own.`;
}

/** The trace does not show what a check covers, so these say only that it ran, unless its error points here. */
function checksAfter(edit: Event, checks: Event[], next: Event | undefined): Statement[] {
  if (checks.length === 0)
    return [stated(next ? `No check ran before the next edit, at step ${next.step}.` : "No check ran after it.")];
  const outcomeOf = (check: Event): string =>
    check.status === "ok" && hasFailed(check) ? "reported a failure" : ending(check);
  const pointsHere = ({ causes }: Event): boolean =>
    causes.some(({ from, relation }) => from === edit && relation === "quotes");
  const alike = groupBy(checks, (check) => `${check.name} ${check.subject} ${outcomeOf(check)} ${pointsHere(check)}`);
  // The last word on it comes last.
  const groups = [...alike.values()].sort((a, b) => a[a.length - 1].index - b[b.length - 1].index);
  return groups.map(([check, ...others]) => {
    const again = others.length > 0 ? ` So did ${listed(others.map(({ step }) => `step ${step}`))}.` : "";
    const text = `After it, ${stepName(check)} ${outcomeOf(check)}.${again}`;
    if (pointsHere(check)) return inferred(`${text} The error points to this edit.`, check, ...others);
    return (check.inferred?.includes("status") || check.kind === "tool" ? inferred : stated)(text, check, ...others);
  });
}
