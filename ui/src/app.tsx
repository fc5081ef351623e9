import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { Boundary, Empty } from "./parts/states.tsx";
import { RunPage } from "./run/run-page.tsx";
import { RunsPage } from "./runs/runs-page.tsx";
import { runIdIn } from "./url/run-url.ts";

export function App(): ReactNode {
  const path = usePathname();
  return (
    <div className="app">
      <nav className="top-bar" aria-label="Main">
        <Link href="/" className="brand">
          <img src="/icon.svg" alt="" width={20} height={20} />
          Headwater
        </Link>
        <Link href="/" aria-current={path === "/" ? "page" : undefined}>
          Runs
        </Link>
      </nav>
      <main>
        <Boundary key={path}>{pageAt(path)}</Boundary>
      </main>
    </div>
  );
}

function pageAt(path: string): ReactNode {
  if (path === "/") return <RunsPage />;
  const runId = runIdIn(path);
  if (runId !== undefined) return <RunPage runId={runId} />;
  return (
    <Empty title="There is no page at this address">
      <Link href="/">Go to the runs</Link>
    </Empty>
  );
}
