import type { Finding } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "./badge.tsx";

export const SEVERITY_TONES = { high: "bad", medium: "warn", low: "plain" } as const;

/** A group of findings has only a severity, and one within it need not repeat that. */
export function FindingBadges({
  severity,
  provisional,
}: Partial<Pick<Finding, "severity" | "provisional">>): ReactNode {
  return (
    <>
      {severity && <Badge tone={SEVERITY_TONES[severity]}>{severity}</Badge>}{" "}
      {provisional && (
        <Badge tone="plain" title="A later step or record could still undo it.">
          provisional
        </Badge>
      )}
    </>
  );
}
