import { type Identity, type KeyScope, ProjectRole, type RoleRule } from "@headwater/model";

export const SCOPE_OF: Record<ProjectRole, KeyScope> = { viewer: "read", reviewer: "review", admin: "admin" };

/** The highest role that the rules give in each project, in the order in which they first name it. There is none where the session was ended. */
export function rolesOf(
  { subject, email, groups, endedIn = [] }: Identity & { endedIn?: string[] },
  rules: RoleRule[],
): Map<string, ProjectRole> {
  const roles = new Map<string, ProjectRole>();
  const rank = (role: ProjectRole): number => ProjectRole.options.indexOf(role);
  for (const rule of rules) {
    if (endedIn.includes(rule.project)) continue;
    const applies = rule.group
      ? groups.includes(rule.group)
      : rule.subject === subject || (rule.email !== undefined && folded(rule.email) === folded(email));
    if (applies && rank(rule.role) >= rank(roles.get(rule.project) ?? "viewer")) roles.set(rule.project, rule.role);
  }
  return roles;
}

/** ASCII only, since the lower case of the Kelvin sign is k. */
const folded = (email: string): string => email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
