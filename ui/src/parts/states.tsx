import type { UseQueryResult } from "@tanstack/react-query";
import { Component, type ReactNode } from "react";
import { Link } from "wouter";

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="state">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

function Failure({ title, error, retry }: { title: string; error: Error; retry(): void }): ReactNode {
  return (
    <div className="state" role="alert">
      <h2>{title}</h2>
      <p>{error.message}</p>
      <p className="row">
        <button type="button" onClick={retry}>
          Try again
        </button>
        <Link href="/runs">Go to the runs</Link>
      </p>
    </div>
  );
}

/** Shows a query's data, or why there is none yet. Data that could not be refreshed stays, and says so. */
export function Loaded<T>(props: { query: UseQueryResult<T>; what: string; children(data: T): ReactNode }): ReactNode {
  const { data, error, refetch } = props.query;
  if (data !== undefined) {
    return (
      <>
        {error && (
          <p className="notice stale" data-tone="warn" role="alert">
            This may be out of date. {error.message}
          </p>
        )}
        {props.children(data)}
      </>
    );
  }
  if (error) return <Failure title={`Could not load ${props.what}`} error={error} retry={() => refetch()} />;
  return (
    <p className="state loading" role="status">
      Loading {props.what}…
    </p>
  );
}

/** Keeps a fault in one view from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failure title="This view failed" error={error} retry={() => this.setState({ error: undefined })} />;
  }
}
