import type { ImportResult } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { importFile } from "../api/queries.ts";
import { runHref } from "../url/run-url.ts";
import { count } from "../words/format.ts";

type Outcome = { name: string } & ({ result: ImportResult } | { error: string });

/** One bad file does not stop the rest. */
async function importEach(files: File[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const file of files) {
    const outcome = await importFile(file).then(
      (result) => ({ result }),
      (error: Error) => ({ error: error.message }),
    );
    outcomes.push({ name: file.name, ...outcome });
  }
  return outcomes;
}

/** Imports the files that are picked with its button or dropped anywhere on the page. Its notices end with `path`. */
export function useImporter(path: string): { button: ReactNode; notices: ReactNode } {
  const picker = useRef<HTMLInputElement>(null);
  const { mutate, reset, data, variables, isPending } = useMutation({ mutationFn: importEach });
  const dragging = useFileDrop(mutate);
  // Only a move to another page clears what was reported.
  useEffect(() => {
    if (!isPending) reset();
  }, [path]);
  const button = (
    <>
      <button type="button" className="push" disabled={isPending} onClick={() => picker.current?.click()}>
        Import a file
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          mutate([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
  const notices = (
    <div className="imports" role="status">
      {dragging && <div className="drop-target">Drop to import</div>}
      {isPending && (
        <p className="notice" data-tone="info">
          Importing {variables.map((file) => file.name).join(", ")}…
        </p>
      )}
      {data?.map((outcome) => (
        <ImportNotice key={outcome.name} outcome={outcome} />
      ))}
    </div>
  );
  return { button, notices };
}

function ImportNotice({ outcome }: { outcome: Outcome }): ReactNode {
  if ("error" in outcome) {
    return (
      <p className="notice" data-tone="bad">
        Could not import {outcome.name}. {outcome.error}
      </p>
    );
  }
  const { runIds, newRecords, warnings } = outcome.result;
  const runs = count(runIds.length, "run");
  return (
    <p className="notice" data-tone={warnings.length > 0 ? "warn" : "good"}>
      {newRecords > 0
        ? `Imported ${runs} from ${outcome.name}.`
        : `Nothing new in ${outcome.name}: ${runs} already here.`}{" "}
      {runIds.length === 1 && <Link href={runHref(runIds[0])}>Open the run</Link>}
      {warnings.map((warning) => `\nWarning: ${warning}`)}
    </p>
  );
}

/** Returns whether files are being held over the page. */
function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (drag: DragEvent) => void): void => {
      const listener = (drag: DragEvent): void => {
        if (!drag.dataTransfer?.types.includes("Files")) return;
        drag.preventDefault();
        handle(drag);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragover", () => setDragging(true));
    on("dragleave", (drag) => setDragging(drag.relatedTarget !== null));
    on("drop", (drag) => {
      setDragging(false);
      onDrop([...(drag.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, [onDrop]);
  return dragging;
}
