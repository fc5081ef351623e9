import { resolve } from "node:path";
import { InputError, plural } from "@headwater/model";
import type { Moved } from "@headwater/server";
import { Command } from "commander";
import { OutsideError } from "../errors.ts";
import { notEmpty } from "../options/common.ts";
import { placeOf, type StorageFlags, storageOf, withStorage } from "../options/storage.ts";
import { printStory, tell } from "../terminal/output.ts";

export function backupCommand(): Command {
  const command = new Command("backup")
    .description("copy a whole store into a folder")
    .argument("<folder>", "a new or empty folder", notEmpty);
  return withStorage(command).action(async (folder: string, flags: StorageFlags) => {
    const { backUpStore } = await import("@headwater/server");
    const storage = storageOf(flags);
    const moved = await backUpStore(storage, resolve(folder)).catch(unfinished("backup"));
    await printStory([[{ text: `Backed up ${contentsOf(moved)} from ${placeOf(storage)} to ${folder}.` }]]);
    tell(
      moved.secretFile
        ? `warning: ${moved.secretFile} is the store's secret, and nothing in the backup is encrypted. Keep it private.`
        : "warning: The store's secret is not in the data directory, so it is not in the backup. Keep HEADWATER_SECRET: a restored store opens only with it.",
    );
  });
}

export function restoreCommand(): Command {
  const command = new Command("restore")
    .description("fill a new store from a backup")
    .argument("<folder>", "the backup", notEmpty);
  return withStorage(command).action(async (folder: string, flags: StorageFlags) => {
    const { restoreStore } = await import("@headwater/server");
    const storage = storageOf(flags);
    const moved = await restoreStore(storage, resolve(folder)).catch(unfinished("restore"));
    const done = moved.wasDone
      ? "This backup was restored there already."
      : `Restored ${contentsOf(moved)} to ${placeOf(storage)}. Runs are listed once a server has analysed them again.`;
    await printStory([[{ text: done }]]);
    if (moved.secretFile)
      tell(`The store's secret is in ${moved.secretFile}. A server with another --data needs it as HEADWATER_SECRET.`);
    else if (!storage.secret)
      tell("warning: The backup holds no secret. Set HEADWATER_SECRET to that of the first store before you serve.");
  });
}

function contentsOf({ manifest: { tables } }: Moved): string {
  const records = tables.find(({ name }) => name === "records")?.rows ?? 0;
  return `${plural(tables.length, "table")} with ${plural(records, "record")}`;
}

const unfinished = (what: string) => (error: Error) => {
  throw error instanceof InputError ? error : new OutsideError(`The ${what} did not finish. ${error.message}`);
};
