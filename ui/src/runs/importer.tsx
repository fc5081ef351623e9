import { canTravel, type ImportResult, plural } from "@headwater/model";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { importFile, queryClient } from "../api/queries.ts";
import { useMay } from "../api/session.ts";
import { runHref } from "../url/run-url.ts";

type Outcome = { result: ImportResult } | { error: string };
type Import = { id: number; file: File; outcome?: Outcome };

let lastId = 0;

/** Imports the files that are picked with its button or dropped anywhere on the page. Its notices end with `path`. */
export function useImporter(path: string): { button: ReactNode; notices: ReactNode } {
  const picker = useRef<HTMLInputElement>(null);
  const mayImport = useMay("admin");
  const [imports, setImports] = useState<Import[]>([]);
  const importEach = useCallback(async (files: File[]) => {
    const added = files.map((file) => ({ id: ++lastId, file }));
    setImports((all) => [...all, ...added]);
    for (const { id, file } of added) {
      // One bad file does not stop the rest.
      const outcome = await importFile(file).then(
        (result) => ({ result }),
        (error: Error) => ({ error: error.message }),
      );
      setImports((all) => all.map((other) => (other.id === id ? { id, file, outcome } : other)));
    }
    // A file may add to any run, the open one too.
    queryClient.invalidateQueries();
  }, []);
  const dragging = useFileDrop(importEach);
  const pending = imports.filter(({ outcome }) => !outcome);
  // Only a move to another page clears what was reported.
  useEffect(() => {
    if (pending.length === 0) setImports([]);
  }, [path]);
  const button = mayImport && (
    <>
      <button type="button" className="push" onClick={() => picker.current?.click()}>
        Import a file
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          importEach([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
  const notices = (
    <div className="imports" role="status">
      {dragging && <div className="drop-target">{mayImport ? "Drop to import" : "Only an admin can import"}</div>}
      {pending.length > 0 && (
        <p className="notice" data-tone="info">
          Importing {pending.map(({ file }) => file.name).join(", ")}…
        </p>
      )}
      {imports.map(({ id, file, outcome }) => outcome && <ImportNotice key={id} name={file.name} outcome={outcome} />)}
    </div>
  );
  return { button, notices };
}

function ImportNotice({ name, outcome }: { name: string; outcome: Outcome }): ReactNode {
  if ("error" in outcome) {
    return (
      <p className="notice" data-tone="bad">
        Could not import {name}. {outcome.error}
      </p>
    );
  }
  const { runIds, newRecords, warnings } = outcome.result;
  const runs = plural(runIds.length, "run");
  return (
    <p className="notice" data-tone={warnings.length > 0 ? "warn" : "good"}>
      {newRecords > 0 ? `Imported ${runs} from ${name}.` : `Nothing new in ${name}: ${runs} already here.`}{" "}
      {runIds.length === 1 && canTravel(runIds[0]) && <Link href={runHref(runIds[0])}>Open the run</Link>}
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
