import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { BlastPage } from "./blast/blast-page.tsx";
import { ComparePage } from "./compare/compare-page.tsx";
import { DiffPage } from "./diff/diff-page.tsx";
import { IncidentsPage } from "./incidents/incidents-page.tsx";
import { LedgerPage } from "./ledger/ledger-page.tsx";
import { Boundary, Empty } from "./parts/states.tsx";
import { RunPage } from "./run/run-page.tsx";
import { useImporter } from "./runs/importer.tsx";
import { RunsPage } from "./runs/runs-page.tsx";
import { ScorecardPage } from "./scorecard/scorecard-page.tsx";
import { SessionControls } from "./session/sign-in.tsx";
import { SurvivalPage } from "./survival/survival-page.tsx";
import { runIdIn } from "./url/run-url.ts";
import { recall, remember } from "./url/visit.ts";

/** The server must list each path too, so that a link to it loads the page. */
const SCREENS = [
  { path: "/", name: "Runs", Page: RunsPage },
  { path: "/incidents", name: "Incidents", Page: IncidentsPage },
  { path: "/blast-radius", name: "Blast radius", Page: BlastPage },
  { path: "/effects", name: "Effects", Page: LedgerPage },
  { path: "/diff", name: "Diff", Page: DiffPage },
  { path: "/compare", name: "Cohorts", Page: ComparePage },
  { path: "/survival", name: "Survival", Page: SurvivalPage },
  { path: "/scorecard", name: "Scorecard", Page: ScorecardPage },
];

export function App(): ReactNode {
  const path = usePathname();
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
        {SCREENS.map((screen) => (
          <Link key={screen.path} href={screen.path} aria-current={path === screen.path ? "page" : undefined}>
            {screen.name}
          </Link>
        ))}
        {importer.button}
        <SessionControls />
      </nav>
      {importer.notices}
      <main ref={main} onScroll={({ currentTarget }) => remember("scroll", currentTarget.scrollTop)}>
        <Boundary key={path}>{pageAt(path)}</Boundary>
      </main>
    </div>
  );
}

function pageAt(path: string): ReactNode {
  const screen = SCREENS.find((screen) => screen.path === path);
  if (screen) return <screen.Page />;
  const runId = runIdIn(path);
  if (runId !== undefined) return <RunPage runId={runId} />;
  return (
    <Empty title="There is no page at this address">
      <Link href="/">Go to the runs</Link>
    </Empty>
  );
}
