import { runHandle } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useRuns } from "../api/queries.ts";
import { StatusBadge } from "../parts/badge.tsx";
import { Loaded } from "../parts/states.tsx";

/** Until something is typed, it offers the runs of `task`. */
export function RunPicker({ task = "", hrefOf }: { task?: string; hrefOf(runId: string): string }): ReactNode {
  const [text, setText] = useState("");
  const query = useRuns({ text, task: text ? "" : task, limit: "8" });
  return (
    <>
      <input
        type="search"
        aria-label="Find a run"
        placeholder="Find a run by name, id or text"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {task && !text && !query.isPlaceholderData && <p className="muted">Runs of the same task:</p>}
      <Loaded query={query} what="the runs">
        {({ runs }) =>
          runs.length === 0 ? (
            <p className="muted">No run matches. Try other words, or add runs.</p>
          ) : (
            runs.map((run) => (
              <p key={run.id} className="row">
                <Link className="clip" href={hrefOf(runHandle(run))} title={run.headline}>
                  {run.name}
                </Link>
                <code className="push figure muted">{run.id.slice(0, 8)}</code>
                <StatusBadge status={run.status} />
              </p>
            ))
          )
        }
      </Loaded>
    </>
  );
}
