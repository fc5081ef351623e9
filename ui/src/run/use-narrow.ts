import { useSyncExternalStore } from "react";

/** As in run.css. */
const narrow = matchMedia("(max-width: 900px)");

function subscribe(changed: () => void): () => void {
  narrow.addEventListener("change", changed);
  return () => narrow.removeEventListener("change", changed);
}

/** The screen has no room for a panel beside the view. */
export const useIsNarrow = (): boolean => useSyncExternalStore(subscribe, () => narrow.matches);
