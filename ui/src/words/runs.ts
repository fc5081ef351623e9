import type { RunStatus } from "@headwater/model";
import type { Tone } from "./tone.ts";

export const RUN_STATUS_TONES: Record<RunStatus, Tone> = {
  failed: "bad",
  completed: "good",
  running: "info",
  waiting: "info",
  lost: "bad",
  suspended: "info",
  blocked: "warn",
  compensating: "warn",
  "handed-off": "plain",
  "partially-completed": "warn",
  cancelled: "plain",
  expired: "warn",
  revoked: "warn",
  unknown: "warn",
};

export const RUN_STATUSES = Object.keys(RUN_STATUS_TONES) as RunStatus[];
