import { InputError, listed, NotFoundError, oneLine } from "@headwater/model";
import { flatMap, unique } from "../../common/collections.ts";
import { endsIn, inFolder, isRooted, nameOfFile, pathsOf } from "../../link/files/paths.ts";
import { noteFolder } from "../../link/files/working-directory.ts";
import type { Run } from "../../link/run.ts";

export interface FoundFile {
  path: string;
  /** Relative paths, from a folder that the trace does not show, that fit this file and no other. */
  aliases: string[];
  /** Those that fit another as well. */
  doubtful: string[];
}

/** The one file that the run wrote or tried to write, by its path or the last parts of that. */
export function findFile({ steps, events }: Run, given: string): FoundFile {
  const wanted = inFolder("", given.replaceAll("\\", "/"));
  const written = unique(flatMap(steps, ({ writes }) => pathsOf(writes)));
  const namesakes = unique([...written, ...flatMap(steps, ({ reads }) => pathsOf(reads))]).filter(
    (path) => nameOfFile(path) === nameOfFile(wanted),
  );
  const fullPathsOf = (path: string): string[] => namesakes.filter((full) => isRooted(full) && endsIn(full, path));
  const files = unique(
    namesakes
      .filter((path) => written.includes(path))
      .flatMap((path) => (fullPathsOf(path).length > 0 ? fullPathsOf(path) : path)),
  );
  const fitting = files.filter((path) => endsIn(path, wanted) || (isRooted(wanted) && endsIn(wanted, path)));

  const folders = { session: "", shell: "" };
  for (const event of events) if (!folders.session) noteFolder(folders, event);
  const path =
    fitting.find((path) => path === inFolder(folders.session, wanted)) ?? (fitting.length === 1 && fitting[0]);
  if (path) {
    const relative = namesakes.filter((other) => other !== path && isRooted(path) && endsIn(path, other));
    const doubtful = relative.filter((other) => fullPathsOf(other).length > 1);
    return { path, aliases: relative.filter((other) => !doubtful.includes(other)), doubtful };
  }

  const names = (paths: string[]): string =>
    listed(
      paths.map((path) => oneLine(path, 200)),
      8,
    );
  const name = `"${oneLine(given, 200)}"`;
  if (fitting.length > 1) throw new InputError(`${name} fits ${names(fitting)}. Give more of its path.`);
  const hint =
    written.length > 0
      ? `It shows writes to ${names(files.length > 0 ? files : written)}.`
      : "Nor does it to any other.";
  throw new NotFoundError(`The trace shows no write to a file ${name}. ${hint}`);
}
