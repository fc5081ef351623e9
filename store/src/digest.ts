import { createHmac, createSecretKey, randomBytes } from "node:crypto";
import { ATTR, canonicalJson, type TraceRecord } from "@headwater/model";
import { jsonRows, type Scope, select } from "./engine.ts";

export type Digester = (record: TraceRecord) => string;

/**
 * Gives records their identity: equal records have equal digests, whichever file they came from.
 * It is keyed, so that a digest alone cannot confirm a guess at what a record said.
 */
export async function openDigester(scope: Scope): Promise<Digester> {
  const key = createSecretKey(await secret(scope, "record-digest"), "hex");
  return (record) => {
    const { [ATTR.sourceFile]: _file, [ATTR.sourceIndex]: _index, ...resource } = record.resource;
    return createHmac("sha256", key)
      .update(canonicalJson({ ...record, resource }))
      .digest("hex")
      .slice(0, 32);
  };
}

/** Made on first use. If two were ever made, the first stands. */
async function secret({ engine, project }: Scope, name: string): Promise<string> {
  const read = async (): Promise<string | undefined> => {
    const sql = `SELECT value FROM secrets WHERE project = {project:String} AND name = {name:String}
      ORDER BY created_at, value LIMIT 1`;
    return (await select<{ value: string }>(engine, sql, { project, name }))[0]?.value;
  };
  const held = await read();
  if (held !== undefined) return held;
  await engine.insert("secrets", jsonRows([{ project, name, value: randomBytes(32).toString("hex") }]));
  return (await read()) as string;
}
