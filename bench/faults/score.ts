import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { type Fault, faultyRun } from "./faulty-run.ts";

/** The 0-based place of the injected fault among the suspects, or -1. */
export function placeOfFault(seed: number, fault: Fault): number {
  const { messages, label } = faultyRun(seed, fault);
  const bytes = Buffer.from(JSON.stringify({ messages, reward: 0 }));
  const { events, attribution } = analyze(
    "run",
    readTraceFile({ name: "run.json", bytes }).batches[0].records,
  ).report();
  return (
    attribution?.suspects.findIndex(
      (suspect) => events.find(({ id }) => id === suspect.event)?.source.message === label,
    ) ?? -1
  );
}
