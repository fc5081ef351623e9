import type { PageTotal } from "@headwater/model";

const LARGEST_PAGE = 1000;

/** The pages of a list, as far as its first `limit` items. */
export async function* pagesOf<Page extends { nextCursor: string | null }>(
  pageAt: (paging: { cursor?: string; limit: number }) => Promise<Page>,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  for (let left = limit; left > 0; left -= LARGEST_PAGE) {
    const page = await pageAt({ cursor, limit: Math.min(left, LARGEST_PAGE) });
    yield page;
    if (page.nextCursor === null) return;
    cursor = page.nextCursor;
  }
}

/** The total of a list whose first `read` items end with this page. A later page may have counted fewer than those. */
export function totalAfter(read: number, page: PageTotal & { nextCursor: string | null }): PageTotal {
  if (!page.totalIsLowerBound) return page;
  if (page.nextCursor === null) return { total: read, totalIsLowerBound: false };
  return { total: Math.max(page.total, read + 1), totalIsLowerBound: true };
}
