import { stepName, type Why } from "@headwater/model";
import { idempotencyKeyOf } from "../../link/actions/repeats.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { inferred, stated } from "./statements.ts";

export function idempotency({ repeats, gaps }: Run, event: Event): Why["idempotency"] {
  if (!event.effect) return { key: null, execution: null, statements: [] };
  const key = idempotencyKeyOf(event) ?? null;
  const statements = key === null ? [] : [stated(`Its idempotency key was ${quoted(key)}.`)];
  const repeat = repeats.get(event);
  const untold = (why: string) => ({ key, execution: null, statements: [...statements, stated(why)] });
  if (!repeat && gaps.has("content-erased")) return untold("The run has erased records, so a repeat might not show.");
  if (event.input === undefined) return untold("Its arguments were not captured, so a repeat would not show.");
  if (!repeat) return { key, execution: "first", statements };

  if (key === null) statements.push(stated("It carried no idempotency key."));
  const earlier = `${stepName(repeat.of)} had the same arguments`;
  const otherKey = key !== null && idempotencyKeyOf(repeat.of) !== key ? " under another key" : "";
  const verdict = {
    deduplicated: event.details?.effect?.deduplicated
      ? stated(`It was deduplicated: ${earlier}, and the other side reported the repeat.`, repeat.of)
      : inferred(`It should have been deduplicated: ${earlier} and the same key.`, repeat.of),
    duplicate: inferred(`It is a duplicate: ${earlier}${otherKey}, and ${ending(repeat.of)}.`, repeat.of),
    "possible-duplicate": inferred(
      `It may be a duplicate: ${earlier}${otherKey}, and ${ending(repeat.of)}. A call with no answer may still have taken effect.`,
      repeat.of,
    ),
  }[repeat.execution];
  return { key, execution: repeat.execution, statements: [...statements, verdict] };
}
