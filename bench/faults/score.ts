import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { type Fault, faultyRun } from "./faulty-run.ts";

export interface Scored {
  /** The 0-based place of the injected fault among the suspects, or -1. */
  place: number;
  isClear: boolean;
}

export function scoreFault(seed: number, fault: Fault): Scored {
  const { messages, label } = faultyRun(seed, fault);
  const bytes = Buffer.from(JSON.stringify({ messages, reward: 0 }));
  const analysis = analyze("run", readTraceFile({ name: "run.json", bytes }).batches[0].records);
  const attribution = analysis.attribution();
  const place = attribution?.suspects.findIndex(({ event }) => analysis.event(event).event.source.message === label);
  return { place: place ?? -1, isClear: attribution?.verdict === "likely-cause" };
}
