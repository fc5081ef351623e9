import { type Annotation, callerName, isSignedIn } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";

type Said = Pick<Annotation, "by" | "caller">;

export const authorName = ({ by, caller = "" }: Said): string => (isSignedIn(caller) ? callerName(caller) : by);

/** Goes beside a name, and says whether the identity provider vouched for it. */
export function Verification({ said: { caller } }: { said: Said }): ReactNode {
  const typed = caller ? `The name was typed, and sent by ${callerName(caller)}.` : "Nothing says who sent it.";
  return isSignedIn(caller) ? (
    <Badge tone="good" title={caller}>
      signed in
    </Badge>
  ) : (
    <Badge tone="plain" title={typed}>
      name not verified
    </Badge>
  );
}
