// The exchange with a time-stamping authority, by RFC 3161.
import { hash, randomBytes } from "node:crypto";
import { oneLine } from "@headwater/model";
import { Integer, Null, OctetString } from "asn1js";
import { AlgorithmIdentifier, id_sha256, MessageImprint, PKIStatus, TimeStampReq, TimeStampResp } from "pkijs";
import { decoded, StampError } from "./token.ts";

/** All that leaves is the text's hash and a random number, which the token must repeat. */
export function stampRequest(text: string): { body: Buffer; nonce: bigint } {
  const nonce = randomBytes(8).readBigUInt64BE();
  const messageImprint = new MessageImprint({
    hashAlgorithm: new AlgorithmIdentifier({ algorithmId: id_sha256, algorithmParams: new Null() }),
    hashedMessage: new OctetString({ valueHex: hash("sha256", text, "buffer") }),
  });
  const request = new TimeStampReq({ version: 1, messageImprint, nonce: Integer.fromBigInt(nonce), certReq: true });
  return { body: Buffer.from(request.toSchema().toBER()), nonce };
}

/** In base64, and not yet checked. */
export function tokenInReply(reply: Buffer): string {
  const { status, timeStampToken } = decoded("is not an RFC 3161 reply", () =>
    TimeStampResp.fromBER(new Uint8Array(reply)),
  );
  if (timeStampToken && status.status <= PKIStatus.grantedWithMods)
    return Buffer.from(timeStampToken.toSchema().toBER()).toString("base64");
  const reason = status.statusStrings?.map(({ valueBlock }) => valueBlock.value).join(" ") ?? `status ${status.status}`;
  throw new StampError(`is a refusal: ${oneLine(reason, 200)}`);
}
