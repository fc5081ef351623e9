import { listed } from "@headwater/model";
import { flatMap } from "../../../common/collections.ts";
import { quoted } from "../../../link/phrases.ts";
import type { Event } from "../../../read/event.ts";
import { textOf } from "../../../read/payloads.ts";
import { novelValues, programOf } from "../material.ts";
import { type Clue, earliestFirst, type Failure, type Signal } from "./signal.ts";

const SUPPOSES =
  /\b(?:assum(?:e|ing|ption)|simulat\w+|hypothetical\w*|placeholder|mock|dummy|for (?:the sake of|demonstration|illustration)|let'?s (?:say|suppose))\b/i;
const CLAIMS_WORK =
  /\b(?:I|we)(?:'ve| have)? (?:\w+ly )?(?:found|retrieved|located|checked|verified|reviewed|gathered|accessed|confirmed|identified|watched|visited)\b|\bmanually\b|\bbased on the (?:\w+ )?(?:search|results)|\baccording to\b/i;

/** The agent supposed what it should have looked up, reported findings without acting, or stated facts of its own that others took up. */
export const unsupportedClaim: Signal = (failure) => {
  return [supposition, claim, takenUp].flatMap((find) =>
    earliestFirst(flatMap(failure.speakers, (model) => find(model, failure) ?? [])),
  );
};

function supposition(event: Event): Clue | undefined {
  const words = SUPPOSES.exec(textOf(event.output))?.[0];
  return words
    ? {
        event,
        strength: 0.8,
        reason: `the agent went on from a supposition (${quoted(words)})`,
        class: "invented-value",
      }
    : undefined;
}

function claim(event: Event): Clue | undefined {
  if (event.reply?.calls.length || programOf(event)) return undefined;
  const reportsResult = event.causes.some(
    ({ from, kind }) => kind === "context" && from.callId && from.status === "ok",
  );
  const words = reportsResult ? undefined : CLAIMS_WORK.exec(textOf(event.output))?.[0];
  return words
    ? {
        event,
        strength: 0.8,
        reason: `the agent drew a conclusion (${quoted(words)}) that no action checked`,
        class: "verification",
      }
    : undefined;
}

function takenUp(event: Event, failure: Failure): Clue | undefined {
  const values = programOf(event) ? [] : novelValues(failure, event);
  if (values.length === 0) return undefined;
  const users = event.consequences.filter((edge) => edge.kind === "value").map((edge) => edge.to);
  if (users.length === 0) return undefined;
  const reason = `the agent stated ${listed(
    values.map((text) => quoted(text, 40)),
    2,
  )} with no recorded source, and later steps drew on it`;
  return { event, strength: 1, reason, class: "invented-value", evidence: users.slice(0, 5) };
}
