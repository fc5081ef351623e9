// The flags that name a time-stamping authority. Nothing is sent to one unless --tsa-url is set.
import { InputError } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import { type Command, Option } from "commander";
import { readCertificates } from "../files/certificate-file.ts";
import { httpUrl, notEmpty, setting, wholeNumber, withGroup } from "./common.ts";

export interface StampingFlags {
  tsaUrl?: string;
  tsaCert?: string;
  tsaEverySeconds: number;
}

const checkUrl = httpUrl("https://tsa.example.com/tsr", "They go in HEADWATER_TSA_CREDENTIALS.");

/** Whole, since an authority's last slash or query may matter. Empty means none, as Compose passes an unset variable. */
const authorityUrl = (text: string): string => text && checkUrl(text) && new URL(text).href;

export function withStamping(command: Command): Command {
  return withGroup(command, "Time stamps:", [
    setting(
      "--tsa-url <url>",
      "an RFC 3161 authority that stamps the audit log, and is sent only hashes",
      authorityUrl,
      undefined,
    ),
    setting(
      "--tsa-cert <file>",
      "keep only stamps that this certificate vouches for (PEM or DER)",
      notEmpty,
      undefined,
    ),
    setting("--tsa-every-seconds <n>", "how often to stamp a log that has grown", wholeNumber(1, 604_800), 600),
  ]);
}

export function stampingOf({ tsaUrl, tsaCert, tsaEverySeconds }: StampingFlags): ServerOptions["stamping"] {
  if (!tsaUrl && tsaCert) throw new InputError("--tsa-cert needs --tsa-url, or nothing would be stamped.");
  if (!tsaUrl) return undefined;
  return {
    url: tsaUrl,
    credentials: process.env.HEADWATER_TSA_CREDENTIALS?.trim() || undefined,
    certificates: tsaCert ? readCertificates(tsaCert) : [],
    everyMs: 1000 * tsaEverySeconds,
  };
}

export const pinnedAuthorityOption = (): Option =>
  new Option(
    "--tsa-cert <file...>",
    "certificates of time-stamping authorities that you trust, or of their roots (PEM or DER)",
  );
