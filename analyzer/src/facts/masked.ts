import { oneLine } from "@headwater/model";

/** An error's text without what differs from one occurrence to the next. */
export function masked(error: string): string {
  return oneLine(error, 200).replace(/\S*\d\S*/g, "…");
}
