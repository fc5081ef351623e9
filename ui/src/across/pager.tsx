import { totalWords } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Filters } from "../url/filters.ts";

interface Props {
  filters: Filters<"cursor">;
  page: { total: number; totalIsLowerBound?: boolean; nextCursor: string | null };
  shown: number;
  noun: string;
}

export function Pager({ filters, page, shown, noun }: Props): ReactNode {
  return (
    <nav className="pager row" aria-label="Pages">
      <span className="muted">{`${shown < page.total || page.totalIsLowerBound ? `${shown} of ` : ""}${totalWords(page, noun)}, newest first`}</span>
      {filters.values.cursor && <Link href={filters.href({})}>← Newest</Link>}
      {page.nextCursor && <Link href={filters.href({ cursor: page.nextCursor })}>Older →</Link>}
    </nav>
  );
}
