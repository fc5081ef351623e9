import { totalWords } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Filters } from "../url/filters.ts";

interface Props {
  filters: Filters<"cursor">;
  page: { total: number; totalIsLowerBound?: boolean; nextCursor: string | null };
  shown: number;
  noun: string;
  /** How the list is sorted, unless it is newest first. */
  order?: string;
}

export function Pager({ filters, page, shown, noun, order }: Props): ReactNode {
  return (
    <nav className="pager row" aria-label="Pages">
      <span className="muted">{`${shown < page.total || page.totalIsLowerBound ? `${shown} of ` : ""}${totalWords(page, noun)}, ${order ?? "newest first"}`}</span>
      {filters.values.cursor && <Link href={filters.href({})}>← {order ? "First" : "Newest"}</Link>}
      {page.nextCursor && <Link href={filters.href({ cursor: page.nextCursor })}>{order ? "Next" : "Older"} →</Link>}
    </nav>
  );
}
