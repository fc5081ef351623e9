import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRun } from "./run-context.ts";
import { VIEWS, type View } from "./views.ts";

export function ViewsBar({ open }: { open: View }): ReactNode {
  const { report, view: chosen, href } = useRun();
  return (
    <nav className="tabs views-bar" aria-label="Views">
      {VIEWS.filter((view) => view === open || (view.suits?.(report) ?? true)).map((view) => (
        <Link
          key={view.id}
          href={href({ view: view === VIEWS[0] ? undefined : view.id, of: view === open ? chosen.of : undefined })}
          aria-current={view === open ? "page" : undefined}
        >
          {view.label}
        </Link>
      ))}
    </nav>
  );
}
