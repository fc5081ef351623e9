/** How the headline starts of a run that has no analysis. */
export const UNANALYSED = "This run could not be analysed";

/** Such a run's counts are zero because they are not known. */
export function isUnanalysed({ status, headline }: { status: string; headline: string }): boolean {
  return status === "unknown" && headline.startsWith(UNANALYSED);
}

/** The headline of records that are no run. They are stored, and open by their id, but are not listed. */
export const ONLY_HANDSHAKE = "This is only an MCP handshake: nothing was called or read.";
