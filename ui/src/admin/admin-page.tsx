import "./admin.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { Screen } from "../across/screen.tsx";
import { useSessionQuery } from "../api/session.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { AccessLog } from "./access-log.tsx";
import { EraseData } from "./erasure.tsx";
import { Holds } from "./holds.tsx";
import { Keys } from "./keys.tsx";
import { RetentionRules } from "./retention.tsx";
import { Sessions } from "./sessions.tsx";

const SECTIONS = [
  { id: "keys", name: "API keys", View: Keys },
  { id: "sessions", name: "Sessions", View: Sessions },
  { id: "retention", name: "Retention", View: RetentionRules },
  { id: "holds", name: "Legal holds", View: Holds },
  { id: "erasure", name: "Erasure", View: EraseData },
  { id: "log", name: "Access log", View: AccessLog },
];

export function AdminPage(): ReactNode {
  const asked = new URLSearchParams(useSearch()).get("section");
  const section = SECTIONS.find(({ id }) => id === asked) ?? SECTIONS[0];
  return (
    <Loaded query={useSessionQuery()} what="your role">
      {({ project, scope }) =>
        scope === "admin" ? (
          <div className="admin">
            <Screen title={`Admin of the project ${project}`}>
              <nav aria-label="Admin">
                {SECTIONS.map(({ id, name }) => (
                  <Link key={id} href={`/admin?section=${id}`} aria-current={id === section.id && "page"}>
                    {name}
                  </Link>
                ))}
              </nav>
              <section.View project={project} />
            </Screen>
          </div>
        ) : (
          <Empty title="This page is for admins">You are not an admin of the project {project}.</Empty>
        )
      }
    </Loaded>
  );
}
