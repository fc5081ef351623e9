import { X509Certificate } from "node:crypto";
import { decodeText } from "@headwater/collector";
import { InputError } from "@headwater/model";
import { readBytes } from "./text-file.ts";

const PEM_BODY = /-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----([^-]*)/g;

/** One in DER, or any number in PEM. */
export function readCertificates(file: string): X509Certificate[] {
  const bytes = readBytes(file);
  const bodies = [...decodeText(bytes).text.matchAll(PEM_BODY)].map(([, base64]) => Buffer.from(base64, "base64"));
  return (bodies.length > 0 ? bodies : [bytes]).map((der, at) => {
    try {
      return new X509Certificate(der);
    } catch {
      throw new InputError(
        bodies.length > 0
          ? `Certificate ${at + 1} in ${file} is damaged or cut short.`
          : `${file} is not a certificate: it is not DER, and has no "-----BEGIN CERTIFICATE-----" line.`,
      );
    }
  });
}
