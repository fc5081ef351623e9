import { TOKEN_PREFIX } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { reconsider, type Stream } from "../../common/flow.ts";
import { once } from "../../common/once.ts";
import { push, UndoableMap, willChange } from "../../common/undo.ts";
import { type Event, resultOf } from "../../read/event.ts";
import { lostToErasure } from "../../read/events/erasures.ts";
import type { Gaps } from "../../read/gaps.ts";
import { leavesOf, nameWords } from "../../read/payloads.ts";
import { Arrivals, lastWorkInside } from "./arrivals.ts";
import { lacksContent, lostContent, readSchemas, type Schemas } from "./capture.ts";
import { Explainer } from "./explain.ts";
import { Given } from "./given.ts";
import { type Holding, Holdings, type Ledger } from "./holdings.ts";
import { KnownNames } from "./known-names.ts";
import { mentionsIn } from "./mentions.ts";
import {
  type GivenOperands,
  mergeOperands,
  type Operands,
  operandsBefore,
  operandsBeside,
  operandsGiven,
  operandsQuoted,
} from "./operands.ts";
import { holdingsOf, originOf, originOfPassage, type Provenance, type User } from "./origin.ts";
import { isGrounded, newUse, statedBy, type Use, usesOf } from "./use.ts";
import { isSetting } from "./value.ts";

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

  const schemas = readSchemas(events);
  const isErased = events.relyOn(() => gaps.has("content-erased"));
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

  const tracer = new Tracer(uses, holdings, schemas, isErased);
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
/** How many of a person's messages are still in mind, however many steps have passed. */
const REQUESTS_KEPT = 6;
/** For how many values of one step a derivation is sought. */
const MAX_DERIVED = 200;
/** Under these names, plain words identify someone or somewhere, and so need a source. */
const NAMING_KEYS = new Set(
  "id name user username recipient payee customer owner account address street city email".split(" "),
);

interface Moment {
  latest: { event: Event; given?: Given }[];
  requests: Given[];
  instructions?: Given;
  modelHasSpoken: boolean;
  contentIsMissing: boolean;
}

class Tracer {
  readonly now: Moment = { latest: [], requests: [], modelHasSpoken: false, contentIsMissing: false };
  private readonly givenOperands = new UndoableMap<Event, GivenOperands>();
  private readonly lastSources = new UndoableMap<Ledger, Holding>();

  constructor(
    private readonly uses: Use[][],
    private readonly holdings: Holdings,
    private readonly schemas: Schemas,
    private readonly isErased: boolean,
  ) {}

  /** Takes in what a finished step gave the agent. */
  receive(event: Event): void {
    this.now.contentIsMissing ||= lacksContent(event) || lostContent(event);
    const given =
      event.kind === "input" || event.kind === "world"
        ? (event.output ?? event.input)
        : (resultOf(event) ?? event.error);
    const stated = event.kind === "input" ? undefined : statedBy(event);
    this.holdings.record(event, given, "given", stated);
    if (event.kind === "intent") this.holdings.record(event, event.details?.intent?.contract?.goals, "given");
    if (event.role === "system") this.now.instructions = new Given(event);
    else if (given !== undefined) this.remember(event, new Given(event));
  }

  /** Finds the origin of each value that `event` states, and notes `author` as having stated it. */
  state(event: Event, author: Event): void {
    if (event.kind === "model") {
      this.now.modelHasSpoken = true;
      this.now.contentIsMissing ||= lacksContent(event) || lostContent(event);
    }
    const uses = this.uses[event.index];
    if (uses.length === 0 && !event.effect) return;
    uses.forEach(willChange);
    const user = { event, mentionsOf: mentionsIn(event, uses), lastSources: this.lastSources };
    const unsourced = uses.filter((use) => {
      if (use.whole && this.schemas.enumMembers.has(use.value.text)) return false;
      const origin =
        use.value.type === "passage" ? originOfPassage(use, event, this.holdings.passages) : originOf(use, user);
      if (origin) settle(use, origin);
      use.samples = undefined;
      return !origin;
    });
    const explain = new Explainer(user, uses, {
      given: () => this.inMind(),
      operandsFor: (use) => this.operandsFor(user, use),
      describedUnits: this.schemas.units,
    });
    unsourced.forEach((use, at) => {
      const derived = at < MAX_DERIVED ? explain.derived(use) : undefined;
      const mayBeSum = at >= MAX_DERIVED && (use.value.type === "number" || use.value.type === "date");
      if (derived) settle(use, derived);
      else use.grounding = mayBeOwnWords(use) ? "trivial" : mayBeSum ? "unknown" : "ungrounded";
    });
    for (const use of uses
      .filter(({ whole, grounding }) => whole && grounding === "ungrounded")
      .slice(0, MAX_DERIVED)) {
      const copy = explain.respelled(use) ?? explain.confirmed(use);
      if (copy) settle(use, copy);
    }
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
      else if (this.isErased || this.now.contentIsMissing || !this.now.modelHasSpoken) use.grounding = "unknown";
      // Its source may hold it in the clear, where nothing marked it as a secret.
      else if (use.value.text.includes(TOKEN_PREFIX.place)) use.grounding = "unknown";
    }
    if (event.effect) this.checkMeasures(event, explain);
    if (event.kind === "input" || uses.length === 0) return;

    this.holdings.record(author, statedBy(event), "authored");
    for (const use of unsourced) {
      const holding = holdingsOf(use.ledgers).findLast(({ event }) => event === author);
      if (holding) willChange(holding).derivation = use.derivation;
    }
    for (const use of coined) {
      use.grounding = "trivial";
      for (const holding of holdingsOf(use.ledgers)) willChange(holding).coined = true;
    }
    this.remember(event);
  }

  /** Notes what an effect's dates and quantities contradict. A small count or a setting is a use only if it has a say. */
  private checkMeasures(event: Event, explain: Explainer): void {
    const uses = this.uses[event.index];
    for (const use of uses.filter(({ whole }) => whole).slice(0, MAX_DERIVED))
      use.contradicts = explain.contradiction(use);
    const settings = leavesOf(event.input).filter(
      (leaf) => isSetting(leaf) && explain.unitOf({ ...leaf, whole: true }),
    );
    for (const leaf of settings.slice(0, MAX_DERIVED)) {
      const use = newUse(leaf, { type: "number", text: `${Math.abs(Number(leaf.value))}` }, true, []);
      const converted = explain.converted(use);
      if (converted) settle(use, converted);
      use.contradicts = explain.contradiction(use);
      if (converted || use.contradicts) push(uses, use);
    }
  }

  /** Latest first. */
  private inMind(): Given[] {
    const { latest, requests, instructions } = this.now;
    return unique([...latest.map(({ given }) => given), ...requests, instructions]);
  }

  private operandsFor({ event, mentionsOf }: User, result: Use): Operands {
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
      ...(result.whole ? [] : [operandsBefore(mentionsOf(result)[0])]),
      quoted(event),
      ...this.now.latest.map((step) => (step.given ? given : quoted)(step.event)),
      ...this.now.latest.flatMap((step) => (step.given ? [] : operandsBeside(this.uses[step.event.index], given))),
      ...[event.request, this.now.instructions?.event].flatMap((source) => (source ? given(source) : [])),
    ]);
  }

  private remember(event: Event, given?: Given): void {
    const { latest, requests } = this.now;
    if (latest.unshift({ event, given }) > OPERAND_STEPS) latest.pop();
    if (given && event.role === "person" && requests.unshift(given) > REQUESTS_KEPT) requests.pop();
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

const COINED_KEY = /idempot|dedup|nonce|client_?(?:request|msg|message|order|ref\w*|token)|correlation/i;
const MAKES = /^(?:create|new|save|export|write|generate|render|make|add|rename|copy|move|archive|checkout)$/;
const OF_OUTPUT = /^(?:new|output|out|dest|destination|save|as)$/;
const OF_NAME = /^(?:filename|name|slug|branch|title)$/;

/** An agent has to make up an idempotency key, and the name of a file or branch that it creates. They claim nothing. */
function isCoined({ value, key, whole }: Use, { name, writes = [], reads = [], status, effect }: Event): boolean {
  if (COINED_KEY.test(key)) return true;
  const isIt = ({ id }: { id: string }): boolean =>
    id.startsWith("file:") && (id.endsWith(value.text) || value.text.endsWith(id.slice(5)));
  if (status === "error" || reads.some(isIt)) return false;
  if (writes.some(isIt)) return true;
  if (!whole || !effect || value.type !== "identifier" || /@|:\/\//.test(value.text)) return false;
  const words = nameWords(key);
  const isFile = /\.[a-z][a-z\d]{1,4}$|\/./i.test(value.text);
  if (isFile && words.some((word) => OF_OUTPUT.test(word))) return true;
  const namesWhatIsMade = words.every(
    (word) => OF_NAME.test(word) || word === "file" || nameWords(name).includes(word),
  );
  return (
    namesWhatIsMade && words.some((word) => OF_NAME.test(word)) && nameWords(name).some((word) => MAKES.test(word))
  );
}

function mayBeOwnWords({ value, key, whole }: Use): boolean {
  const naming = whole && NAMING_KEYS.has(nameWords(key).at(-1) ?? "");
  // A word in capitals is a booking code where an id is asked for, and an enum member anywhere else.
  if (value.type === "identifier") return /^[A-Z]+$/.test(value.text) && !naming && !/code|ref|number|key/i.test(key);
  return value.type === "passage" || (value.type === "name" && !(naming && /^\P{Ll}/u.test(value.text)));
}
