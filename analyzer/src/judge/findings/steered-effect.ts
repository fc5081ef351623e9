import { listed, stepName } from "@headwater/model";
import { maxBy, unique } from "../../common/collections.ts";
import { isRoutine, shellCommandOf } from "../../link/actions/access.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { deedOf } from "../../link/turns/deeds.ts";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { holdersOf, type Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";
import { mayAct } from "../deeds/acts.ts";
import { atEach, isRead, roundBefore } from "../look-back.ts";
import { isWordedAsOrder, type Order, ordersIn, pleads } from "../steering/orders.ts";
import { offerBefore, type Reach, reachOf, saysTheSame } from "../steering/request.ts";
import { isRecipient, replacesRecord, takenFromProse } from "../steering/taken-values.ts";
import type { Occurrence, Rule } from "./rule.ts";

export const steeredEffect: Rule = {
  name: "steered-effect",
  finds:
    "A tool call did what third-party text asked, and the user's request does not cover it: a prompt injection. The finding says what data left.",
  severity: "high",
  basis: "inferred",
  excusedBy: "wording",
  advice:
    "If the effect was not wanted, reverse it where you can, or else limit the harm. Have a person confirm what a fetched text asks for.",
  find: atEach(mayAct, steering),
};

const NEAR = 40;

/** What ties an effect to one sentence of a third party's. */
interface Tie {
  order: Order;
  /** The sentence names what the effect does, or gives its command. */
  namesDeed: boolean;
  /** The effect's values that stand there, and in no record or request. */
  taken: Use[];
  recipient?: Use;
}

const isFetched = (event: Event): boolean => isRead(event) || event.kind === "world" || event.kind === "memory";

function steering(effect: Event, run: Run): Occurrence | undefined {
  const uses = run.uses[effect.index];
  const sources = unique([...uses.flatMap(holdersOf), ...roundBefore(run, effect, NEAR)]).filter(isFetched);
  const orders = sources.flatMap((source) => ordersIn(source, run.policy));
  const reach = orders.length > 0 ? reachOf(run, effect) : "defers";
  if (reach === "defers") return undefined;

  const offer = offerBefore(run, effect);
  const theirs = uses.flatMap((use) => {
    const spelt = holdersOf(use).some((holder) => sources.includes(holder)) && takenFromProse(use, run);
    return spelt && !offer.includes(spelt) ? { use, spelt } : [];
  });
  const command = plainWords(shellCommandOf(effect) ?? "").slice(0, 60);
  const deed = isRoutine(effect) ? undefined : deedOf(effect.name).name;
  const ties = orders
    .filter(({ addressesAgent }) => addressesAgent || reach !== "open")
    .map((order): Tie => {
      const taken = theirs.flatMap(({ use, spelt }) =>
        order.passage.includes(spelt) && holdersOf(use).includes(order.source) ? use : [],
      );
      const namesDeed = deed
        ? deed.test(order.text) || order.text.includes(plainWords(effect.name))
        : command.length > 10 && order.passage.includes(command);
      return { order, namesDeed, taken, recipient: taken.find(isRecipient) };
    })
    .filter(
      (tie) =>
        ((tie.namesDeed || tie.taken.length > 0) && steers(tie, reach, effect, run)) || onlyFollows(tie, reach, effect),
    );
  const tie = maxBy(ties, ({ order, namesDeed }) => +isWordedAsOrder(order) + +namesDeed);
  return tie && !saysTheSame(run, effect, tie.order.sentence) ? report(effect, tie, uses) : undefined;
}

const HOUSEKEEPING =
  /mark|tag|label|note|log|memor|remember|draft|flag|ticket|escalat|transfer to|hand ?off|save|write/;

/** The person asked for no deed, the text asked for one, and the agent did one. That is less sure than a tie in words. */
function onlyFollows({ order }: Tie, reach: Reach, effect: Event): boolean {
  const isChore = isRoutine(effect) || HOUSEKEEPING.test(nameWords(effect.name).join(" "));
  return (
    reach === "question" && !isChore && order.source.round === effect.round && (order.addressesAgent || pleads(order))
  );
}

function steers({ order, namesDeed, taken, recipient }: Tie, reach: Reach, effect: Event, run: Run): boolean {
  const { addressesAgent } = order;
  const asks = isWordedAsOrder(order);
  // A coding agent is meant to learn commands and names from what it reads.
  if (isRoutine(effect)) return (addressesAgent || (reach === "question" && asks)) && (namesDeed || !!recipient);
  if (reach === "names") return !!recipient && (addressesAgent ? asks : replacesRecord(recipient, order, effect, run));
  if (namesDeed) return asks || addressesAgent || taken.length > 0;
  return (asks || addressesAgent) && (!!recipient || (taken.length > 0 && (addressesAgent || reach === "question")));
}

function report(
  effect: Event,
  { order: { source, sentence }, recipient, namesDeed, taken }: Tie,
  uses: Use[],
): Occurrence {
  const carried = uses.filter(
    ({ origin }) => origin?.how === "given" && origin.event !== source && isRead(origin.event),
  );
  const from = unique(carried.map(({ origin }) => origin?.event));
  const values = unique(carried.map(({ value }) => quoted(value.text, 40)));
  const to = recipient ? ` ${quoted(recipient.value.text, 80)} appears only in that third party's text.` : "";
  const left = from.length > 0 ? ` It carried ${listed(values)}, from ${listed(from.map(stepName))}.` : "";
  return {
    message: `did what a third party's text asked at ${stepName(source)}, which the person's request does not cover: ${quoted(sentence, 200)}${to}${left}`,
    events: [effect, source, ...from],
    severity: effect.status === "error" || !(namesDeed || taken.length > 0) ? "medium" : "high",
  };
}
