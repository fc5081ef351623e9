import "./session.css";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { accessEvents, KeyNeeded } from "../api/request.ts";
import { signIn, signOut, useMayGoWithoutKey, useSession } from "../api/session.ts";

/** Gives way to the sign-in page as soon as any request is told that it needs a key. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const [isAsked, setIsAsked] = useState(false);
  useEffect(() => {
    const ask = (): void => setIsAsked(true);
    accessEvents.addEventListener("key-needed", ask);
    return () => accessEvents.removeEventListener("key-needed", ask);
  }, []);
  return isAsked ? <SignInPage /> : children;
}

function SignInPage(): ReactNode {
  const attempt = useMutation({ mutationFn: signIn });
  const { error } = attempt;
  const mayGoWithoutKey = useMayGoWithoutKey();
  return (
    <main className="state">
      <img src="/icon.svg" alt="" width={32} height={32} />
      <h1>Sign in to Headwater</h1>
      <form
        className="sign-in"
        onSubmit={(sent) => {
          sent.preventDefault();
          attempt.mutate(String(new FormData(sent.currentTarget).get("key")).trim());
        }}
      >
        <label htmlFor="key">API key</label>
        <input id="key" name="key" type="password" required autoComplete="current-password" />
        <p className="row">
          <button type="submit" className="primary" disabled={attempt.isPending}>
            Sign in
          </button>
          {mayGoWithoutKey && (
            <button type="button" onClick={signOut}>
              Go on without a key
            </button>
          )}
        </p>
      </form>
      {error && (
        <p className="notice" data-tone="bad" role="alert">
          {error instanceof KeyNeeded ? "This server does not know that key, or it was revoked." : error.message}
        </p>
      )}
      <p className="muted">
        The key chooses the project. An admin makes one with <code>headwater keys create NAME --scope read</code>
      </p>
    </main>
  );
}

/** The project, and the way out of it. */
export function SessionControls(): ReactNode {
  const session = useSession();
  if (!session) return null;
  const { project, keyName } = session;
  const askForKey = (): unknown => accessEvents.dispatchEvent(new Event("key-needed"));
  return (
    <span className="row session">
      <span className="clip" title={keyName === null ? undefined : `Signed in with the key ${keyName}`}>
        <span className="muted">Project</span> {project}
      </span>
      <button type="button" className="link" onClick={keyName === null ? askForKey : signOut}>
        {keyName === null ? "Sign in" : "Sign out"}
      </button>
    </span>
  );
}
