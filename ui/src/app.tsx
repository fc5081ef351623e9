import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { AdminPage } from "./admin/admin-page.tsx";
import { BlastPage } from "./blast/blast-page.tsx";
import { DiffPage } from "./diff/diff-page.tsx";
import { InboxPage } from "./inbox/inbox-page.tsx";
import { IncidentPage } from "./inbox/incident-page.tsx";
import { LedgerPage } from "./ledger/ledger-page.tsx";
import { Boundary, Empty } from "./parts/states.tsx";
import { RunPage } from "./run/run-page.tsx";
import { useImporter } from "./runs/importer.tsx";
import { RunsPage } from "./runs/runs-page.tsx";
import { SessionControls } from "./session/session-controls.tsx";
import { MovedToTrends, TrendsPage } from "./trends/trends-page.tsx";
import { runIdIn } from "./url/run-url.ts";
import { recall, remember } from "./url/visit.ts";

const PLACES = [
  { path: "/", name: "Inbox" },
  { path: "/runs", name: "Runs" },
  { path: "/effects", name: "Effects" },
  { path: "/trends", name: "Trends" },
];

/** Each page, and the place that it belongs to. The server must list each path too, so that a link to it loads the page. */
const SCREENS = [
  { path: "/", place: "Inbox", Page: InboxPage },
  { path: "/incidents", place: "Inbox", Page: IncidentPage },
  { path: "/blast-radius", place: "Inbox", Page: BlastPage },
  { path: "/runs", place: "Runs", Page: RunsPage },
  { path: "/diff", place: "Runs", Page: DiffPage },
  { path: "/effects", place: "Effects", Page: LedgerPage },
  { path: "/trends", place: "Trends", Page: TrendsPage },
  { path: "/compare", place: "Trends", Page: () => <MovedToTrends part="cohorts" /> },
  { path: "/survival", place: "Trends", Page: () => <MovedToTrends part="survival" /> },
  { path: "/scorecard", place: "Trends", Page: () => <MovedToTrends part="scorecard" /> },
  { path: "/admin", place: "Admin", Page: AdminPage },
];

export function App(): ReactNode {
  const path = usePathname();
  const { place, page } = screenAt(path);
  const importer = useImporter(path);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.scrollTo({ top: recall("scroll") ?? 0 });
  }, [path]);
  return (
    <div className="app">
      <nav className="top-bar" aria-label="Main">
        <Link href="/" className="brand">
          <img src="/icon.svg" alt="" width={20} height={20} />
          Headwater
        </Link>
        <div className="places">
          {PLACES.map(({ path: href, name }) => (
            <Link key={href} href={href} aria-current={name === place && (path === href ? "page" : "true")}>
              {name}
            </Link>
          ))}
        </div>
        <div className="account">
          {importer.button}
          <SessionControls />
        </div>
      </nav>
      {importer.notices}
      <main ref={main} onScroll={({ currentTarget }) => remember("scroll", currentTarget.scrollTop)}>
        <Boundary key={path}>{page}</Boundary>
      </main>
    </div>
  );
}

function screenAt(path: string): { place?: string; page: ReactNode } {
  const screen = SCREENS.find((screen) => screen.path === path);
  if (screen) return { place: screen.place, page: <screen.Page /> };
  const runId = runIdIn(path);
  if (runId !== undefined) return { place: "Runs", page: <RunPage runId={runId} /> };
  return {
    page: (
      <Empty title="There is no page at this address">
        <Link href="/">Go to the inbox</Link>
      </Empty>
    ),
  };
}
