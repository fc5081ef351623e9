import type { ListEntries } from "@headwater/model";
import type { ReactNode } from "react";
import { type ListPageOf, useListPages } from "../api/windows.ts";
import { useRememberedCount } from "../url/visit.ts";
import { useRun } from "./run-context.ts";

const MORE = 200;

/**
 * The start of a list that grows with the run, and a button that fetches more and says how many are left.
 * `first` is how many entries to fetch at once, or else those that are at hand.
 */
export function useList<List extends keyof ListEntries>(
  list: List,
  first: number | ListPageOf<List>,
  of?: string,
): [shown: ListEntries[List][], more: ReactNode] {
  const [added, addMore] = useRememberedCount(`more ${list} of ${of}`);
  const [few, atHand] = typeof first === "number" ? [first] : [first.entries.length, first];
  const pages = useListPages(useRun().report, [
    ...(atHand ? [] : [{ list, of, limit: few }]),
    ...Array.from({ length: added }, (_, page) => ({ list, of, offset: few + page * MORE, limit: MORE })),
  ]);
  const shown = [atHand, ...pages.map(({ data }) => data)].flatMap((page) => page?.entries ?? []);
  const awaited = pages.find(({ data }) => !data);
  const hidden = ((atHand ?? pages[0].data)?.total ?? 0) - shown.length;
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
      onClick={() => (awaited ? awaited.refetch() : addMore())}
    >
      {label}
    </button>
  );
  return [shown, more];
}
