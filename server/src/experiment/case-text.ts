import type { Case } from "@headwater/model";

/** A case as its file holds it. */
export async function caseText(saved: Case): Promise<string> {
  const { stringify } = await import("yaml");
  return stringify(saved, { lineWidth: 0, blockQuote: "literal", aliasDuplicateObjects: false });
}
