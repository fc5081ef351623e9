import "./session.css";
import type { SignOnFailure } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { accessEvents, KeyNeeded } from "../api/request.ts";
import { signIn, signOut, useSignInTerms } from "../api/session.ts";
import { Loaded } from "../parts/states.tsx";

const FAILURES: Record<SignOnFailure, string> = {
  unreachable: "The identity provider cannot be reached. Try again later, or use an API key.",
  stale: "That sign-in has expired, was used already, or was begun in another browser. Try again.",
  denied: "The identity provider did not let you in, or the sign-in was cancelled.",
  rejected: "The identity provider and Headwater did not accept each other's answers. The server's log says why.",
  "not-stored": "Your sign-in could not be stored, since the database does not answer. Try again later.",
};

export const askToSignIn = (): unknown => accessEvents.dispatchEvent(new Event("key-needed"));

/** A page that stands in place of the whole interface. */
export function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="state gate">
      <img src="/icon.svg" alt="" width={32} height={32} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function Failed({ error, lead }: { error: Error | null; lead?: string }): ReactNode {
  return (
    error && (
      <p className="notice" data-tone="bad" role="alert">
        {lead} {error.message}
      </p>
    )
  );
}

export function SignInPage({ failure }: { failure: string | null }): ReactNode {
  const known = Object.entries(FAILURES).find(([name]) => name === failure);
  return (
    <Gate title="Sign in to Headwater">
      <Failed error={known ? new Error(known[1]) : null} />
      <Loaded query={useSignInTerms()} what="the ways to sign in">
        {({ signOnUrl, keysNeeded }) => (
          <>
            {signOnUrl && (
              <a className="sign-on" href={returningHere(signOnUrl)}>
                Sign in with single sign-on
              </a>
            )}
            <KeyForm isOnlyWay={!signOnUrl} keysNeeded={keysNeeded} />
          </>
        )}
      </Loaded>
    </Gate>
  );
}

const returningHere = (signOnUrl: string): string =>
  `${signOnUrl}?${new URLSearchParams({ return: location.pathname + location.search })}`;

function KeyForm({ isOnlyWay, keysNeeded }: { isOnlyWay: boolean; keysNeeded: boolean }): ReactNode {
  const attempt = useMutation({ mutationFn: signIn });
  const leaving = useMutation({ mutationFn: signOut });
  const unknown =
    attempt.error instanceof KeyNeeded && new Error("This server does not know that key, or it was revoked.");
  return (
    <form
      className="sign-in"
      onSubmit={(sent) => {
        sent.preventDefault();
        attempt.mutate(String(new FormData(sent.currentTarget).get("key")).trim());
      }}
    >
      <label htmlFor="key">{isOnlyWay ? "API key" : "Or use an API key"}</label>
      <input id="key" name="key" type="password" required autoComplete="current-password" />
      <p className="row">
        <button type="submit" className={isOnlyWay ? "primary" : undefined} disabled={attempt.isPending}>
          Sign in
        </button>
        {!keysNeeded && (
          <button type="button" onClick={() => leaving.mutate()}>
            Go on without a key
          </button>
        )}
      </p>
      <Failed error={unknown || attempt.error || leaving.error} />
      <p className="muted">The key chooses the project. An admin of the project can make you one.</p>
    </form>
  );
}

/** The provider remembers who signed in, and would send the same person back unless it is told to ask. */
export function OtherAccount(): ReactNode {
  const signOnUrl = useSignInTerms().data?.signOnUrl;
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <>
      {signOnUrl ? (
        <p className="row">
          <a href={`${returningHere(signOnUrl)}&anew`}>Sign in again, or with another account</a>
          <button type="button" onClick={() => leaving.mutate()}>
            Sign out
          </button>
        </p>
      ) : (
        <button type="button" onClick={askToSignIn}>
          Sign in with another key
        </button>
      )}
      <Failed error={leaving.error} lead="You are still signed in." />
    </>
  );
}
