import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import type { Signed } from "@headwater/model";
import type { z } from "zod";

/** The DER that makes 32 bytes an Ed25519 private key. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export interface Signer {
  /** 32 bytes, in hex. */
  publicKey: string;
  /** Gives the signature in hex. */
  sign(text: string): string;
}

export function signerOf(seed: Buffer): Signer {
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
  return {
    publicKey: Buffer.from(`${key.export({ format: "jwk" }).x}`, "base64url").toString("hex"),
    sign: (text) => sign(null, Buffer.from(text), key).toString("hex"),
  };
}

export function signStatement(signer: Signer, fields: object): Signed {
  const statement = JSON.stringify({ ...fields, key: signer.publicKey });
  return { statement, signature: signer.sign(statement) };
}

/** Opening a key costs as much as a check with it, and a log uses one for long stretches. */
let latest: { hex: string; key: KeyObject } | undefined;

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  if (!/^[0-9a-f]{64}$/.test(publicKey) || !/^[0-9a-f]{128}$/.test(signature)) return false;
  if (latest?.hex !== publicKey) {
    const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(publicKey, "hex").toString("base64url") };
    latest = { hex: publicKey, key: createPublicKey({ key: jwk, format: "jwk" }) };
  }
  return verify(null, Buffer.from(text), latest.key, Buffer.from(signature, "hex"));
}

/** What the statement says, with no look at its signature. */
export function readStatement<Fields>(schema: z.ZodType<Fields>, statement: string): Fields | undefined {
  try {
    return schema.safeParse(JSON.parse(statement)).data;
  } catch {
    return undefined;
  }
}

/** What it says, if the key that it names has signed it. Whether that key counts is for the caller to judge. */
export function openSigned<Fields extends { key: string }>(
  schema: z.ZodType<Fields>,
  { statement, signature }: Signed,
): Fields | undefined {
  const fields = readStatement(schema, statement);
  return fields && isSignedBy(fields.key, statement, signature) ? fields : undefined;
}
