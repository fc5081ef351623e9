import type { BundleInputs, BundleReport } from "@headwater/model";
import { sha256 } from "../hash.ts";
import type { Signer } from "../signing.ts";
import { embed } from "./embedding.ts";
import { type Bundle, FORMAT, SECTIONS, sectionHash, signedText } from "./format.ts";
import { PAGE_LAYOUT, renderPage } from "./page.ts";

export interface Contents extends Pick<Bundle, "keys" | "traces" | "stamps"> {
  about: Omit<Bundle["about"], "page">;
  analysis: { version: number; inputs: BundleInputs };
  report: BundleReport;
}

/** The text of the file. */
export function writeBundle(contents: Contents, signer: Signer, form: "json" | "html"): string {
  const key = signer.publicKey;
  const page = form === "html" ? renderPage({ ...contents, key }) : undefined;
  const about = { ...contents.about, page: page ? { layout: PAGE_LAYOUT, hash: sha256(page) } : null };
  const sections = { ...contents, about };
  const present = SECTIONS.filter((name) => sections[name]);
  const hashes = Object.fromEntries(present.map((name) => [name, sectionHash(sections[name])]));
  const signature = signer.sign(signedText({ format: FORMAT, hashes, key }));
  const json = JSON.stringify({ format: FORMAT, ...sections, hashes, key, signature } satisfies Bundle, null, 1);
  return page ? embed(json, page) : `${json}\n`;
}
