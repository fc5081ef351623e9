import { wordSet } from "../../common/collections.ts";
import { remembered } from "../../common/remembered.ts";
import { nameWords } from "../../read/payloads.ts";

const READS = wordSet(`get list search find read fetch lookup look query check view describe show inspect retrieve load
  browse scrape crawl grep glob ls cat count calculate calc compute estimate think analyze analyse summarize summarise
  parse validate verify compare preview quote is has can explain classify extract translate convert download visit
  simulate test status track`);

const WRITES = wordSet(`create add insert put post write edit update modify change set patch replace append save store
  upload delete remove drop destroy purge clear cancel book reserve order purchase buy sell pay charge refund transfer
  withdraw deposit issue send email notify reply forward publish submit deploy release rollback revert restore migrate
  apply merge push commit install uninstall restart reboot start stop kill terminate scale provision grant revoke
  approve reject assign invite register subscribe unsubscribe enable disable activate deactivate close archive move
  rename copy schedule reschedule exchange return reset rotate block ban place upsert ship void make suspend
  wire remit disburse payout checkout settle debit reimburse credit bill mint dispatch sign renew upgrade downgrade`);

/** Calls that steer the agent itself, and change nothing outside it. */
const STEERING =
  /^(?:(?:transfer|handoff|delegate) to .*\b(?:agents?|assistant|coworker)\b|todo |write todos|update plan$|final (?:answer|output|result)$|(?:close|spawn|wait|send input)(?: agent)?$)/;

/** What a tool's name says that it does, going by the first verb in it. */
export const verbOf = remembered((name): { verb: string; writes: boolean } | undefined => {
  const own = nameWords(name.replace(/^mcp__.*?__/, ""));
  if (STEERING.test(own.join(" "))) return { verb: own[0], writes: false };
  // In `order_status` and `email_search` the first word is a noun; in `find_or_create_user` the second verb counts.
  const last = own.at(-1) ?? "";
  if (AMBIGUOUS.has(own[0]) && own.length > 1 && (READS.has(last) || LOOKUP_NOUNS.has(last)))
    return { verb: last, writes: false };
  const verb =
    own.find((word, at) => WRITES.has(word) && ["or", "and"].includes(own[at - 1])) ??
    own.find((word) => READS.has(word) || WRITES.has(word));
  return verb === undefined ? undefined : { verb, writes: WRITES.has(verb) };
});

const AMBIGUOUS = wordSet(
  "order email issue book release refund return exchange schedule transfer post commit deploy store change purchase charge place wire payout checkout debit credit bill",
);
const LOOKUP_NOUNS = wordSet(
  "details info history policy rate rates notes log eligibility limit limits fee fees options methods balance score report summary",
);
