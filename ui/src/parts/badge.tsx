import type { RunStatus } from "@headwater/model";
import type { ReactNode } from "react";
import { sentenceCase } from "../words/format.ts";
import { RUN_STATUS_TONES } from "../words/runs.ts";
import type { Tone } from "../words/tone.ts";

export function Badge(props: { tone: Tone; solid?: boolean; title?: string; children: ReactNode }): ReactNode {
  return (
    <span className={props.solid ? "badge solid" : "badge"} data-tone={props.tone} title={props.title}>
      {props.children}
    </span>
  );
}

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge tone={RUN_STATUS_TONES[status]}>{sentenceCase(status)}</Badge>;
}
