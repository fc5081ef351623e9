import { type BundleQuery, runHandle } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { runPath } from "../api/queries.ts";
import { send } from "../api/request.ts";
import { useRun } from "../run/run-context.ts";

/** Long enough for the browser to have begun to save the file. */
const KEEP_MS = 60_000;

/** Buttons and not links, so that a refusal is shown and not saved as the file. */
export function ExportBundle({ event }: { event?: string }): ReactNode {
  const { run } = useRun().report;
  const { mutate, isPending, error } = useMutation({
    async mutationFn(format: BundleQuery["format"]) {
      const query = new URLSearchParams({ format, ...(event && { event }) });
      const response = await send(`${runPath(runHandle(run))}/bundle?${query}`);
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: `bundle-${run.id.slice(0, 60)}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    },
  });
  return (
    <section className="audit-export" aria-label="Signed bundle" aria-busy={isPending}>
      <div className="row wrap">
        <button type="button" disabled={isPending} onClick={() => mutate("json")}>
          Export signed bundle
        </button>
        <button type="button" disabled={isPending} onClick={() => mutate("html")}>
          Export as a web page
        </button>
      </div>
      <p className="muted">
        Either file explains {event ? "this step" : "every effect"}, and holds every record of the run. Anyone can check
        it with <code>headwater audit verify</code>.
      </p>
      {error && (
        <p className="notice" data-tone="bad" role="alert">
          {error.message}
        </p>
      )}
    </section>
  );
}
