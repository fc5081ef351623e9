import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { send } from "../api/request.ts";

export interface Download {
  label: string;
  /** Under /api/v1. */
  path: string;
  fileName: string;
}

/** Long enough for the browser to have begun to save the file. */
const KEEP_MS = 60_000;

async function save({ path, fileName }: Download): Promise<void> {
  const href = URL.createObjectURL(await (await send(path)).blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

/** Buttons and not links, so that a refusal is shown, and is not saved as the file. With a `lead`, they read as links. */
export function Downloads({ files, lead }: { files: Download[]; lead?: string }): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: save });
  return (
    <>
      <div className="row wrap" aria-busy={isPending}>
        {lead && <span className="muted">{lead}</span>}
        {files.map((file) => (
          <button
            key={file.label}
            type="button"
            className={lead && "link"}
            disabled={isPending}
            onClick={() => mutate(file)}
          >
            {file.label}
          </button>
        ))}
      </div>
      {error && (
        <p className="notice" data-tone="bad" role="alert">
          The export failed. {error.message}
        </p>
      )}
    </>
  );
}
