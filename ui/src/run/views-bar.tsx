import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { useRun } from "./run-context.ts";
import { VIEWS, type View } from "./views.ts";

export function ViewsBar({ open }: { open: View }): ReactNode {
  const { report, view: chosen, href } = useRun();
  const hrefOf = (view: View): string =>
    href({ view: view === VIEWS[0] ? undefined : view.id, of: view === open ? chosen.of : undefined });
  const tabs = VIEWS.filter((view) => view === open || (!view.about && (view.suits?.(report) ?? true)));
  return (
    <nav className="views-bar" aria-label="Views">
      <div className="tabs">
        {tabs.map((view) => (
          <Link key={view.id} href={hrefOf(view)} aria-current={view === open ? "page" : undefined}>
            {view.label}
          </Link>
        ))}
      </div>
      <More>
        {VIEWS.filter((view) => view.about && view !== open).map((view) => (
          <li key={view.id}>
            <Link href={hrefOf(view)} data-lacks={Boolean(view.lacks?.(report))}>
              {view.label} <small>{view.lacks?.(report) || view.about}</small>
            </Link>
          </li>
        ))}
      </More>
    </nav>
  );
}

/** It closes on a choice, on a click elsewhere, and on Escape. */
function More({ children }: { children: ReactNode }): ReactNode {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const details = menu.current as HTMLDetailsElement;
    const summary = details.firstElementChild as HTMLElement;
    const close = (act: Event): void => {
      const asks = act instanceof KeyboardEvent ? act.key === "Escape" : act.target !== summary;
      if (!details.open || !asks) return;
      if (details.contains(document.activeElement)) summary.focus();
      details.open = false;
      if (act instanceof KeyboardEvent) act.stopPropagation();
    };
    const listening = new AbortController();
    for (const type of ["click", "keydown"]) document.addEventListener(type, close, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <details className="more-views" ref={menu}>
      <summary>More</summary>
      <ul className="card">{children}</ul>
    </details>
  );
}
