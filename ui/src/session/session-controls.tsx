import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { signOut, switchProject, useSession } from "../api/session.ts";
import { askToSignIn, Failed } from "./sign-in.tsx";

const RIGHTS = { ingest: "", read: "viewer", review: "reviewer", admin: "admin" };

/** The project, who is in it, and the ways out. */
export function SessionControls(): ReactNode {
  const session = useSession();
  const path = usePathname();
  const leaving = useMutation({ mutationFn: signOut });
  // A run's id or a filter means nothing in another project.
  const switching = useMutation({
    mutationFn: (to: string) => switchProject(to, path.startsWith("/runs/") ? "/runs" : path),
  });
  if (!session) return null;
  const { project, projects, keyName, person, scope } = session;
  const isSignedIn = person !== null || keyName !== null;
  return (
    <div className="row session">
      {projects.length > 1 ? (
        <select aria-label="Project" value={project} onChange={({ target }) => switching.mutate(target.value)}>
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      ) : (
        <span className="clip" title={keyName === null ? undefined : `Signed in with the key ${keyName}`}>
          <span className="muted session-label">Project</span> {project}
        </span>
      )}
      {person && (
        <span className="clip" title={`Signed in as ${person.email ?? person.name}, with the role ${RIGHTS[scope]}`}>
          {person.name} {scope !== "admin" && <span className="muted session-label">({RIGHTS[scope]})</span>}
        </span>
      )}
      {scope === "admin" && (
        <Link href="/admin" aria-current={path === "/admin" && "page"}>
          Admin
        </Link>
      )}
      <button type="button" className="link" onClick={isSignedIn ? () => leaving.mutate() : askToSignIn}>
        {isSignedIn ? "Sign out" : "Sign in"}
      </button>
      <Failed error={leaving.error} lead="You are still signed in." />
      <Failed error={switching.error} lead="The project was not changed." />
    </div>
  );
}
