import { type Diff, type DiffRow, diffLabel, eventLine, runHandle } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../parts/badge.tsx";
import { runHref } from "../url/run-url.ts";
import { pathText, valueText } from "../words/format.ts";
import type { Tone } from "../words/tone.ts";

const CHANGES: Record<DiffRow["change"], [Tone, string]> = {
  unmatched: ["warn", "In one run only"],
  arguments: ["warn", "Other values"],
  result: ["info", "Other answer"],
  inherited: ["plain", "Copied other values"],
  moved: ["plain", "Moved"],
  reworded: ["plain", "Reworded"],
  "extra-talk": ["plain", "Extra talk"],
  same: ["plain", "Same"],
};

export function AlignedRow({ diff, row }: { diff: Diff; row: DiffRow }): ReactNode {
  const [tone, words] = CHANGES[row.change];
  return (
    <tr>
      <th scope="row">
        <Badge tone={tone}>{words}</Badge>
      </th>
      <Side runId={runHandle(diff.a)} row={row} side="a" />
      <Side runId={runHandle(diff.b)} row={row} side="b" />
    </tr>
  );
}

function Side({ runId, row, side }: { runId: string; row: DiffRow; side: "a" | "b" }): ReactNode {
  const step = row[side];
  if (!step)
    return (
      <td className="muted" data-side={side}>
        No such step here
      </td>
    );
  const line = eventLine(step);
  return (
    <td data-side={side}>
      <Link href={runHref(runId, { event: step.id })}>
        Step {step.step} {diffLabel(step)}
      </Link>{" "}
      {step.effect && <Badge tone="effect">Effect</Badge>} {step.status === "error" && <Badge tone="bad">Error</Badge>}
      <small className="clip" title={line}>
        {line}
      </small>
      {(row.arguments ?? row.amounts)?.map(({ path, [side]: value }) => (
        <code key={path} className="diff-value">
          {pathText(path) || "input"}: {value === undefined ? "not passed" : <mark>{valueText(value)}</mark>}
        </code>
      ))}
    </td>
  );
}
