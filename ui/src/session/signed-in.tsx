import type { Session } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { accessEvents, Refusal } from "../api/request.ts";
import { switchProject, useSessionQuery } from "../api/session.ts";
import { Loaded } from "../parts/states.tsx";
import { Failed, Gate, OtherAccount, SignInPage } from "./sign-in.tsx";

const asOpened = new URLSearchParams(location.search);
/** An alert's link names its project. It stays in the address until the browser is in that project. */
const LINKED_PROJECT = asOpened.get("project");
const FAILURE = asOpened.get("sign-in-failed");
if (FAILURE) history.replaceState(null, "", addressWithout("sign-in-failed"));

function addressWithout(parameter: string): string {
  const url = new URL(location.href);
  url.searchParams.delete(parameter);
  return url.href;
}

/** Gives way to the sign-in page as soon as any request is told that it needs one. Only a click leaves for the provider. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const query = useSessionQuery();
  const { data: session, error } = query;
  const [isAsked, setIsAsked] = useState(false);
  const [failure, setFailure] = useState(FAILURE);
  const [linked, setLinked] = useState(LINKED_PROJECT);
  useEffect(() => {
    const ask = (): void => setIsAsked(true);
    accessEvents.addEventListener("key-needed", ask);
    return () => accessEvents.removeEventListener("key-needed", ask);
  }, []);
  useEffect(() => {
    // Back can bring a used code to a browser that is signed in already.
    if (session?.person) setFailure(null);
    if (!linked || session?.project !== linked) return;
    history.replaceState(null, "", addressWithout("project"));
    setLinked(null);
  }, [session, linked]);

  if (isAsked || (failure && session && !session.person)) return <SignInPage failure={failure} />;
  if (error instanceof Refusal)
    return (
      <Gate title="You have no access">
        <p className="notice" data-tone="warn" role="alert">
          {error.message}
        </p>
        <OtherAccount />
      </Gate>
    );
  if (!linked) return children;
  return (
    <Loaded query={query} what="your projects">
      {(known) => known.project !== linked && <OtherProject session={known} project={linked} />}
    </Loaded>
  );
}

function OtherProject({ session, project }: { session: Session; project: string }): ReactNode {
  const mayEnter = session.projects.includes(project);
  const { mutate: enter, error } = useMutation({ mutationFn: () => switchProject(project, addressWithout("project")) });
  useEffect(() => {
    if (mayEnter) enter();
  }, [mayEnter, enter]);
  if (mayEnter && !error) return null;
  return (
    <Gate title="This link is to another project">
      <p>
        It leads to the project <strong>{project}</strong>,{" "}
        {mayEnter ? "which could not be opened" : "to which you have no access"}.
      </p>
      <Failed error={error} />
      <a href="/">Go to the project {session.project}</a>
      <OtherAccount />
    </Gate>
  );
}
