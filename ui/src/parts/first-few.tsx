import { createContext, type ReactNode, use, useState } from "react";

const MORE = 200;

/** True inside what may be printed, as paper has no button for more. */
export const Unabridged = createContext(false);

/** For lists that are nearly always short: the first few, and a button for more. */
export function useFirstFew<T>(items: T[], few: number): [shown: T[], more: ReactNode] {
  const [limit, setLimit] = useState(few);
  if (use(Unabridged)) return [items, null];
  const hidden = items.length - limit;
  const more = hidden > 0 && (
    <button type="button" className="link" onClick={() => setLimit(limit + MORE)}>
      {hidden > MORE ? `Show ${MORE} of ${hidden} more` : `Show ${hidden} more`}
    </button>
  );
  return [items.slice(0, limit), more];
}
