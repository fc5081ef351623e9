// Codex's patches and unified diffs.

export interface Hunk {
  before: string[];
  after: string[];
  /** Lines that come above it. */
  anchors: string[];
  /** The place at which a unified diff says that it starts. */
  at?: number;
  atEnd?: boolean;
}

export interface PatchedFile {
  path: string;
  action: "add" | "update" | "delete";
  movedTo?: string;
  hunks: Hunk[];
}

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)|^\+\+\+ b\/(.+)/;

export function readPatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  const lines = patch.trimEnd().split(/\r?\n/);
  let hunk: Hunk | undefined;
  const open = (): Hunk => {
    hunk = { before: [], after: [], anchors: [] };
    files.at(-1)?.hunks.push(hunk);
    return hunk;
  };
  for (const [place, line] of lines.entries()) {
    const header = HEADER.exec(line);
    const file = files.at(-1);
    if (header) {
      const action = header[1]?.toLowerCase() ?? (lines[place - 1] === "--- /dev/null" ? "add" : "update");
      files.push({ path: (header[2] ?? header[3]).trim(), action: action as PatchedFile["action"], hunks: [] });
      hunk = undefined;
    } else if (!file || (line.startsWith("--- ") && lines[place + 1]?.startsWith("+++ "))) hunk = undefined;
    else if (line.startsWith("*** End Patch")) break;
    else if (line.startsWith("*** Move to: ")) file.movedTo = line.slice(13).trim();
    else if (line.startsWith("*** End of File")) (hunk ?? open()).atEnd = true;
    else if (line.startsWith("@@")) {
      const next = hunk && hunk.before.length + hunk.after.length === 0 ? hunk : open();
      const [, first, count] = /^@@ -(\d+)(?:,(\d+))? /.exec(line) ?? [];
      if (first) next.at = count === "0" ? +first : +first - 1;
      else if (line.length > 3) next.anchors.push(line.slice(3));
    } else if (/^[-+ ]/.test(line) || (line === "" && hunk && /^[-+ ]|^$/.test(lines[place + 1] ?? "x"))) {
      const { before, after } = hunk ?? open();
      if (line[0] !== "+") before.push(line.slice(1));
      if (line[0] !== "-") after.push(line.slice(1));
    }
  }
  return files;
}

/** Where a hunk applies, at or after `from`. As in Codex, it is the first place, and spaces count only if they can. */
export function placeOf(lines: string[], { before, anchors, at, atEnd }: Hunk, from: number): number | undefined {
  const seek = (wanted: string[], start: number): number | undefined => {
    for (const plain of [(line: string) => line, (line: string) => line.trim()])
      for (let place = start; place + wanted.length <= lines.length; place++)
        if (wanted.every((line, offset) => plain(line) === plain(lines[place + offset]))) return place;
    return undefined;
  };
  if (at !== undefined && seek(before, at) === at) return at;
  if (before.length === 0) return lines.length;
  let start = atEnd ? Math.max(0, lines.length - before.length) : from;
  for (const anchor of atEnd ? [] : anchors) start = (seek([anchor], start) ?? lines.length) + 1;
  return seek(before, start);
}
