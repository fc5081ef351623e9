// How the engine lays out its folder `store`. Paths are relative to that, or to a copy of it.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** What is being written or removed. */
const PASSING = /^(?:delete_)?tmp[_-]|\.tmp$/;
/** Parts that the engine has set aside. */
const DETACHED = "detached";
/** Tokens of inserts. They matter only while two inserts can race. */
export const TOKENS = "deduplication_logs";

/** Parts, mutations and tables' definitions. A definition keeps its path when it is replaced, so its inode is given. */
export type Entries = Map<string, bigint | undefined>;

export const isPart = (entry: string): boolean => !/\.(?:txt|sql)$/.test(entry);

/** What lies in the folders of the tables and of the database, which are two levels down. */
export function pathsUnder(root: string): string[] {
  const inside = (folder: string): string[] => readdirSync(`${root}/${folder}`).map((name) => `${folder}/${name}`);
  const groups = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return groups.flatMap(({ name }) => inside(name)).flatMap(inside);
}

/** The files that define the databases and tables, by their whole paths. */
export function definitionsIn(engineFolder: string): string[] {
  const [databases, tables] = ["metadata", "store"].map((name) => join(engineFolder, name));
  return [
    ...(existsSync(databases) ? readdirSync(databases) : []).map((name) => join(databases, name)),
    ...pathsUnder(tables).map((path) => join(tables, path)),
  ].filter((path) => path.endsWith(".sql"));
}

export function entriesOf(root: string): Entries {
  const inodeOf = (path: string): bigint => statSync(`${root}/${path}`, { bigint: true }).ino;
  const isEntry = (name: string): boolean => !PASSING.test(name) && name !== DETACHED && name !== TOKENS;
  const paths = pathsUnder(root).filter((path) => isEntry(basename(path)));
  return new Map(paths.map((path) => [path, path.endsWith(".sql") ? inodeOf(path) : undefined]));
}

export function lackingFrom(have: Entries, want: Entries): string[] {
  return [...want].filter(([path, inode]) => !have.has(path) || have.get(path) !== inode).map(([path]) => path);
}

/** The parts that the engine has found broken: where each is now, and where it was. */
export function setAsideUnder(root: string): { path: string; part: string }[] {
  const folders = pathsUnder(root).filter((path) => basename(path) === DETACHED);
  return folders.flatMap((folder) =>
    readdirSync(join(root, folder)).flatMap((name) => {
      const [, part] = /^broken[^_]*_(.+?)(?:_try\d+)?$/.exec(name) ?? [];
      return part ? { path: join(folder, name), part: join(dirname(folder), part) } : [];
    }),
  );
}
