// What the agent knew when it made a call, and what of that a check looked at.

import { type JsonObject, oneLine, unwrapJson } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { push } from "../../common/undo.ts";
import { type Event, hasRealTime, isAction, isRequest } from "../../read/event.ts";
import { perResult, textOf } from "../../read/payloads.ts";
import { wasInHand } from "../grounds/records.ts";
import { evaluate } from "./condition.ts";
import { recordsIn } from "./records.ts";

export interface Verdict {
  /** Undefined if it cannot be told. */
  holds?: boolean;
  /** Why not. */
  doubt?: string;
  /** The results that it looked at, each with the fields that it read, such as `cabin: "economy"`. */
  read: Map<Event, Set<string>>;
}

/** How many values and earlier calls one check may look at, for one call. */
const MAX_COST = 20_000;
const TOO_COSTLY = "it would look at more than 20,000 values";
const MAX_QUOTED = 6;

const records = perResult(recordsIn);

export class Knowledge {
  private readonly calls: Event[] = [];
  private readonly requests: Event[] = [];

  constructor(events: Stream<Event>) {
    events.each((event) =>
      isAction(event) ? push(this.calls, event) : isRequest(event) && push(this.requests, event),
    );
  }

  verdictOn(condition: string, call: Event): Verdict {
    const read: Verdict["read"] = new Map();
    let cost = 0;
    const spend = (more = 1): void => {
      cost += more;
      if (cost > MAX_COST) throw new Error(TOO_COSTLY);
    };
    const watched = (value: unknown, source?: Event, path = ""): unknown => {
      if (typeof value !== "object" || value === null) return value;
      return new Proxy(value, {
        get(target, key) {
          spend();
          const field = Reflect.get(target, key);
          if (typeof key !== "string" || !Object.hasOwn(target, key) || (Array.isArray(target) && key === "length"))
            return field;
          const place = Array.isArray(target) ? `${path}[${key}]` : `${path && `${path}.`}${key}`;
          const quoted = source && read.set(source, read.get(source) ?? new Set()).get(source);
          if (quoted && quoted.size < MAX_QUOTED && typeof field !== "object")
            quoted.add(`${place}: ${oneLine(JSON.stringify(field), 60)}`);
          return watched(field, source, place);
        },
      });
    };
    const { calls, requests } = this;
    const known = (id: unknown): unknown => {
      for (let at = placeOf(calls, call) - 1; at >= 0; at--) {
        spend();
        const source = calls[at];
        const wasSeen = source.status === "ok" && wasInHand(source, call);
        const record = wasSeen && records(source).get(`${id}`);
        if (record) return watched(record, source);
      }
      throw new Error(`the agent had read no record for "${oneLine(`${id}`, 60)}"`);
    };
    const verdict = evaluate(condition, {
      tool: call.name,
      args: watched(unwrapJson(call.input ?? {})),
      ok: call.status === "ok",
      known,
      get result() {
        if (call.output === undefined) throw new Error("the call has no recorded result");
        return watched(unwrapJson(call.output), call);
      },
      get now() {
        if (!hasRealTime(call)) throw new Error("the trace holds no real times");
        return new Date(Number(call.start / 1_000_000n));
      },
      get calls() {
        spend(placeOf(calls, call));
        return watched(calls.slice(0, placeOf(calls, call)).map(describe)) as unknown[];
      },
      get said() {
        spend(placeOf(requests, call));
        return requests.slice(0, placeOf(requests, call)).map(({ input }) => textOf(input));
      },
    });
    if (cost > MAX_COST) return { doubt: TOO_COSTLY, read };
    return typeof verdict === "string" ? { doubt: verdict, read } : { holds: verdict, read };
  }
}

/** How many of the events came before this one. */
function placeOf(events: Event[], { index }: Event): number {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].index < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

function describe({ name, input, output, status }: Event): JsonObject {
  return { tool: name, args: unwrapJson(input ?? {}), result: unwrapJson(output ?? null), ok: status === "ok" };
}
