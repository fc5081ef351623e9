import { Fragment, type ReactNode } from "react";

/** Terms and their facts. A term with no fact is left out. */
export function FactsList({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts-list">
      {Object.entries(facts)
        .filter(([, fact]) => fact || fact === 0)
        .map(([term, fact]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd>{fact}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
