// API keys, and what they allow.
import { z } from "zod";
import { ProjectName } from "./project.ts";

/** `auto` needs keys on any address but loopback. */
export const AUTH_MODES = ["auto", "required", "off"] as const;
export type AuthMode = (typeof AUTH_MODES)[number];

/** `review` includes `read`, and `admin` includes all the others. */
export const KeyScope = z.enum(["ingest", "read", "review", "admin"]);
export type KeyScope = z.infer<typeof KeyScope>;

export const NewKey = z.strictObject({
  name: z.string().regex(/^(?!\s)\P{C}{1,100}$/u, "A key's name is 1 to 100 printable characters"),
  scope: KeyScope,
  /** By default, the caller's. Only on the store itself can it be another. */
  project: ProjectName.optional(),
});
export type NewKey = z.infer<typeof NewKey>;

export const ApiKey = z.object({
  id: z.string(),
  name: z.string(),
  project: z.string(),
  scope: KeyScope,
  createdAt: z.iso.datetime(),
  /** As the access log names them. */
  createdBy: z.string().optional(),
  revokedAt: z.iso.datetime().nullable(),
});
export type ApiKey = z.infer<typeof ApiKey>;

/** The only time that the key's own text is given. */
export const CreatedKey = ApiKey.extend({ key: z.string() });
export type CreatedKey = z.infer<typeof CreatedKey>;

export const KeyList = z.object({ keys: z.array(ApiKey) });
export type KeyList = z.infer<typeof KeyList>;

/** Who the server takes a browser for. */
export const Session = z.object({
  project: z.string(),
  /** All that this browser can switch to. */
  projects: z.array(z.string()),
  scope: KeyScope,
  /** The model that can be asked to review a run. */
  judge: z.string().optional(),
  /** Both are null if no sign-in was needed, and none was made. */
  keyName: z.string().nullable(),
  person: z.object({ name: z.string(), subject: z.string(), email: z.string().nullable() }).nullable(),
});
export type Session = z.infer<typeof Session>;

/** The caller has no good key (401), may not do this (403), or must wait a second (429). */
export class AccessError extends Error {
  override name = "AccessError";

  constructor(
    readonly status: 401 | 403 | 429,
    message: string,
  ) {
    super(message);
  }
}
