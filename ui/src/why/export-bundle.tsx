import { runHandle } from "@headwater/model";
import type { ReactNode } from "react";
import { runPath } from "../api/queries.ts";
import { Downloads } from "../parts/downloads.tsx";
import { useRun } from "../run/run-context.ts";
import { searchOf } from "../url/search.ts";

const FORMATS = { json: "Export signed bundle", html: "Export as a web page" };

export function ExportBundle({ event }: { event?: string }): ReactNode {
  const { run } = useRun().report;
  const files = Object.entries(FORMATS).map(([format, label]) => ({
    label,
    path: `${runPath(runHandle(run))}/bundle${searchOf({ format, event })}`,
    fileName: `bundle-${run.id.slice(0, 60)}.${format}`,
  }));
  return (
    <section className="audit-export" aria-label="Signed bundle">
      <Downloads files={files} />
      <p className="muted">
        Either file explains {event ? "this step" : "every effect"}, and holds every record of the run. Anyone can check
        it with <code>headwater audit verify</code>.
      </p>
    </section>
  );
}
