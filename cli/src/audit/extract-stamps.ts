import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { readBundle } from "@headwater/audit";
import { InputError } from "@headwater/model";
import { quote } from "shell-quote";
import { writeTo } from "../files/out-file.ts";

/** Writes each time stamp's token, stamped bytes and checkpoint. Gives the OpenSSL command that checks each. */
export async function extractStamps(text: string, name: string, folder: string): Promise<string[]> {
  const reading = readBundle(text, name);
  if ("problems" in reading) throw new InputError(`${name} is damaged. \`headwater audit verify\` says where.`);
  const { stamps } = reading.bundle;
  if (!stamps) throw new InputError(`${name} has no time stamp: its run was not yet stamped when it was exported.`);
  await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${folder} cannot be made (${error.code}).`);
  });
  const commands: string[] = [];
  for (const [at, { token, checkpoint, time }] of stamps.entries()) {
    const [tokenFile, data, kept] = ["tst", "data", "checkpoint.json"].map((end) =>
      join(folder, `stamp-${at + 1}.${end}`),
    );
    await writeTo(tokenFile, Buffer.from(token, "base64"));
    await writeTo(data, checkpoint.statement);
    await writeTo(kept, `${JSON.stringify(checkpoint, null, 2)}\n`);
    // OpenSSL would otherwise judge the certificates as of today.
    const atTime = Math.floor(Date.parse(time) / 1000);
    commands.push(
      `openssl ts -verify -token_in ${quote(["-in", tokenFile, "-data", data])} -attime ${atTime} -CAfile ROOT.pem`,
    );
  }
  return commands;
}
