import type { ListEntries } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { useListPages } from "../api/windows.ts";
import { useRun } from "./run-context.ts";

const MORE = 200;

/** The first few entries of a list that grows with the run, and a button that fetches more and says how many are left. */
export function useList<List extends keyof ListEntries>(
  list: List,
  few: number,
  of?: string,
): [shown: ListEntries[List][], more: ReactNode] {
  const [added, setAdded] = useState(0);
  const pages = useListPages(useRun().report, [
    { list, of, limit: few },
    ...Array.from({ length: added }, (_, page) => ({ list, of, offset: few + page * MORE, limit: MORE })),
  ]);
  const shown = pages.flatMap(({ data }) => data?.entries ?? []);
  const awaited = pages.find(({ data }) => !data);
  const hidden = (pages[0].data?.total ?? 0) - shown.length;
  const label = awaited?.error
    ? `${awaited.error.message} Try again`
    : awaited
      ? "Loading…"
      : `Show ${hidden > MORE ? `${MORE} of ` : ""}${hidden.toLocaleString("en")} more`;
  // One button in all three states, so that it keeps the focus.
  const more = (awaited || hidden > 0) && (
    <button
      type="button"
      className="link"
      aria-busy={awaited?.isPending}
      onClick={() => (awaited ? awaited.refetch() : setAdded(added + 1))}
    >
      {label}
    </button>
  );
  return [shown, more];
}
