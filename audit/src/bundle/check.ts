import { sha256 } from "../hash.ts";
import { isSignedBy } from "../signing.ts";
import { checkSeals } from "./check-seals.ts";
import { type Bundle, type BundleProblem, SECTIONS, sectionHash, signedText } from "./format.ts";

/** All that can be checked with no analyzer, but for the time stamps. `page` is the web page that the bundle came in, without the bundle. */
export function checkBundle(bundle: Bundle, page?: string): { keys: string[]; problems: BundleProblem[] } {
  const { keys, problems } = checkSeals(bundle.about.project, bundle);
  for (const name of SECTIONS) {
    if (sectionHash(bundle[name]) !== bundle.hashes[name])
      problems.push({ at: `/${name}`, message: `The section "${name}" does not give the hash that is listed for it.` });
  }
  if (!isSignedBy(bundle.key, signedText(bundle), bundle.signature))
    problems.push({ at: "/signature", message: "The signature does not fit the bundle's key and hashes." });
  if (page !== undefined && sha256(page) !== bundle.about.page?.hash)
    problems.push({ at: "page", message: "The visible page is not the one that was signed." });
  return { keys, problems };
}
