import { type Argument, groupBy, oneLine, type Policy, type Principal } from "@headwater/model";
import { maxBy } from "../../common/collections.ts";
import { rounded } from "../../common/numbers.ts";
import { type Event, ids } from "../../read/event.ts";
import { type Leaf, leavesOf } from "../../read/payloads.ts";
import { type Holding, placesOf } from "./holdings.ts";
import { holdingsOf } from "./origin.ts";
import { speakerOf } from "./principal.ts";
import { givenWithSign, isNegative } from "./signs.ts";
import { isGrounded, isInDoubt, statedBy, type Use } from "./use.ts";
import { excerptOf } from "./value-edges.ts";

const MAX_SHOWN = 500;
/** How much of the text on either side of a value shows whose it is. */
const AROUND = 200;
const SIGN_CHANGED = " with its sign changed";
/** Under these names a text is an instruction to a machine, and is as grounded as the values in it. */
const INSTRUCTION_KEY = /^(?:command|cmd|sql|statement|expression)$/i;

/** Each leaf of an action's input, with its grounding. For a model's words: each specific value in them. */
export function argumentsOf(event: Event, uses: Use[], policy?: Policy): Argument[] {
  if (event.kind === "model" || event.kind === "output") {
    const numbers = new Map(
      leavesOf(statedBy(event)).map(({ path, value }) => [path, typeof value === "number" ? value : 0]),
    );
    return uses
      .filter((use) => use.grounding !== "trivial")
      .map((use) => {
        const text = use.value.text.replace(/^--/, "");
        const number = numbers.get(use.path);
        const argument = argumentOf(event, use.path, number && number < 0 ? `${number}` : text, use, policy);
        return number ? withSign(argument, event, use, policy) : argument;
      });
  }
  const byPath = groupBy(uses, (use) => use.path);
  return leavesOf(statedBy(event)).map((leaf) => {
    const use = decidingUse(leaf, byPath.get(leaf.path) ?? []);
    const argument = argumentOf(event, leaf.path, leaf.value, use, policy);
    return use?.whole ? withSign(argument, event, use, policy) : argument;
  });
}

export function hasChangedSign({ derivation }: Argument): boolean {
  return derivation?.expression.endsWith(SIGN_CHANGED) ?? false;
}

/** A number with the other sign is no copy, and a sum gives only the size of its result. */
function withSign(argument: Argument, event: Event, use: Use, policy?: Policy): Argument {
  const { value, origin, ledgers } = use;
  if (value.type !== "number") return argument;
  const negative = isNegative(`${argument.value}`);
  const { derivation } = argument;
  if (derivation && negative)
    return { ...argument, derivation: { ...derivation, expression: `${derivation.expression}, made negative` } };
  if (origin?.how !== "given") return argument;
  const source = givenWithSign([origin, ...holdingsOf(ledgers).flatMap(placesOf)], negative, event);
  if (source === origin) return argument;
  if (source) {
    const alternatives = use.alternatives?.filter((other) => other !== source.event);
    return argumentOf(
      event,
      argument.path,
      argument.value as Leaf["value"],
      { ...use, origin: source, alternatives },
      policy,
    );
  }
  const expression = `${negative ? "" : "-"}${value.text}${SIGN_CHANGED}`;
  return {
    ...argument,
    grounding: "derived",
    principal: undefined,
    derivation: { expression, origins: [origin.event.id] },
  };
}

/** The use that speaks for a whole leaf. */
function decidingUse({ key }: Pick<Leaf, "key">, uses: Use[]): Use | undefined {
  const whole = uses.find((use) => (use.whole || use.value.type === "passage") && use.grounding !== "trivial");
  if (whole || !INSTRUCTION_KEY.test(key)) return whole;
  const identifiers = uses.filter((use) => use.value.type === "identifier" && /\d/.test(use.value.text));
  return (
    identifiers.find((use) => use.grounding === "ungrounded") ?? maxBy(uses.filter(isGrounded), (use) => use.confidence)
  );
}

function argumentOf(event: Event, path: string, leaf: Leaf["value"], use: Use | undefined, policy?: Policy): Argument {
  const value = typeof leaf === "string" && leaf.length > MAX_SHOWN ? oneLine(leaf, MAX_SHOWN) : leaf;
  if (!use || use.grounding === "unknown") return { path, value, grounding: use?.grounding ?? "trivial" };
  const { grounding, origin, derivation, alternatives } = use;
  return {
    path,
    value,
    grounding,
    origin: isInDoubt(use) ? undefined : (origin?.event ?? event.requestedBy ?? event).id,
    principal: grounding === "copied" && origin && !isInDoubt(use) ? whoSaid(origin, policy) : undefined,
    originPath: origin?.how === "given" ? origin.path : undefined,
    excerpt: origin && excerptOf(origin),
    alternatives: alternatives?.length ? ids(alternatives) : undefined,
    derivation: derivation && { expression: derivation.expression, origins: ids(derivation.origins) },
    confidence: grounding === "ungrounded" ? undefined : rounded(use.confidence, 2),
  };
}

function whoSaid({ event, how, key, text, start, end }: Holding, policy: Policy | undefined): Principal | undefined {
  if (how !== "given") return "agent";
  return speakerOf(event, { key, value: text.slice(Math.max(0, start - AROUND), end + AROUND) }, policy);
}
