import type { Call, Result, Step } from "./transcript.ts";

/** Stands for any id or any name. `undefined` stands for a call without an id. */
const ANY = true;
type Pattern = [id: string | undefined | typeof ANY, name: string | typeof ANY];

/**
 * Gives each result to the nearest open call that fits it: the latest reply's first, and there the earliest.
 * Ids may repeat or be absent, but a result never goes to a call that has a different id.
 */
export function pairResults(steps: Step[]): Map<Call, Result> {
  const pairs = new Map<Call, Result>();
  const stacks = new Map<string, Call[]>();
  let latestCalls = new Set<Call>();

  const open = (call: Call, pattern: Pattern): void => {
    const key = JSON.stringify(pattern);
    const stack = stacks.get(key);
    if (stack) stack.push(call);
    else stacks.set(key, [call]);
  };
  const nearest = (...pattern: Pattern): Call | undefined => {
    const stack = stacks.get(JSON.stringify(pattern)) ?? [];
    while (stack.length > 0 && pairs.has(stack[stack.length - 1])) stack.pop();
    return stack.at(-1);
  };
  const callFor = ({ callId, name }: Result): Call | undefined => {
    const id = callId !== undefined && !nearest(callId, ANY) ? undefined : (callId ?? ANY);
    const any = nearest(id, ANY);
    if (name === undefined) return any;
    // The name may be that of the speaker who ran the tool. Without an id, trust that only straight after the call.
    return nearest(id, name) ?? (any && (id === callId || latestCalls.has(any)) ? any : undefined);
  };

  for (const step of steps) {
    if (step.kind === "reply") {
      const calls = step.parts.filter((part) => part.type === "tool_call");
      latestCalls = new Set(calls);
      for (const call of calls.toReversed()) {
        for (const id of [call.id, ANY] as const) {
          open(call, [id, call.name]);
          open(call, [id, ANY]);
        }
      }
    } else if (step.kind === "result") {
      const call = callFor(step);
      if (call) pairs.set(call, step);
    }
  }
  return pairs;
}
