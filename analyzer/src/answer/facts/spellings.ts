import { unique } from "../../common/collections.ts";
import { valueOfLeaf } from "../../link/values/value.ts";

/** The forms that a value, as a person types it, may have among a step's `values`. */
export function spellingsOf(typed: string): string[] {
  const bare = typed.trim().replace(/^#/, "");
  return unique([bare, `#${bare}`, valueOfLeaf({ key: "", value: typed })?.text]);
}
