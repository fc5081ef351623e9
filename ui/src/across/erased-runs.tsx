import { erasedRunsWords } from "@headwater/model";
import type { ReactNode } from "react";

export function ErasedRuns({ count }: { count: number }): ReactNode {
  return (
    count > 0 && (
      <p className="notice" data-tone="warn">
        {erasedRunsWords(count)}
      </p>
    )
  );
}
