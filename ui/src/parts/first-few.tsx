import { createContext, type ReactNode, use } from "react";
import { useRememberedCount } from "../url/visit.ts";

const MORE = 200;

/** True inside what may be printed, as paper has no button for more. */
export const Unabridged = createContext(false);

/** For lists that are nearly always short: the first few, and a button for more. Back keeps a named list open. */
export function useFirstFew<T>(items: T[], few: number, name?: string): [shown: T[], more: ReactNode] {
  const [added, addMore] = useRememberedCount(name && `more ${name}`);
  const limit = few + added * MORE;
  if (use(Unabridged)) return [items, null];
  const hidden = items.length - limit;
  const more = hidden > 0 && (
    <button type="button" className="link" onClick={addMore}>
      {hidden > MORE ? `Show ${MORE} of ${hidden} more` : `Show ${hidden} more`}
    </button>
  );
  return [items.slice(0, limit), more];
}
