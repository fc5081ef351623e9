import "./searching.css";
import type { ReactNode } from "react";

/** While another answer is awaited, the last one stays in place, but must not pass for it. It dims what follows it. */
export function Searching({ query }: { query: { isPlaceholderData: boolean } }): ReactNode {
  if (!query.isPlaceholderData) return null;
  return (
    <p className="searching" role="status">
      Searching…
    </p>
  );
}
