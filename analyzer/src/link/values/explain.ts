// What else may account for a value that nothing held as it stands, and what it contradicts if nothing does.
import { once } from "../../common/once.ts";
import { isAction } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { dayOf, spelled } from "./calendar.ts";
import { deriveDate } from "./dates.ts";
import { type Derivation, deriveNumber, deriveYear, type Terms } from "./derive.ts";
import type { Given } from "./given.ts";
import type { Holding } from "./holdings.ts";
import { MONEY, unitAt } from "./labels.ts";
import { convertsTo, inUnit, isMisscaled, type Measure } from "./measures.ts";
import { missedDay } from "./missed-days.ts";
import type { Operands } from "./operands.ts";
import { originOf, type Provenance, type User } from "./origin.ts";
import { respelled } from "./respellings.ts";
import { todayFor } from "./today.ts";
import { CENTS, speaksOfCents, type Unit, unitNamedBy, WHOLE_MONEY } from "./units.ts";
import { type Contradiction, isGrounded, type Use } from "./use.ts";
import { isUnique, significantDigits } from "./value.ts";
import { excerptOf } from "./value-edges.ts";

/** What the agent had in front of it. */
export interface Surroundings {
  /** Latest first. */
  given(): Given[];
  operandsFor(use: Use): Operands;
  /** By the names of a tool and its parameter. */
  describedUnits: Map<string, Unit>;
}

const FILE = /^[^@:]*\/[^@:]*\.[a-z][a-z\d]{0,4}$/;

const derived = (derivation: Derivation | undefined): Provenance | undefined =>
  derivation && { grounding: "derived", confidence: derivation.confidence, derivation };

/** The day that a date or a timestamp names. */
const dateIn = ({ value }: Use): string | undefined => [value, value.core].find((part) => part?.type === "date")?.text;

const EPOCH = /^[12]\d{9}(?:\d{3})?$/;
const OF_TIME = /time|date|epoch|start|end|due|expir|(?:^|_)(?:at|ts)$|At$/;
const timeOfEpoch = (digits: string): string => new Date(+digits.padEnd(13, "0")).toISOString();

function dayOfEpoch({ value, key, whole }: Use): string | undefined {
  return whole && EPOCH.test(value.text) && OF_TIME.test(key) ? timeOfEpoch(value.text).slice(0, 10) : undefined;
}

/** For the values of one step. */
export class Explainer {
  private readonly given = once(() => this.around.given());
  private readonly today = once(() => todayFor(this.user.event, this.given()));
  private readonly measures = once(() => this.given().flatMap((source) => source.has.measures()));
  private readonly longDecimals = once(() =>
    this.given().flatMap((source) => source.has.leaves().filter(({ text }) => /^-?\d{1,15}\.\d{3,20}$/.test(text))),
  );
  private readonly written = once(
    () => new Map(leavesOf(this.user.event.input).map(({ path, value }) => [path, `${value}`])),
  );

  constructor(
    private readonly user: User,
    private readonly uses: Use[],
    private readonly around: Surroundings,
  ) {}

  respelled({ whole, value, path, origin }: Use): Provenance | undefined {
    if (!whole || !isAction(this.user.event)) return undefined;
    const sought = value.core?.type === "date" ? value.core : value;
    // What came after the agent first wrote it may be an echo.
    const earlier = this.given().filter(({ event }) => !origin || event.index < origin.event.index);
    const spot = respelled(sought, this.written().get(path) ?? value.text, earlier);
    if (!spot) return undefined;
    if (sought !== value)
      return derived({ expression: `built on ${sought.text}`, origins: [spot.event], confidence: 0.7 });
    return { grounding: "copied", confidence: 0.8, origin: { ...spot, how: "given" } };
  }

  /** A path that the agent guessed is no longer a guess once the file has been read. */
  confirmed({ value, origin }: Use): Provenance | undefined {
    if (!origin || value.type !== "identifier" || !FILE.test(value.text)) return undefined;
    const read = this.given().find(
      ({ event }) =>
        isAction(event) && !event.effect && event.status === "ok" && textOf(event.input).includes(value.text),
    );
    return derived(read && { expression: "guessed, and then found to exist", origins: [read.event], confidence: 0.7 });
  }

  derived(use: Use): Provenance | undefined {
    const { value } = use;
    const built = value.core && this.builtOnCore(use);
    if (built) return built;
    const date = dateIn(use) ?? dayOfEpoch(use);
    if (date)
      return derived(this.day(date, use) ?? (value.otherReading ? this.day(value.otherReading, use) : undefined));
    if (value.type !== "number" || value.idOf !== undefined) return undefined;
    const converted = this.converted(use);
    if (converted || isUnique(value)) return converted;
    const operands = this.around.operandsFor(use);
    const sum =
      this.rounded(value.text) ?? deriveYear(value.text, operands.dates) ?? deriveNumber(value.text, operands);
    return derived(sum ?? (this.unitOf(use) === CENTS ? sumInCents(+value.text, operands) : undefined));
  }

  private day(date: string, use: Use): Derivation | undefined {
    const { dates, offsets } = this.around.operandsFor(use);
    const same = dates.find(({ text }) => text === date || text === `-${date.slice(4)}`);
    if (same) return { expression: `built on ${date}`, origins: [same.event], confidence: 0.7 };
    const timestamp = use.value.type === "number" ? timeOfEpoch(use.value.text) : use.value.text;
    return (
      deriveDate(date, timestamp, { today: this.today(), given: this.given(), dates, offsets }) ??
      this.dayAfterStart(date, use)
    );
  }

  /** What takes a whole day, or runs past midnight, ends on the next. */
  private dayAfterStart(date: string, { whole, key }: Use): Derivation | undefined {
    const day = dayOf(date, 0);
    if (!whole || !/^end|End|_end/.test(key) || Number.isNaN(day)) return undefined;
    const start = this.uses.find((use) => use.whole && isGrounded(use) && dateIn(use) === spelled(day - 1));
    const origins = start?.derivation?.origins ?? (start?.origin ? [start.origin.event] : []);
    return start && { expression: `${spelled(day - 1)} + 1 day`, origins, confidence: 0.6 };
  }

  /** A result may give 7.98 as 7.979999999999997. */
  private rounded(number: string): Derivation | undefined {
    const places = number.split(".").at(1)?.length;
    if (!places || significantDigits(number) < 3) return undefined;
    const exact = this.longDecimals().find(({ text }) => +Math.abs(+text).toFixed(places) === +number);
    return exact && { expression: `${exact.text}, rounded`, origins: [exact.event], confidence: 0.8 };
  }

  /** A measure in the unit that the argument's name or schema states. */
  converted(use: Use): Provenance | undefined {
    const unit = this.unitOf(use) ?? (isMoney(use) ? this.unitOfMoney() : undefined);
    if (!unit) return undefined;
    const number = +use.value.text;
    const measure = this.measures().find((one) => convertsTo(one, number, unit));
    if (!measure) return undefined;
    if (measure.figure === number)
      return { grounding: "copied", confidence: 0.8, origin: { ...measure, how: "given" } };
    const factor = +(number / measure.figure).toPrecision(6);
    const by = factor > 1 ? `× ${factor}` : `/ ${+(1 / factor).toPrecision(5)}`;
    return derived({ expression: `${measure.figure} ${by}`, origins: [measure.event], confidence: 0.85 });
  }

  /** What an effect's argument should plainly have been. */
  contradiction(use: Use): Contradiction | undefined {
    const { grounding, origin, value } = use;
    // The person has seen what the agent put into words, and has let it stand.
    if (grounding === "derived" || grounding === "unknown" || (origin?.how === "authored" && origin.path === ""))
      return undefined;
    const date = dateIn(use);
    if (date) {
      if (grounding !== "ungrounded" || value.otherReading) return undefined;
      const others = this.uses.flatMap((other) => (other.whole && isGrounded(other) && dateIn(other)) || []);
      const missed = missedDay(date, others, { today: this.today(), given: this.given() });
      return (
        missed && {
          ...missed,
          expected: value.text.startsWith(date) ? missed.expected + value.text.slice(date.length) : missed.expected,
        }
      );
    }
    if (value.type !== "number" || value.idOf !== undefined) return undefined;
    const stated = this.unitOf(use);
    if (grounding === "copied" && (!stated || origin?.key === use.key)) return undefined;
    const mayBeMoney = isMoney(use) || significantDigits(value.text) >= 3;
    const unit = stated ?? (mayBeMoney && this.unitOfMoney() !== CENTS ? WHOLE_MONEY : undefined);
    if (!unit || this.measures().some((measure) => convertsTo(measure, +value.text, unit))) return undefined;
    const isCopied = (measure: Measure): boolean => measure.event === origin?.event && measure.figure === +value.text;
    const slip = this.measures().find(
      (measure) =>
        isMisscaled(measure, +value.text, unit) &&
        (grounding === "copied" ? isCopied(measure) : grounding === "ungrounded" || measure.event.role === "person") &&
        !this.isPassedRightly(measure),
    );
    return slip && { event: slip.event, expected: `${inUnit(slip, unit)[0]}`, excerpt: excerptOf(slip) };
  }

  unitOf({ whole, key }: Pick<Use, "whole" | "key">): Unit | undefined {
    // In `{ key: "timeout_ms", value: 45 }` one argument names the other.
    const name = key === "value" ? (this.written().get("/key") ?? this.written().get("/name") ?? key) : key;
    return whole ? (unitNamedBy(name) ?? this.around.describedUnits.get(`${this.user.event.name} ${key}`)) : undefined;
  }

  /** Instructions may say once that all amounts are in cents. */
  private readonly unitOfMoney = once(() => {
    const instructions = this.given().find(({ event }) => event.role === "system");
    return instructions?.has.leaves().some(({ text }) => speaksOfCents(text)) ? CENTS : WHOLE_MONEY;
  });

  private readonly numbersPassed = once(() =>
    leavesOf(this.user.event.input)
      .filter(({ value }) => typeof value === "number")
      .slice(0, 50),
  );

  /** Then the measure was meant for another argument. */
  private isPassedRightly(measure: Measure): boolean {
    return this.numbersPassed().some(({ key, value }) =>
      convertsTo(measure, Number(value), this.unitOf({ whole: true, key }) ?? measure.unit),
    );
  }

  private builtOnCore(use: Use): Provenance | undefined {
    const { value, coreLedgers = [] } = use;
    if (!value.core) return undefined;
    const fits = (holding: Holding): boolean => value.core?.type !== "identifier" || sharesFolder(holding, value.text);
    const ledgers = coreLedgers.map((ledger) => ({ ...ledger, holdings: ledger.holdings.filter(fits) }));
    const core = originOf({ ...use, value: value.core, ledgers }, this.user);
    if (core?.grounding === "derived" && value.core.type === "date") return derived(core.derivation);
    if (core?.grounding !== "copied") return undefined;
    const origins = core.origin ? [core.origin.event] : (core.alternatives ?? []);
    const from = core.origin ? "" : ", from one of these";
    return derived({
      expression: `built on ${value.core.text}${from}`,
      origins,
      confidence: core.origin ? 0.7 : core.confidence,
    });
  }
}

function isMoney({ whole, path }: Use): boolean {
  return whole && unitAt(path, "", 0, 0) === MONEY;
}

function sumInCents(cents: number, terms: Terms): Derivation | undefined {
  const sum = deriveNumber(`${cents / 100}`, terms);
  return sum && { ...sum, expression: `(${sum.expression}) × 100` };
}

/** A file's name grounds a path only if it was seen alone, or in folders that the path has too. */
function sharesFolder({ text, start }: Holding, path: string): boolean {
  const folders = /(?:[\p{L}\p{N}_.-]+[/\\])*$/u.exec(text.slice(Math.max(0, start - 100), start))?.[0] ?? "";
  return path.includes(folders.replace(/^(?:\.+[/\\])+/, ""));
}
