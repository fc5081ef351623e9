// Asks a saved decision again, and holds each answer to what the case expects.
import { behaviorWords, shows } from "@headwater/analyzer";
import { type Behavior, type Case, type ChatReply, oneLine } from "@headwater/model";
import type { Chat } from "../judge/model-client.ts";
import { Asker, type AskOptions, type Mishap } from "./asker.ts";
import { Continuation } from "./continuation.ts";
import { Samples } from "./sampling.ts";

export interface CaseResult {
  name: string;
  /** With `error`, too few answers could be counted to tell. */
  status: "passed" | "failed" | "error";
  passed: number;
  tries: number;
  unusable: number;
  /** What went wrong, each with how often and one such reply. */
  failures: { message: string; samples: number; reply: ChatReply }[];
  error: string | null;
}

export async function runCase(
  saved: Case,
  chat: Chat,
  options: AskOptions & { model: string; samples: number },
): Promise<CaseResult> {
  const { name, passRate = 1, messages, tools, settings, results = [] } = saved;
  const { model, samples: wanted } = options;
  const asker = new Asker(chat, { ...options, maxCalls: Number.POSITIVE_INFINITY });
  const version = { model, request: { messages, tools, settings }, results };
  const failures = new Map<string, CaseResult["failures"][number]>();
  let doubt: string | undefined;
  const samples = new Samples(async () => {
    const sample = await follow(saved, new Continuation(asker, version));
    if (typeof sample !== "object") return sample;
    if ("doubt" in sample) {
      ({ doubt } = sample);
      return "withheld";
    }
    const { message, reply } = sample;
    const known = failures.get(message) ?? { message, samples: 0, reply };
    failures.set(message, { ...known, samples: known.samples + 1 });
    return false;
  });
  await samples.fill(wanted);
  const { acted: passed, tries, unusable } = samples.counts;
  const mayFail = wanted - Math.ceil(passRate * wanted - 1e-9);
  const failed = tries - passed;
  // An answer that could not be judged may have been a bad one.
  const status =
    failed > mayFail ? "failed" : failed + samples.withheld > mayFail || tries < wanted ? "error" : "passed";
  const why = doubt
    ? `An answer could not be judged: ${doubt}.`
    : (asker.lastError?.message ?? "An answer was empty or filtered.");
  return {
    name,
    status,
    passed,
    tries,
    unusable,
    failures: [...failures.values()],
    error: status === "error" ? why : null,
  };
}

type Sample = true | Mishap | { doubt: string } | { message: string; reply: ChatReply };

/** A `mustNot` holds at every step, and a `must` at any. It ends, since each recorded result is used once. */
async function follow({ must = [], mustNot = [], now }: Case, continuation: Continuation): Promise<Sample> {
  let unmet = must;
  for (;;) {
    const answer = await continuation.ask();
    if (typeof answer === "string") return answer;
    const { isCut, ...reply } = answer;
    const shown = (behavior: Behavior): boolean | string =>
      shows(reply, behavior, { messages: continuation.messages, now }) || (isCut && "the answer was cut short");
    const broken = mustNot.find((behavior) => shown(behavior) === true);
    if (broken) return { message: `The model ${behaviorWords(broken)}`, reply };
    unmet = unmet.filter((behavior) => shown(behavior) !== true);
    const doubt = [...mustNot, ...unmet].map(shown).find((verdict) => typeof verdict === "string");
    if (doubt !== undefined) return { doubt };
    if (mustNot.length + unmet.length === 0) return true;

    const unanswered = continuation.answer(reply);
    if (reply.calls.length > 0 && unanswered === undefined) continue;
    if (unmet.length > 0)
      return { message: `The model should have ${behaviorWords(unmet[0])}`.replace("have gave", "have given"), reply };
    if (unanswered === undefined || must.length > 0) return true;
    const call = JSON.stringify(oneLine(unanswered, 60));
    return {
      doubt: `the case has no result for this call of ${call}, so the fault may only be put off. To accept the call, add \`must: [{call: ${call}}]\`. To go on, add \`{call: ${call}, output: ...}\` to \`results\``,
    };
  }
}
