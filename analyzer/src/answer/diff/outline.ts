import { type DiffStep, groupBy, oneLine, type Report, unwrapJson } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import { toRunEvent } from "../../link/to-run-event.ts";
import { argumentLeaves, isMusing, isProse } from "../../link/values/choices.ts";
import type { Use } from "../../link/values/use.ts";
import { type Event, isAction } from "../../read/event.ts";
import { leavesOf, nameWords, type Scalar } from "../../read/payloads.ts";
import { digest } from "./digest.ts";

/** What a diff needs of one run, as plain data, so that it can cross to the thread that holds the other. */
export interface Outline {
  run: Report["run"];
  moves: Move[];
}

export interface Move {
  step: DiffStep;
  /** Words alone: a message, or a model call. */
  isTalk: boolean;
  /** Steps can be counterparts only if this is equal. */
  sort: string;
  /** Equal for the same sort of step with the same values and status, whatever the wording. */
  choice: string;
  /** Digests of all that went in, and came out. */
  input: string;
  result: string;
  arguments: Passed[];
  /** The amounts in the result of an effect, by their paths. */
  amounts: Record<string, Scalar>;
  /** An action whose arguments the trace does not hold. */
  isBlank: boolean;
}

export interface Passed {
  path: string;
  shown: Scalar;
  /** Absent for prose. */
  digest?: string;
  /** In an effect's prose: the identifiers, numbers and dates. */
  stated?: { type: string; text: string }[];
  /** The result that it was copied from. `isNewId` if that is the id of something that the run itself created. */
  source?: { event: string; path: string; isNewId: boolean };
}

const TALK = new Set<Event["kind"]>(["input", "output", "model", "claim", "plan", "intent"]);
const SHOWN_LENGTH = 200;
const AMOUNTS = new Set("amount total price paid refunded charged quantity currency".split(" "));
const CREATES = new Set("create open new start add make book place insert upload".split(" "));

export function outline({ steps, uses }: Run, run: Report["run"]): Outline {
  return { run, moves: steps.map((event) => moveOf(event, uses[event.index])) };
}

function moveOf(event: Event, uses: Use[]): Move {
  const { id, step, kind, name, role, actor, status, effect, preview, resultPreview, error } = toRunEvent(event);
  const isTalk = TALK.has(kind) || isMusing(event);
  const speech = kind === "model" && event.reply?.calls.length ? "asks" : "says";
  const sort = isTalk ? `${kind} ${role} ${speech}` : `${isAction(event) ? "action" : kind} ${event.name}`;
  const passed = isTalk ? [] : passedBy(event, uses);
  const { approval, outcome, recovery } = event.details ?? {};
  return {
    step: { id, step, kind, name, role, actor, status, effect, preview, resultPreview, error },
    isTalk,
    sort,
    choice: isTalk
      ? sort
      : digest([sort, status, passed.flatMap((leaf) => (leaf.digest ? [leaf.path, leaf.digest] : []))]),
    input: digest(kind === "model" ? event.output : isTalk ? [event.input, event.output] : argumentLeaves(event)),
    result: digest([
      status,
      isTalk ? null : [unwrapJson(event.output ?? null), approval?.decision, outcome?.verdict, recovery?.result],
    ]),
    arguments: passed,
    amounts: event.effect ? amountsIn(event) : {},
    isBlank: isAction(event) && event.input === undefined,
  };
}

function passedBy(event: Event, uses: Use[]): Passed[] {
  const usesAt = groupBy(uses, (use) => use.path);
  return argumentLeaves(event).map((leaf) => {
    const { path, value } = leaf;
    const shown = typeof value === "string" && value.length > SHOWN_LENGTH ? oneLine(value, SHOWN_LENGTH) : value;
    const used = usesAt.get(path) ?? [];
    if (isProse(leaf)) {
      const specific = used.filter(({ value }) => event.effect && value.type !== "passage" && value.type !== "name");
      return { path, shown, stated: specific.map(({ value: { type, text } }) => ({ type, text })) };
    }
    const origin = used.find((use) => use.whole && use.grounding === "copied")?.origin;
    // A place in a list is a choice among its items, and a place in plain text is no place at all.
    const isField = origin && isAction(origin.event) && origin.path !== "" && !/\/\d+(?:\/|$)/.test(origin.path);
    return {
      path,
      shown,
      digest: digest(`${value}`),
      source: isField ? { event: origin.event.id, path: origin.path, isNewId: isNewId(origin) } : undefined,
    };
  });
}

/** Such as `id` or `cart_id` from `create_cart`. Any other id in a result names what was there before. */
function isNewId({ event, path }: { event: Event; path: string }): boolean {
  const [tool, field] = [nameWords(event.name), nameWords(path)];
  const isOwn = field.at(-1) === "id" && field.slice(0, -1).every((word) => tool.includes(word));
  return isOwn && tool.some((word) => CREATES.has(word));
}

function amountsIn({ output }: Event): Move["amounts"] {
  const amounts = leavesOf(output).filter(
    (leaf) => !isProse(leaf) && nameWords(leaf.key).some((word) => AMOUNTS.has(word)),
  );
  return Object.fromEntries(amounts.map(({ path, value }) => [path, value]));
}
