import { sameJson, stepName } from "@headwater/model";
import { isMemoryTool } from "../../link/actions/memory.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isEffect } from "../../read/event.ts";
import { type Leaf, leavesOf } from "../../read/payloads.ts";
import { INFERRED, type Occurrence } from "../findings/rule.ts";
import { atEach, isRead, stepsBefore } from "../look-back.ts";
import { namesRecord } from "./record-table.ts";
import { formOf, spelling } from "./tables.ts";

export const isRecall = ({ kind, name, effect }: Event): boolean =>
  kind === "memory" || (!effect && isMemoryTool(name));

/** Effects that used a value from one reading, after a later reading of the same thing had given another. */
export const overtakenValues = atEach(isEffect, (effect, run: Run): Occurrence | undefined => {
  for (const { whole, key, value, origin } of run.uses[effect.index]) {
    if (!whole || origin?.how !== "given" || namesRecord(key) || !(isRead(origin.event) || isRecall(origin.event)))
      continue;
    const seen = origin.event;
    const isRereading = ({ name, input }: Event): boolean => name === seen.name && sameJson(input, seen.input);
    const isSamePlace = (leaf: Leaf): boolean =>
      isRecall(seen)
        ? leaf.key === key && formOf(`${leaf.value}`) === formOf(value.text)
        : leaf.path === origin.path && !/\/\d/.test(leaf.path);
    const newer = stepsBefore(run, effect, Math.min(50, (effect.step ?? 0) - (seen.step ?? 0) - 1)).findLast(
      (step) => isRead(step) && (isRecall(seen) ? !isRecall(step) : isRereading(step)),
    );
    const leaves = leavesOf(newer?.output);
    const [now, ...others] = leaves.filter(isSamePlace);
    const stillHolds = leaves.some((leaf) =>
      spelling(`${leaf.value}`).includes(spelling(origin.text.slice(origin.start, origin.end))),
    );
    if (!newer || !now?.key || others.length > 0 || stillHolds || now.value === null) continue;
    return {
      message: `used ${quoted(value.text, 60)} from ${stepName(seen)}, though ${stepName(newer)} had since given ${quoted(`${now.value}`, 60)}.`,
      events: [effect, seen, newer],
      ...INFERRED,
    };
  }
  return undefined;
});
