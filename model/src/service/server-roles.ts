/** The parts of the service. Each can run in processes of its own. */
export const SERVER_ROLES = ["collector", "writer", "analyzer", "api"] as const;
export type ServerRole = (typeof SERVER_ROLES)[number];
