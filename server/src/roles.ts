export const ROLES = ["collector", "writer", "analyzer", "api"] as const;
export type Role = (typeof ROLES)[number];
