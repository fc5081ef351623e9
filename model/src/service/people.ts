// People who sign in through an identity provider, and the roles that the operator gives them.
import { z } from "zod";
import { DEFAULT_PROJECT, ProjectName } from "./project.ts";

/** From the least to the most. */
export const ProjectRole = z.enum(["viewer", "reviewer", "admin"]);
export type ProjectRole = z.infer<typeof ProjectRole>;

/** What the provider said of a person when they signed in. */
export interface Identity {
  issuer: string;
  /** With the issuer, it names the person for good. A name or an address can change hands. */
  subject: string;
  name: string;
  /** Empty unless the provider has verified it. */
  email: string;
  groups: string[];
}

const text = z.string("Give one text, in quotes if it looks like a number").trim().min(1);

/** One line of the file that `--oidc-roles` names. */
export const RoleRule = z
  .strictObject({
    // A name that is copied from the provider's console may come with no-break spaces.
    group: text.overwrite((name) => name.replaceAll("\u00a0", " ")).optional(),
    email: text.regex(/^[^@*\s]+@[^@*\s]+$/, "Give one whole address").optional(),
    subject: text.optional(),
    // Not `nullish`: a project that was left blank must not turn into another.
    project: ProjectName.default(DEFAULT_PROJECT),
    role: ProjectRole,
  })
  .refine(
    ({ group, email, subject }) => [group, email, subject].filter(Boolean).length === 1,
    "Give exactly one of group, email and subject",
  );
export type RoleRule = z.infer<typeof RoleRule>;

export const PersonSession = z.object({
  id: z.string(),
  issuer: z.string(),
  subject: z.string(),
  name: z.string(),
  /** Null unless the provider has verified it. */
  email: z.string().nullable(),
  /** In the caller's project. */
  role: ProjectRole,
  beganAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  /** It is the one that asked. */
  isCurrent: z.boolean(),
});
export type PersonSession = z.infer<typeof PersonSession>;

export const SessionList = z.object({ sessions: z.array(PersonSession) });
export type SessionList = z.infer<typeof SessionList>;

export const SessionsToEnd = z
  .strictObject({
    id: z.string().min(1).optional().describe("One session."),
    subject: z.string().min(1).optional().describe("All the sessions of the person with this subject."),
  })
  .refine(({ id, subject }) => !id !== !subject, "Give a session's id or a person's subject");
export type SessionsToEnd = z.infer<typeof SessionsToEnd>;

/** Why a sign-in through the provider failed. Only this word goes back to the page; the details go to the server's log. */
export type SignOnFailure = "unreachable" | "stale" | "denied" | "rejected" | "not-stored";

export const SignInTerms = z.object({
  keysNeeded: z.boolean(),
  /** Where single sign-on begins, if it is set up. */
  signOnUrl: z.string().nullable(),
});
export type SignInTerms = z.infer<typeof SignInTerms>;
