export interface PageRequest {
  limit: number;
  /** The `next` of the page before. */
  cursor?: number;
}

/** Newest first. Paging by cursor costs the same however deep the page is. */
export interface Page<Item> {
  items: Item[];
  next: number | null;
}

/** `select` gives at most `count` rows whose `seq` is under `before`, highest first. */
export function readPage<Row extends { seq: number }, Item>(
  { limit, cursor }: PageRequest,
  select: (before: number, count: number) => Row[],
  toItem: (row: Row) => Item,
): Page<Item> {
  const rows = select(cursor ?? Number.MAX_SAFE_INTEGER, limit + 1);
  return { items: rows.slice(0, limit).map(toItem), next: rows.length > limit ? rows[limit - 1].seq : null };
}
