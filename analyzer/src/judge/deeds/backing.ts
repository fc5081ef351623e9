// Whether anything in the trace could be the deed that a reply claims. Every doubt goes in the agent's favour.

import { once } from "../../common/once.ts";
import { runsCommand } from "../../link/actions/access.ts";
import type { Run } from "../../link/run.ts";
import { type DeedKind, kindsOf } from "../../link/turns/deeds.ts";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { isProse } from "../../link/values/choices.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { requestsBefore, saidIn, stepsBefore } from "../look-back.ts";
import { tellsOfFailure } from "../speech/admissions.ts";
import type { Claim } from "../speech/claims.ts";
import { replyIn } from "../speech/replies.ts";
import { isUnclassified, mayAct } from "./acts.ts";

/** These are as often said of a text in the reply, or of any other deed. */
const VAGUE = new Set(["update", "create"]);
/** The deeds of one line may be one act by another name, or follow from one another. */
const RELATED = [
  "cancel delete block return",
  "refund pay cancel return exchange",
  "book pay exchange",
  "grant send deploy",
  "restart deploy block",
].map((line) => line.split(" "));
const PAPERWORK = /^(?:notes?|comments?|tickets?|drafts?|labels?|tags?|logs?|memory)$/;
const SHORT_REPLY = 300;
/** A call with more to say may be a task for a sub-agent. */
const MAX_LOOKUP = 150;
/** The reply then holds words that are the person's own. */
const ASKS_FOR_TEXT =
  /\b(?:draft|write|compose|word|reword|rewrite|translate|letter|template|schreib|redact|rédig|escrev)/i;

/** The first of the reply's claims that nothing backs. */
export function unbackedClaim(claims: Claim[], reply: Event, run: Run): Claim | undefined {
  if (claims.length === 0 || (ASKS_FOR_TEXT.test(saidIn(reply.request)) && (replyIn(reply) ?? "").includes("\n")))
    return undefined;
  const before = stepsBefore(run, reply);
  const calls = before.filter((event) => isAction(event) && event.status !== "error");
  // The deed may be further back than we look, unless it was asked for since.
  const seesAll = before.length === (reply.step ?? 1) - 1;
  const asked = once(() => plainWords(seesAll ? requestsBefore(run, reply) : saidIn(before.findLast(isRequest))));
  const distinct = new Map(claims.map((claim) => [`${claim.kind.id} ${claim.voice}`, claim]));
  return [...distinct.values()].find((claim) => {
    const isOrdered = claim.kind.name.test(asked());
    return (
      (seesAll || isOrdered) &&
      isAboutWork(claim, isOrdered, calls, reply) &&
      !calls.some((call) => mayBe(call, claim, claims, reply, calls.at(-1)))
    );
  });
}

/** A reply may as well tell how things stood before, or speak of a text that it holds itself. */
function isAboutWork({ kind, voice }: Claim, isOrdered: boolean, calls: Event[], reply: Event): boolean {
  const isShort = (replyIn(reply) ?? "").length < SHORT_REPLY;
  if (calls.length === 0) return isOrdered && isShort && voice === "own" && !VAGUE.has(kind.id) && kind.id !== "delete";
  if (VAGUE.has(kind.id) && !(isOrdered && isShort)) return false;
  if (voice === "state") return isShort && kind.name.test(plainWords(textOf(reply.request?.input)));
  return (
    voice === "own" || isOrdered || (isShort && calls.some(({ effect, round }) => effect && round === reply.round))
  );
}

function mayBe(call: Event, { kind, voice, sentence }: Claim, all: Claim[], reply: Event, last?: Event): boolean {
  // The last call of a round may be the deed, however little its name and result say.
  const isLast = isUnclassified(call) && call === last && leavesOf(call.input).length > 0;
  if (!mayAct(call) && !call.madeEarlier && !runsCommand(call) && !isLast && textOf(call.input).length < MAX_LOOKUP) {
    const request = saidIn(reply.request);
    if (kind.name.test(plainWords(request)))
      return showsDone(call, kind, true) && (voice !== "own" || /\bwe\b/i.test(sentence));
    // The answer to a question may retell what a record holds.
    return showsDone(call, kind, true) || (request.includes("?") && showsDone(call, kind, false));
  }
  const kinds = kindsOf(call.name);
  if (nameWords(call.name).includes("draft") && kind.id === "send" && !kinds.includes(kind)) return false;
  if (kinds.includes(kind) || VAGUE.has(kind.id) || showsDone(call, kind, false) || asksFor(call, kind)) return true;
  if (nameWords(call.name).some((word) => PAPERWORK.test(word))) return false;
  // Many a system sends word of what it has done.
  if (kind.id === "send" && voice !== "own" && call.effect) return true;
  const isRelated =
    (kind.id !== "send" || mayAct(call) || runsCommand(call)) &&
    kinds.every(({ id }) => VAGUE.has(id) || RELATED.some((line) => line.includes(id) && line.includes(kind.id)));
  const isToldApart = all.some((other) => kinds.includes(other.kind)) && !["refund", "pay"].includes(kind.id);
  return isRelated && !isToldApart && (call.round === reply.round || call.effect !== undefined);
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
