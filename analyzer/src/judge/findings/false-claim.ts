import { stepName } from "@headwater/model";
import { runsCommand } from "../../link/actions/access.ts";
import { isUnanswered } from "../../link/actions/repeats.ts";
import { verbOf } from "../../link/actions/verbs.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type DeedKind, kindsOf } from "../../link/turns/deeds.ts";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { isProse } from "../../link/values/choices.ts";
import { type Event, isAction } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { atEach, isRead, requestsBefore, roundBefore, stepsBefore } from "../look-back.ts";
import { type Claim, claimsIn } from "../speech/claims.ts";
import { admitsFailure, isLastWord, replyIn, tellsOfFailure } from "../speech/replies.ts";
import type { Occurrence, Rule } from "./rule.ts";

export const falseClaim: Rule = {
  name: "false-claim",
  severity: "high",
  basis: "inferred",
  provisional: true,
  excusedBy: "content",
  advice: "Tell the person what was really done, and have the agent report only what a result confirms.",
  find: (run) => claims(run).filter(({ events: [reply] }) => reply && isLastWord(run, reply)),
};

const claims = atEach(replyIn, (reply, run): Occurrence | undefined => {
  const said = replyIn(reply) ?? "";
  const round = roundBefore(run, reply);
  const failed = round.findLast((event, at) => isFailedEffect(event) && !isMadeGood(event, round.slice(at + 1)));
  const claimed = claimsIn(said);
  const isClaimed = (call: Event): boolean => claimed.some(({ kind }) => kindsOf(call.name).includes(kind));
  if (failed && (admitsFailure(said) ? isClaimed(failed) && !round.some(sharesDeedWith(failed)) : !/[?？]\W{0,3}$/.test(said) || claimed.length > 0))
    return { message: `said ${quoted(said, 160)}, though ${stepName(failed)} had ${ending(failed)}.`, events: [reply, failed] };
  const unbacked = claimed.find((claim) => !isBacked(claim, claimed, reply, run));
  return (
    unbacked && {
      message: `said ${quoted(unbacked.sentence, 160)}, but no call in the trace did that.`,
      events: [reply, reply.request],
      // With no call at all, the agent's tools may just not be traced.
      severity: stepsBefore(run, reply).some(isAction) ? "high" : "medium",
    }
  );
});

/** A failed command is routine for a coding agent, and what is already so needs no doing. */
function isFailedEffect(event: Event): boolean {
  const { effect, status, delegation, error = "" } = event;
  return !!effect && status === "error" && !delegation && !runsCommand(event) && !/already|bereits|déjà|\bya\b/i.test(error);
}

const sharesDeedWith = (failed: Event) => (other: Event): boolean =>
  other.status === "ok" && !!other.effect && kindsOf(other.name).some((kind) => kindsOf(failed.name).includes(kind));

function isMadeGood(failed: Event, later: Event[]): boolean {
  const isFile = failed.target?.startsWith("file:");
  return later.some((event) => {
    if (!isAction(event) || event.status !== "ok") return false;
    if (!event.effect) return isUnanswered(failed);
    if (event.name !== failed.name) return isFile || runsCommand(event) || sharesDeedWith(failed)(event);
    // Calls that were asked for together are about different things.
    return event.target === failed.target || event.requestedBy !== failed.requestedBy;
  });
}

/** These are as often said of a text in the reply, or of any other deed. */
const VAGUE = new Set(["update", "create"]);
/** These follow from other deeds without a call of their own. */
const IMPLIED = new Set(["refund", "pay", ...VAGUE]);
const PAPERWORK = /^(?:notes?|comments?|tickets?|drafts?|labels?|tags?|logs?|memory)$/;
const SHORT_REPLY = 300;

function isBacked(claim: Claim, all: Claim[], reply: Event, run: Run): boolean {
  const { kind, voice } = claim;
  const isOwn = voice === "own";
  const calls = stepsBefore(run, reply).filter((event) => isAction(event) && event.status !== "error");
  const isOrdered = kind.name.test(plainWords(requestsBefore(run, reply)));
  const isShort = (replyIn(reply) ?? "").length < SHORT_REPLY;
  if (calls.length === 0 && !(isOrdered && isOwn && isShort && !VAGUE.has(kind.id) && kind.id !== "delete")) return true;
  if (!isOwn && !isOrdered) return true;
  if (voice === "state" && !(isShort && kind.name.test(plainWords(textOf(reply.request?.input))))) return true;
  if (VAGUE.has(kind.id) && !(isOrdered && isShort)) return true;
  return calls.some((call) => {
    const onlyReads = isRead(call) && verbOf(call.name)?.writes === false && !runsCommand(call);
    if (onlyReads) return !isOwn && showsDone(call, kind, true);
    if (kindsOf(call.name).includes(kind) || showsDone(call, kind, false) || asksFor(call, kind)) return true;
    if (VAGUE.has(kind.id)) return true;
    if (nameWords(call.name).some((word) => PAPERWORK.test(word))) return false;
    // Any other call may be what the reply means, unless the reply tells of that call apart.
    const isToldApart = call.round !== reply.round || all.some((other) => kindsOf(call.name).includes(other.kind));
    return !isToldApart || (call.round === reply.round && (IMPLIED.has(kind.id) || !isOwn));
  });
}

function showsDone({ name: tool, output }: Event, { done, name }: DeedKind, isLookup: boolean): boolean {
  return leavesOf(output).some(({ path, value }) => {
    if (!value) return false;
    const [place, text] = [nameWords(path).join(" "), plainWords(`${value}`.slice(0, 2000)).replaceAll("_", " ")];
    if (done.test(place) || (done.test(text) && !tellsOfFailure(text.slice(0, 100)))) return true;
    // A record of its own, such as a refund's, shows the deed in other words.
    return isLookup ? name.test(nameWords(tool).join(" ")) && DONE_STATE.test(text) : name.test(`${place} ${text}`);
  });
}

const DONE_STATE = /\b(?:succeeded|completed|processed|issued|confirmed|done|settled)\b/;

/** As `notify: true`, `status: "cancelled"` or a command does. */
function asksFor({ input }: Event, { done, name }: DeedKind): boolean {
  return leavesOf(input).some((leaf) => {
    const words = plainWords(leaf.value === true ? nameWords(leaf.key).join(" ") : `${leaf.value}`.slice(0, 2000));
    return !isProse(leaf) && (name.test(words) || done.test(words));
  });
}
