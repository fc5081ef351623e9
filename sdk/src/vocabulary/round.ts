import { ATTR } from "@headwater/model/attributes";
import type { StepSpec } from "../open-step.ts";
import type { Pipeline } from "../pipeline.ts";
import { mark } from "../record.ts";
import { joined } from "./values.ts";

export function round(pipeline: Pipeline, request: unknown): StepSpec {
  return {
    kind: "round",
    name: "round",
    onStart: () => mark(pipeline, () => ({ kind: "input", name: "request", content: { [ATTR.input]: request } })),
    fromItems: joined,
    onResult: (_, reply) => {
      if (reply !== undefined)
        mark(pipeline, () => ({ kind: "output", name: "reply", content: { [ATTR.output]: reply } }));
    },
  };
}
