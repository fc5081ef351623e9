import type { ReactNode } from "react";
import { useRun } from "./run-context.ts";

/** A checkbox whose state is in the address. */
export function Tick(props: { choice: "context" | "failed" | "spans"; label: string; hint?: string }): ReactNode {
  const { view, go } = useRun();
  return (
    <label className="tick" title={props.hint}>
      <input
        type="checkbox"
        checked={view[props.choice]}
        onChange={({ target }) => go({ [props.choice]: target.checked })}
      />
      {props.label}
    </label>
  );
}
