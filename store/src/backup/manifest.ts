// A backup is a folder with a file for each table. The manifest is written last, so a backup that has one is whole.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { canonicalJson, InputError } from "@headwater/model";
import { z } from "zod";

const FILE = "manifest.json";
const FORMAT = 1;

const TableEntry = z.object({ name: z.string(), rows: z.int().nonnegative(), sha256: z.string() });
export type TableEntry = z.infer<typeof TableEntry>;

const Manifest = z.object({
  format: z.literal(FORMAT),
  /** A digest of the other fields. */
  id: z.string(),
  createdAt: z.string(),
  schema: z.int().positive(),
  secretFingerprint: z.string(),
  /** In the order in which they were read. */
  tables: z.array(TableEntry),
});
export type Manifest = z.infer<typeof Manifest>;

const idOf = (fields: Omit<Manifest, "id">): string => createHash("sha256").update(canonicalJson(fields)).digest("hex");

export const damaged = (folder: string, how: string): InputError =>
  new InputError(`The backup in ${folder} is damaged: ${how}.`);

export async function writeManifest(folder: string, contents: Omit<Manifest, "format" | "id">): Promise<Manifest> {
  const fields = { format: FORMAT, ...contents } as const;
  const manifest = { ...fields, id: idOf(fields) };
  await writeFile(join(folder, FILE), `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600, flush: true });
  return manifest;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const text = await readFile(join(folder, FILE), "utf8").catch(({ code }) => {
    throw new InputError(`${folder} is not a backup, or is an unfinished one: its ${FILE} cannot be read (${code}).`);
  });
  let json: { format?: number } | null;
  try {
    json = JSON.parse(text);
  } catch {
    throw damaged(folder, `${FILE} is not JSON`);
  }
  if (typeof json?.format === "number" && json.format > FORMAT)
    throw new InputError(`The backup in ${folder} was made by a newer Headwater (format ${json.format}). Upgrade.`);
  const { data } = Manifest.safeParse(json);
  if (!data) throw damaged(folder, `${FILE} is not a backup's manifest`);
  const { id, ...fields } = data;
  if (id !== idOf(fields)) throw damaged(folder, `${FILE} does not match its checksum`);
  return data;
}
