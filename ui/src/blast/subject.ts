import type { BlastQuery } from "@headwater/model";

export const SUBJECT_KINDS = ["resource", "value", "tool", "lease", "incident"] as const;

/** The bad thing that a blast radius starts from. */
export type BlastSource = Pick<BlastQuery, (typeof SUBJECT_KINDS)[number] | "version">;

/** What a consumer did: "read prices.csv at version v2". */
export function subjectText({ resource, value, tool, lease, incident, version }: BlastSource): string {
  const at = version ? ` at version ${version}` : "";
  if (incident) return "had this incident's fault";
  if (resource) return `read ${resource}${at}`;
  if (tool) return `called ${tool}${at}`;
  return value ? `used the value ${value}` : `acted under the lease ${lease}`;
}
