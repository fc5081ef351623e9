import { oneLine } from "@headwater/model";
import type { Access } from "../actions/access.ts";

const LENGTH = 48;

/** The command or the file by which a step is listed. */
export function subjectOf({ command, target, writes }: Access, folder: string): string | undefined {
  if (target?.startsWith("file:")) {
    const path = target.slice(5);
    const more = writes.length > 1 ? ` and ${writes.length - 1} more` : "";
    return lastParts(folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path) + more;
  }
  return (command && oneLine(command.replace(/^cd \S+ && /, ""), LENGTH)) || undefined;
}

function lastParts(path: string): string {
  const cut = path.length > LENGTH ? path.slice(1 - LENGTH).search(/[\\/]/) : -1;
  return oneLine(cut < 0 ? path : `…${path.slice(1 - LENGTH + cut)}`, LENGTH);
}
