// Asks a saved decision again, and holds each answer to what the case expects.
import { behaviorWords, shows } from "@headwater/analyzer";
import type { Case, ChatReply } from "@headwater/model";
import type { Chat } from "../judge/model-client.ts";
import { Asker, type AskOptions } from "./asker.ts";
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
  const { name, must = [], mustNot = [], passRate = 1, messages, tools, settings } = saved;
  const { model, samples: wanted } = options;
  const asker = new Asker(chat, { ...options, maxCalls: Number.POSITIVE_INFINITY });
  const expectations = [
    ...mustNot.map((behavior) => ({ behavior, isWanted: false })),
    ...must.map((behavior) => ({ behavior, isWanted: true })),
  ];
  const failures = new Map<string, CaseResult["failures"][number]>();
  let doubt: string | undefined;
  const samples = new Samples(async () => {
    const answer = await asker.ask({ messages, tools, settings }, model);
    if (typeof answer === "string") return answer;
    const { isCut, ...reply } = answer;
    const verdicts = expectations
      .map(({ behavior }) => shows(reply, behavior, saved))
      .map((shown) => (shown === false && isCut ? "the answer was cut short" : shown));
    const broken = expectations.find(({ isWanted }, at) => verdicts[at] === !isWanted);
    if (!broken) {
      const unknown = verdicts.find((shown) => typeof shown === "string");
      doubt = unknown ?? doubt;
      return unknown === undefined || "withheld";
    }
    const message =
      `${broken.isWanted ? "The model should have" : "The model"} ${behaviorWords(broken.behavior)}`.replace(
        "have gave",
        "have given",
      );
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
