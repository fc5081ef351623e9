import "./runs.css";
import type { RunPage } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useRuns } from "../api/queries.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { parseRunsView, type RunsView, runsHref } from "../url/runs-url.ts";
import { oneOf, useSearchAs } from "../url/search.ts";
import { count, sentenceCase } from "../words/format.ts";
import { RUN_STATUSES } from "../words/runs.ts";
import { FirstTrace } from "./first-trace.tsx";
import { useImporter } from "./importer.tsx";
import { RunList } from "./run-list.tsx";

const PAGE_SIZE = 50;

export function RunsPage(): ReactNode {
  const view = useSearchAs(parseRunsView);
  const runs = useRuns({ ...view, limit: PAGE_SIZE });
  const importer = useImporter();
  const narrowed = Boolean(view.text || view.status || view.cursor);

  function body(page: RunPage): ReactNode {
    if (page.runs.length > 0) {
      return (
        <>
          <RunList key={runsHref(view)} runs={page.runs} />
          <Pager page={page} view={view} />
        </>
      );
    }
    if (runs.isPlaceholderData) return null;
    if (!narrowed) return <FirstTrace />;
    return (
      <Empty title="No run matches">
        <Link href="/">Clear the filters</Link>
      </Empty>
    );
  }

  return (
    <div className="runs-page">
      <title>Runs · Headwater</title>
      <header className="row">
        <h1>Runs</h1>
        <SearchBox
          label="Search names, ids and headlines"
          value={view.text}
          onChange={(text, replace) => navigate(runsHref({ status: view.status, text }), { replace })}
        />
        <select
          aria-label="Status"
          value={view.status ?? ""}
          onChange={({ target }) => navigate(runsHref({ text: view.text, status: oneOf(RUN_STATUSES, target.value) }))}
        >
          <option value="">Any status</option>
          {RUN_STATUSES.map((status) => (
            <option key={status} value={status}>
              {sentenceCase(status)}
            </option>
          ))}
        </select>
        {importer.button}
      </header>
      {importer.notices}
      <Loaded query={runs} what="the runs">
        {body}
      </Loaded>
    </div>
  );
}

function Pager({ page, view }: { page: RunPage; view: RunsView }): ReactNode {
  const shown = page.runs.length < page.total ? `${page.runs.length} of ` : "";
  return (
    <nav className="pager row" aria-label="Pages">
      <span className="muted">{shown + count(page.total, "run")}, newest first</span>
      {view.cursor && <Link href={runsHref({ ...view, cursor: undefined })}>← Newest</Link>}
      {page.nextCursor && <Link href={runsHref({ ...view, cursor: page.nextCursor })}>Older →</Link>}
    </nav>
  );
}
