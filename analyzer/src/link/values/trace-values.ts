import { TOKEN_PREFIX } from "@headwater/model";
import { reconsider, type Stream } from "../../common/flow.ts";
import { once } from "../../common/once.ts";
import { push, UndoableMap, willChange } from "../../common/undo.ts";
import type { Event } from "../../read/event.ts";
import { lostToErasure } from "../../read/events/erasures.ts";
import type { Gaps } from "../../read/gaps.ts";
import { nameWords } from "../../read/payloads.ts";
import { Arrivals, lastWorkInside } from "./arrivals.ts";
import { enumMembers, lacksContent, lostContent } from "./capture.ts";
import { type Derivation, deriveDate, deriveNumber, deriveYear } from "./derive.ts";
import { type Holding, Holdings } from "./holdings.ts";
import { KnownNames } from "./known-names.ts";
import {
  type GivenOperands,
  mergeOperands,
  type Operands,
  operandsBeside,
  operandsGiven,
  operandsQuoted,
} from "./operands.ts";
import { holdingsOf, isUnique, originOf, originOfPassage, type Provenance, type User } from "./origin.ts";
import { isGrounded, statedBy, type Use, usesOf } from "./use.ts";

/** For each event, by its index, the values that it relied on and where they came from. */
export function traceValues(events: Stream<Event>, gaps: Gaps): Use[][] {
  const holdings = new Holdings();
  const names = new KnownNames();
  const uses: Use[][] = [];
  events.each((event) => names.learnFrom(event));
  events.inBatches((batch) => {
    names.checkEarlierTexts();
    for (const event of batch) push(uses, usesOf(event, holdings, names));
  });

  const enums = enumMembers(events);
  const isErased = events.conclude(() => gaps.has("content-erased"));
  const arrivals = new Arrivals(lastWorkInside(events));
  // Arguments were settled when the model asked, so calls asked for together cannot feed one another.
  const askerOf = ({ requestedBy, index }: Event): Event | undefined =>
    requestedBy && requestedBy.index < index ? requestedBy : undefined;
  const askedFor = new UndoableMap<Event, Event[]>();
  events.each((event) => {
    const asker = askerOf(event);
    if (!asker) return;
    askedFor.append(asker, event);
    reconsider(asker);
  });

  const tracer = new Tracer(uses, holdings, enums, isErased);
  const trace = (event: Event): void => {
    for (const source of arrivals.before(event)) tracer.receive(source);
    if (lacksContent(event) && !lostToErasure(event.span)) {
      gaps.add("content-not-captured", "The content of {n} was not captured, so no value can be traced to it.", event);
    }
    if (!askerOf(event)) tracer.state(event, event);
    for (const call of askedFor.get(event) ?? []) tracer.state(call, event);
  };
  events.inBatches(
    (batch) => {
      holdings.recall();
      batch.forEach(trace);
    },
    { state: [arrivals, tracer.now] },
  );
  return uses;
}

/** How many of the latest steps may supply the operands of a sum. */
const OPERAND_STEPS = 12;
/** For how many values of one step a derivation is sought. */
const MAX_DERIVED = 200;
/** Under these names, plain words identify someone or somewhere, and so need a source. */
const NAMING_KEYS = new Set(
  "id name user username recipient payee customer owner account address street city email".split(" "),
);

interface Moment {
  latest: { event: Event; given: boolean }[];
  instructions?: Event;
  modelHasSpoken: boolean;
  contentIsMissing: boolean;
}

class Tracer {
  readonly now: Moment = { latest: [], modelHasSpoken: false, contentIsMissing: false };
  private readonly givenOperands = new UndoableMap<Event, GivenOperands>();

  constructor(
    private readonly uses: Use[][],
    private readonly holdings: Holdings,
    private readonly enums: Set<string>,
    private readonly isErased: () => boolean,
  ) {}

  /** Takes in what a finished step gave the agent. */
  receive(event: Event): void {
    this.now.contentIsMissing ||= lacksContent(event) || lostContent(event);
    const given =
      event.kind === "input" || event.kind === "world" ? (event.output ?? event.input) : (event.output ?? event.error);
    const stated = event.kind === "input" ? undefined : statedBy(event);
    this.holdings.record(event, given, "given", stated);
    if (event.kind === "intent") this.holdings.record(event, event.details?.intent?.contract?.goals, "given");
    if (event.role === "system") this.now.instructions = event;
    else if (given !== undefined) this.remember(event, true);
  }

  /** Finds the origin of each value that `event` states, and notes `author` as having stated it. */
  state(event: Event, author: Event): void {
    if (event.kind === "model") {
      this.now.modelHasSpoken = true;
      this.now.contentIsMissing ||= lacksContent(event) || lostContent(event);
    }
    const uses = this.uses[event.index];
    if (uses.length === 0) return;
    uses.forEach(willChange);
    const related = once(() => {
      const identifiers = uses.filter(({ value }) => isUnique(value));
      return new Set(identifiers.flatMap((use) => holdingsOf(use.ledgers).map((holding) => holding.event)));
    });
    const user = { event, related };
    const unsourced = uses.filter((use) => {
      if (use.whole && this.enums.has(use.value.text)) return false;
      const origin =
        use.value.type === "passage" ? originOfPassage(use, event, this.holdings.passages) : originOf(use, user);
      if (origin) settle(use, origin);
      use.samples = undefined;
      return !origin;
    });
    unsourced.forEach((use, at) => {
      const derived = at < MAX_DERIVED ? this.derive(use, user) : undefined;
      const mayBeSum = at >= MAX_DERIVED && (use.value.type === "number" || use.value.type === "date");
      if (derived) settle(use, derived);
      else use.grounding = mayBeOwnWords(use) ? "trivial" : mayBeSum ? "unknown" : "ungrounded";
    });
    const coined: Use[] = [];
    const grounded = once(() => new Set(uses.filter(isGrounded).map(({ value }) => value.text)));
    for (const use of uses) {
      if (use.grounding !== "ungrounded") continue;
      const { type, otherReading } = use.value;
      if (isCoined(use, event)) coined.push(use);
      const misread = otherReading && grounded().has(otherReading);
      if (misread || (type === "name" && mayBeOwnWords(use)))
        Object.assign(use, { grounding: "trivial", origin: undefined });
      // With no model before it, the program supplied the value, and the trace cannot say from where.
      else if (this.isErased() || this.now.contentIsMissing || !this.now.modelHasSpoken) use.grounding = "unknown";
      // Its source may hold it in the clear, where nothing marked it as a secret.
      else if (use.value.text.includes(TOKEN_PREFIX.place)) use.grounding = "unknown";
    }
    if (event.kind === "input") return;

    this.holdings.record(author, statedBy(event), "authored");
    for (const use of unsourced) {
      const holding = holdingsOf(use.ledgers).findLast(({ event }) => event === author);
      if (holding) willChange(holding).derivation = use.derivation;
    }
    for (const use of coined) {
      use.grounding = "trivial";
      for (const holding of holdingsOf(use.ledgers)) willChange(holding).coined = true;
    }
    this.remember(event, false);
  }

  private derive(use: Use, user: User): Provenance | undefined {
    const { value } = use;
    let derivation: Derivation | undefined;
    if (value.core) {
      const ledgers = (use.coreLedgers ?? []).map((ledger) => ({
        ...ledger,
        holdings: ledger.holdings.filter(
          (holding) => value.core?.type !== "identifier" || sharesFolder(holding, value.text),
        ),
      }));
      const core = originOf({ ...use, value: value.core, ledgers }, user);
      if (core?.grounding === "copied" && core.origin) {
        derivation = { expression: `built on ${value.core.text}`, origins: [core.origin.event], confidence: 0.7 };
      }
    } else if (value.type === "date" || (value.type === "number" && value.idOf === undefined && !isUnique(value))) {
      const { numbers, columns, dates, offsets } = this.operandsFor(user.event, use);
      derivation =
        value.type === "number"
          ? (deriveYear(value.text, dates) ?? deriveNumber(value.text, numbers, columns))
          : deriveDate(value.text, dates, offsets);
    }
    return derivation && { grounding: "derived", confidence: derivation.confidence, derivation };
  }

  private operandsFor(event: Event, result: Use): Operands {
    const given = (source: Event): GivenOperands => {
      const operands = this.givenOperands.get(source) ?? operandsGiven(source);
      this.givenOperands.set(source, operands);
      return operands;
    };
    const quoted = (source: Event): Operands => operandsQuoted(source, this.uses[source.index]);
    const uses = this.uses[event.index];
    return mergeOperands([
      // A sum is most often written just before its result.
      operandsQuoted(event, uses.slice(0, uses.indexOf(result))),
      quoted(event),
      ...this.now.latest.map((step) => (step.given ? given : quoted)(step.event)),
      ...this.now.latest.flatMap((step) => (step.given ? [] : operandsBeside(this.uses[step.event.index], given))),
      ...[event.request, this.now.instructions].flatMap((source) => (source ? given(source) : [])),
    ]);
  }

  private remember(event: Event, given: boolean): void {
    this.now.latest.unshift({ event, given });
    if (this.now.latest.length > OPERAND_STEPS) this.now.latest.pop();
  }
}

function settle(use: Use, { grounding, confidence, origin, alsoFrom, alternatives, derivation }: Provenance): void {
  use.grounding = grounding;
  use.confidence = confidence;
  use.origin = origin;
  use.alsoFrom = alsoFrom;
  use.alternatives = alternatives;
  use.derivation = derivation;
}

/** A file's name grounds a path only if it was seen alone, or in folders that the path has too. */
function sharesFolder({ text, start }: Holding, path: string): boolean {
  const folders = /(?:[\p{L}\p{N}_.-]+[/\\])*$/u.exec(text.slice(Math.max(0, start - 100), start))?.[0] ?? "";
  return path.includes(folders.replace(/^(?:\.+[/\\])+/, ""));
}

/** An agent has to make up the name of a file that it creates, and an idempotency key. Neither claims anything. */
function isCoined({ value, key }: Use, { writes = [], reads = [], status }: Event): boolean {
  const isIt = ({ id }: { id: string }): boolean =>
    id.startsWith("file:") && (id.endsWith(value.text) || value.text.endsWith(id.slice(5)));
  return /idempotency/i.test(key) || (status !== "error" && writes.some(isIt) && !reads.some(isIt));
}

function mayBeOwnWords({ value, key, whole }: Use): boolean {
  const naming = whole && NAMING_KEYS.has(nameWords(key).at(-1) ?? "");
  // A word in capitals is a booking code where an id is asked for, and an enum member anywhere else.
  if (value.type === "identifier") return /^[A-Z]+$/.test(value.text) && !naming && !/code|ref|number|key/i.test(key);
  return value.type === "passage" || (value.type === "name" && !(naming && /^\P{Ll}/u.test(value.text)));
}
