// What a person who has signed in may do. It is worked out for each request, so it follows the rules that are in force.
import {
  AccessError,
  allows,
  type KeyScope,
  listed,
  oneLine,
  type PersonSession,
  ProjectRole,
  type RoleRule,
} from "@headwater/model";
import type { StoredSession } from "@headwater/store";
import type { Caller } from "./caller.ts";
import { rolesOf, SCOPE_OF } from "./roles.ts";

/** `chosen` is only a wish. Without a role in that project, the person is in their first. */
export function admitPerson(
  session: StoredSession,
  rules: RoleRule[],
  chosen: string | undefined,
  needed: KeyScope,
): Caller {
  const roles = [...rolesOf(session, rules)];
  if (roles.length === 0) throw new AccessError(403, noRole(session));
  const [project, role] = roles.find(([name]) => name === chosen) ?? roles[0];
  if (!allows(SCOPE_OF[role], needed)) {
    const enough = ProjectRole.options.filter((other) => allows(SCOPE_OF[other], needed)).join(" or ");
    throw new AccessError(403, `That needs the role ${enough} in the project ${project}, and yours is ${role}.`);
  }
  return { actor: { ...session, kind: "person" }, project, scope: SCOPE_OF[role] };
}

/** It gives all that a rule could match, for the person to pass on. */
function noRole({ name, subject, email, groups }: StoredSession): string {
  const named = listed(
    groups.map((group) => `"${oneLine(group, 100)}"`),
    20,
  );
  return [
    `You are signed in as ${name}, but you have no role in any project. Ask whoever runs Headwater to give you one.`,
    `Subject: ${subject}`,
    `Verified email address: ${email || "none"}`,
    `Groups: ${named || "the identity provider sent none"}`,
  ].join("\n");
}

/** As an admin of one project sees it: not at all without a role there, and with nothing of groups or other projects. */
export function shownTo(
  { actor, project }: Caller,
  session: StoredSession,
  rules: RoleRule[],
): PersonSession | undefined {
  const { id, issuer, subject, name, email, beganAtMs, expiresAtMs } = session;
  const role = rolesOf(session, rules).get(project);
  const [beganAt, expiresAt] = [beganAtMs, expiresAtMs].map((ms) => new Date(ms).toISOString());
  const isCurrent = actor.kind === "person" && actor.id === id;
  return role && { id, issuer, subject, name, email: email || null, role, beganAt, expiresAt, isCurrent };
}
