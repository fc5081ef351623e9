import { runHandle, totalWords } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useRuns } from "../api/queries.ts";
import { StatusBadge } from "../parts/badge.tsx";
import { Searching } from "../parts/searching.tsx";
import { Loaded } from "../parts/states.tsx";

const PAGE = "8";

/** Until something is typed, it offers the runs of `task`. */
export function RunPicker({ task = "", hrefOf }: { task?: string; hrefOf(runId: string): string }): ReactNode {
  const [text, setText] = useState("");
  return (
    <>
      <input
        type="search"
        aria-label="Find a run"
        placeholder="Find a run by name, id or text"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {task && !text && <p className="muted">Runs of the same task:</p>}
      <Matches text={text} task={text ? "" : task} hrefOf={hrefOf} />
    </>
  );
}

function Matches({ text, task, hrefOf }: { text: string; task: string; hrefOf(runId: string): string }): ReactNode {
  const search = JSON.stringify([text, task]);
  // The cursors that led to this page belong to one search.
  const [paging, setPaging] = useState({ search, cursors: [] as string[] });
  const cursors = paging.search === search ? paging.cursors : [];
  const query = useRuns({ text, task, limit: PAGE, cursor: cursors.at(-1) ?? "" });
  const turn = (label: string, to: string[]): ReactNode => (
    <button
      type="button"
      className="link"
      disabled={query.isPlaceholderData}
      onClick={() => setPaging({ search, cursors: to })}
    >
      {label}
    </button>
  );
  return (
    <div className="run-picker">
      <Searching query={query} />
      <Loaded query={query} what="the runs">
        {(page) => (
          <>
            {page.runs.map((run) => (
              <p key={run.id} className="row">
                <Link className="clip" href={hrefOf(runHandle(run))} title={run.headline}>
                  {run.name}
                </Link>
                <code className="push figure muted">{run.id.slice(0, 8)}</code>
                <StatusBadge status={run.status} />
              </p>
            ))}
            <p className="pager row">
              <span className="muted">
                {page.total === 0 ? "No run matches. Try other words, or add runs." : totalWords(page, "run")}
              </span>
              {cursors.length > 0 && turn("← Newer", cursors.slice(0, -1))}
              {page.nextCursor && turn("Older →", [...cursors, page.nextCursor])}
            </p>
          </>
        )}
      </Loaded>
    </div>
  );
}
