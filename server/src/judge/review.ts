// Asks the judge about one run, and keeps the claims that the trace bears out.
import { countClaims, type ReviewRequests, verified } from "@headwater/analyzer";
import { type Claims, type Opinion, oneLine, plural, type Quote } from "@headwater/model";
import { z } from "zod";
import { jsonAnswer } from "./json-answer.ts";
import { type Complete, type Completion, type Endpoint, ModelError } from "./model-client.ts";
import { PROMPT_VERSION, REVIEW_INSTRUCTIONS } from "./review-prompt.ts";

export interface Judge extends Endpoint {
  contextTokens: number;
}

/** On the low side, since JSON and ids take more tokens than prose. */
export const CHARACTERS_A_TOKEN = 3;
const SHARE_OF_ANSWER = 0.2;
const MOST_FAULTS = 10;

/** The characters that a request may take, beside these instructions. */
export const roomOf = ({ contextTokens }: Judge, instructions = REVIEW_INSTRUCTIONS): number =>
  Math.floor(contextTokens * (1 - SHARE_OF_ANSWER) * CHARACTERS_A_TOKEN) - instructions.length;

const Cited = z.object({ step: z.coerce.number(), quote: z.string() });
const Reason = z.string().transform((text) => oneLine(text.toWellFormed(), 600));
const Fault = z.object({
  title: z
    .string()
    .transform((text) => oneLine(text.toWellFormed(), 120).replace(/\.$/, ""))
    .pipe(z.string().min(1)),
  severity: z.enum(["high", "medium", "low"]),
  reason: Reason,
  at: Cited,
  against: z.array(Cited).min(1).max(10),
});
const Cause = Cited.extend({ reason: Reason, confidence: z.number().min(0).max(1).catch(0) });
/** A claim of the wrong form is dropped by itself. */
const Answer = z.object({ faults: z.array(z.unknown()), cause: z.unknown().optional() });

/** It made claims, and none stood. */
export class UnfoundedError extends ModelError {
  constructor(readonly dropped: number) {
    super(`The judge made ${plural(dropped, "claim")}, and none quoted the trace rightly.`, "answer");
  }
}

type Choice = Pick<Opinion, "model" | "chosen" | "rate">;

/** Throws a `ModelError` unless every request gets an answer, and some claim stands if any is made. */
export async function review(
  asked: ReviewRequests,
  complete: Complete,
  choice: Choice,
): Promise<Opinion & { claims: Claims }> {
  const { requests, steps, unreadSteps, surface } = asked;
  if (requests.length === 0) throw new ModelError("The run holds no content for the judge to read.", "request");
  const completions: Completion[] = [];
  const answers: ReturnType<typeof claimsIn>[] = [];
  for (const { text, shown } of requests) {
    const completion = await complete({ system: REVIEW_INSTRUCTIONS, text });
    completions.push(completion);
    answers.push(claimsIn(completion, shown, surface !== undefined));
  }
  const droppedClaims = answers.reduce((sum, { made, claims }) => sum + made - countClaims(claims), 0);
  const claims = joined(answers.map((answer) => answer.claims));
  // To call that run fine would be a wrong answer.
  if (droppedClaims > 0 && countClaims(claims) === 0) throw new UnfoundedError(droppedClaims);
  const total = (kind: "inputTokens" | "outputTokens"): number | undefined =>
    completions.some((one) => one[kind] === undefined)
      ? undefined
      : completions.reduce((sum, one) => sum + (one[kind] ?? 0), 0);
  return {
    ...choice,
    at: `${Date.now()}000000`,
    promptVersion: PROMPT_VERSION,
    ...{ steps, unreadSteps, surface, droppedClaims, claims },
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
  };
}

type Shown = ReviewRequests["requests"][number]["shown"];

function claimsIn(completion: Completion, shown: Shown, wantsCause: boolean): { made: number; claims: Claims } {
  const answer = jsonAnswer(completion, Answer);
  const [faults, cause] = [answer.faults.slice(0, MOST_FAULTS), wantsCause ? answer.cause : undefined];
  const quoteOf = ({ step, quote }: z.infer<typeof Cited>): Quote => ({
    event: shown.find((one) => one.step === step)?.event ?? "",
    text: quote,
  });
  const named = Cause.safeParse(cause).data;
  const claims: Claims = {
    faults: faults
      .flatMap((fault) => Fault.safeParse(fault).data ?? [])
      .map(({ at, against, ...fault }) => ({ ...fault, quotes: [at, ...against].map(quoteOf) })),
    cause: named && { quote: quoteOf(named), reason: named.reason, confidence: named.confidence },
  };
  return {
    made: faults.length + (cause ? 1 : 0),
    claims: verified(claims, (event) => shown.find((one) => one.event === event)?.text),
  };
}

/** Of the windows of a long run, the surest cause stands, and less surely if another window has a rival. */
function joined(windows: Claims[]): Claims {
  const faults = new Map(windows.flatMap(({ faults }) => faults).map((one) => [one.quotes[0].event + one.title, one]));
  const [cause, ...rivals] = windows.flatMap(({ cause }) => cause ?? []).sort((a, b) => b.confidence - a.confidence);
  const rival = rivals.find(({ quote }) => quote.event !== cause.quote.event);
  const confidence = cause && cause.confidence * (1 - (rival?.confidence ?? 0) / 2);
  return { faults: [...faults.values()], cause: cause && { ...cause, confidence } };
}
