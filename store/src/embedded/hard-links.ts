// Linking and unlinking files, and folders of files, so that a crash leaves each whole or absent.
import { closeSync, fsync, linkSync, mkdirSync, openSync, readdirSync, renameSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";

/** The engine passes over names that start with `tmp_`. */
const DRAFT = "tmp_snapshot_";

const draftOf = (path: string): string => join(dirname(path), DRAFT + basename(path));
export const isDraft = (path: string): boolean => basename(path).startsWith(DRAFT);

/** Unlike `existsSync`, it does not take an I/O error for a no. */
export const exists = (path: string): boolean => statSync(path, { throwIfNoEntry: false }) !== undefined;

/** The links are on disk at the end. Gives false, and makes none, if one of the sources has gone. */
export async function linkAll(paths: string[], from: string, to: string): Promise<boolean> {
  const targets = paths.map((path) => join(to, path));
  const folders = new Set(targets.map(dirname));
  for (const folder of [...folders]) if (mkdirSync(folder, { recursive: true })) folders.add(dirname(folder)).add(to);
  if (!paths.every((path, at) => link(join(from, path), draftOf(targets[at])))) {
    await removeAll(targets.map(draftOf));
    return false;
  }
  for (const target of targets) renameSync(draftOf(target), target);
  await syncAll([...targets, ...folders]);
  return true;
}

function link(source: string, target: string): boolean {
  try {
    if (statSync(source).isFile()) linkSync(source, target);
    else {
      mkdirSync(target);
      for (const name of readdirSync(source)) linkSync(join(source, name), join(target, name));
    }
  } catch (error) {
    if (exists(source)) throw error;
  }
  // The engine renames a part before it empties it.
  return exists(source);
}

export async function unlinkAll(paths: string[]): Promise<void> {
  for (const path of paths) renameSync(path, draftOf(path));
  await removeAll(paths.map(draftOf));
}

export async function removeAll(paths: string[]): Promise<void> {
  await Promise.all(paths.map((path) => rm(path, { recursive: true, force: true })));
}

export async function syncAll(paths: string[]): Promise<void> {
  await Promise.all(
    paths.map(async (path) => {
      const file = openSync(path, "r");
      await promisify(fsync)(file).finally(() => closeSync(file));
    }),
  );
}
