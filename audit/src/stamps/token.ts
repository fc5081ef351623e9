// Checks an RFC 3161 token. PKI.js reads the structures, and Node's OpenSSL checks the signatures.
import { constants, hash, verify, X509Certificate } from "node:crypto";
import { oneLine } from "@headwater/model";
import { type BaseBlock, type ObjectIdentifier, OctetString, type Sequence } from "asn1js";
import {
  AlgorithmIdentifier,
  Certificate,
  ContentInfo,
  id_eContentType_TSTInfo,
  id_sha256,
  id_sha384,
  id_sha512,
  SignedData,
  type SignerInfo,
  TSTInfo,
} from "pkijs";
import { isForTimeStamping, isValidAt, leadsToPinned } from "./certificates.ts";

const DIGESTS: Record<string, string> = { [id_sha256]: "sha256", [id_sha384]: "sha384", [id_sha512]: "sha512" };
const RSA_PSS = "1.2.840.113549.1.1.10";
const ATTRIBUTE = {
  contentType: "1.2.840.113549.1.9.3",
  messageDigest: "1.2.840.113549.1.9.4",
  signingCertificate: "1.2.840.113549.1.9.16.2.12",
  signingCertificateV2: "1.2.840.113549.1.9.16.2.47",
};
const MOST_CERTIFICATES = 20;

/** Its message goes on from "The time stamp …". */
export class StampError extends Error {}

export interface Token {
  /** The authority's time, plus the error that it allows itself. */
  time: string;
  /** The subject of the certificate that signed. Unless that leads to a pinned one, it is anybody's word. */
  authority: string;
  nonce?: bigint;
}

/** Throws a `StampError` unless the token, in base64, is a sound one for that text, from a pinned authority if any is. */
export function checkToken(base64: string, text: string, pinned: X509Certificate[]): Token {
  return decoded("is not an RFC 3161 token", () => {
    const signed = new SignedData({ schema: ContentInfo.fromBER(Buffer.from(base64, "base64")).content });
    const { eContentType, eContent } = signed.encapContentInfo;
    if (eContentType !== id_eContentType_TSTInfo || !eContent || signed.signerInfos.length !== 1) throw new TypeError();
    const content = Buffer.from(eContent.getValue());
    const carried = (signed.certificates ?? [])
      .filter((one) => one instanceof Certificate)
      .slice(0, MOST_CERTIFICATES)
      .map((one) => new X509Certificate(Buffer.from(one.toSchema().toBER())));
    const signer = checkSignature(signed.signerInfos[0], content, [...carried, ...pinned]);

    const { messageImprint, genTime, accuracy, nonce } = TSTInfo.fromBER(content);
    const isOurs = messageImprint.hashAlgorithm.algorithmId === id_sha256;
    if (!isOurs || !isHashOf(text, "sha256", messageImprint.hashedMessage))
      throw new StampError("was made for another checkpoint");
    const authority = oneLine(signer.subject?.replaceAll("\n", ", ") ?? "", 200);
    if (!isForTimeStamping(signer)) throw new StampError("was signed with a certificate that is not for time stamping");
    if (!isValidAt(signer, genTime))
      throw new StampError("was signed with a certificate that was not valid at the stamped time");
    if (pinned.length > 0 && !leadsToPinned(signer, carried, pinned, genTime))
      throw new StampError(`is from "${authority}", for which no pinned certificate vouched at the stamped time`);

    const { seconds = 0, millis = 0, micros = 0 } = accuracy ?? {};
    const errorMs = Math.max(0, 1000 * seconds + millis + Math.ceil(micros / 1000));
    return { time: new Date(genTime.getTime() + errorMs).toISOString(), authority, nonce: nonce?.toBigInt() };
  });
}

/** The libraries throw errors of many kinds at bytes of the wrong shape. */
export function decoded<Value>(otherwise: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof StampError ? error : new StampError(otherwise);
  }
}

/** Gives the certificate that signed. */
function checkSignature(info: SignerInfo, content: Buffer, certificates: X509Certificate[]): X509Certificate {
  const digest = DIGESTS[info.digestAlgorithm.algorithmId];
  if (!digest) throw new StampError("is signed over a hash that is not SHA-256, SHA-384 or SHA-512");
  const signer = namedCertificate(info, certificates);
  if (!signer) throw new StampError("lacks the certificate that signed it");
  const key = signer.publicKey;
  const padding = info.signatureAlgorithm.algorithmId === RSA_PSS ? constants.RSA_PKCS1_PSS_PADDING : undefined;
  const fits =
    attribute<ObjectIdentifier>(info, ATTRIBUTE.contentType)?.getValue() === id_eContentType_TSTInfo &&
    isHashOf(content, digest, attribute(info, ATTRIBUTE.messageDigest)) &&
    verify(
      key.asymmetricKeyType === "ed25519" ? null : digest,
      new Uint8Array(info.signedAttrs?.encodedValue ?? []),
      { key, padding },
      info.signature.valueBlock.valueHexView,
    );
  if (!fits) throw new StampError("was changed: the authority's signature does not fit");
  return signer;
}

/** A signed attribute names it by its hash, so that no other certificate for the same key can take its place. */
function namedCertificate(info: SignerInfo, certificates: X509Certificate[]): X509Certificate | undefined {
  const newer = attribute<Sequence>(info, ATTRIBUTE.signingCertificateV2);
  const [list] = members(newer ?? attribute(info, ATTRIBUTE.signingCertificate));
  const [first, second] = members(members(list)[0]);
  if (first instanceof OctetString)
    return certificates.find(({ raw }) => isHashOf(raw, newer ? "sha256" : "sha1", first));
  const digest = DIGESTS[new AlgorithmIdentifier({ schema: first }).algorithmId];
  return certificates.find(({ raw }) => isHashOf(raw, digest, second));
}

const members = (block?: BaseBlock): BaseBlock[] => (block as Sequence).valueBlock.value;

function attribute<Value extends BaseBlock>(info: SignerInfo, id: string): Value | undefined {
  return info.signedAttrs?.attributes.find(({ type }) => type === id)?.values[0];
}

function isHashOf(data: string | Buffer, digest: string, stated?: BaseBlock): boolean {
  return stated instanceof OctetString && hash(digest, data, "buffer").equals(stated.valueBlock.valueHexView);
}
