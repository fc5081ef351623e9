import { type PersonSession, plural, type SessionList } from "@headwater/model";
import { groups } from "d3";
import type { ReactNode } from "react";
import { Section } from "../across/screen.tsx";
import { useAdminList } from "../api/admin.ts";
import { post } from "../api/request.ts";
import { useSignInTerms } from "../api/session.ts";
import { Badge } from "../parts/badge.tsx";
import { Loaded } from "../parts/states.tsx";
import { AskFirst, Item, when } from "./parts.tsx";

const CAN_RETURN = "They can sign in again, unless the identity provider stops them or takes them out of their groups.";

export function Sessions(): ReactNode {
  const hasNoSignOn = useSignInTerms().data?.signOnUrl === null;
  return (
    <Section
      title="People who are signed in"
      note="A session keeps the groups that the person had when they signed in. To end the sessions that began with a key, revoke the key."
    >
      <Loaded query={useAdminList<SessionList>("/sessions")} what="the sessions">
        {({ sessions }) =>
          sessions.length === 0 ? (
            <p>
              {hasNoSignOn ? (
                <>
                  This server has no single sign-on. To set it up, start it with <code>--oidc-issuer</code>.
                </>
              ) : (
                "Nobody with a role in this project is signed in."
              )}
            </p>
          ) : (
            groups(sessions, ({ subject }) => subject).map(([subject, own]) => <Person key={subject} sessions={own} />)
          )
        }
      </Loaded>
    </Section>
  );
}

function Person({ sessions }: { sessions: PersonSession[] }): ReactNode {
  const [{ name, email, subject, role }] = sessions;
  const reach = sessions.some(({ isCurrent }) => isCurrent) ? "every project" : "this project";
  const endAll = (
    <AskFirst
      label="End all sessions"
      title={`Sign ${name} out of ${reach}?`}
      verb={`End ${plural(sessions.length, "session")}`}
      act={() => post("/sessions/end", { subject })}
    >
      They are signed out of {reach}, in every browser. {CAN_RETURN}
    </AskFirst>
  );
  return (
    <ul className="admin-person" aria-label={name}>
      <Item
        name={
          <>
            <strong>{name}</strong> <Badge tone="info">{role}</Badge>
          </>
        }
        action={endAll}
      >
        {email && `${email} · `}Subject <code>{subject}</code>
      </Item>
      {sessions.map(({ id, beganAt, expiresAt, isCurrent }) => (
        <Item
          key={id}
          name={
            <>
              Signed in {when(beganAt)} {isCurrent && <Badge tone="plain">this browser</Badge>}
            </>
          }
          action={
            <AskFirst
              label="End"
              title={`End this session of ${name}?`}
              verb="End session"
              act={() => post("/sessions/end", { id })}
            >
              That browser is signed out of {reach}. {CAN_RETURN}
            </AskFirst>
          }
        >
          Expires {when(expiresAt)}
        </Item>
      ))}
    </ul>
  );
}
