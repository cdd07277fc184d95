import type { ComponentChild, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../api/http.ts';
import { Table } from '../../plots/tables.tsx';
import { Button } from '../parts/button.tsx';
import { Scroller } from '../parts/scroller.tsx';
import { Status } from '../parts/status.tsx';
import { linkTo, MOST_COMPARED } from '../route.ts';
import { changes } from '../service/link.ts';
import { useResource } from '../service/use-resource.ts';

const PAGE_SIZE = 15;

interface PagedListProps<Item> {
  kind: 'runs' | 'campaigns';
  title: string;
  /** More of the query, starting with `&`. */
  filter?: string;
  name(item: Item): string;
  columns: Record<string, (item: Item) => ComponentChild>;
}

/** Stored runs or campaigns, newest first, to open or to tick and compare. */
export function PagedList<Item extends { id: string; status: string; createdAt: string }>(
  props: PagedListProps<Item>,
): VNode {
  const { kind, title, filter = '', name, columns } = props;
  const [cursors, setCursors] = useState<number[]>([]);
  const [ticked, setTicked] = useState<string[]>([]);
  const path = `${kind}?limit=${PAGE_SIZE}${filter}${cursors.length > 0 ? `&cursor=${cursors.at(-1)}` : ''}`;
  const { data, latest, error } = useResource<Page<Item>>(path, changes[kind].value);
  const next = data?.next;

  const row = (item: Item): ComponentChild[] => [
    <span key="name" class="row">
      <input
        type="checkbox"
        aria-label={`Compare ${name(item)}`}
        checked={ticked.includes(item.id)}
        disabled={ticked.length >= MOST_COMPARED && !ticked.includes(item.id)}
        onChange={({ currentTarget }) =>
          setTicked(currentTarget.checked ? [...ticked, item.id] : ticked.filter((id) => id !== item.id))
        }
      />
      <a href={linkTo(kind, item.id)}>{name(item)}</a>
    </span>,
    <Status key="status" status={item.status} />,
    ...Object.values(columns).map((cell) => cell(item)),
    new Date(item.createdAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }),
  ];
  return (
    <section class="card list">
      <div class="row spread">
        <h2>{title}</h2>
        <div class="row">
          <Button label={`Newer ${kind}`} enabled={cursors.length > 0} onPress={() => setCursors(cursors.slice(0, -1))}>
            Newer
          </Button>
          <Button
            label={`Older ${kind}`}
            enabled={Boolean(next)}
            onPress={() => next && setCursors([...cursors, next])}
          >
            Older
          </Button>
          <Button primary enabled={ticked.length > 1} onPress={() => location.assign(linkTo(kind, ...ticked))}>
            Compare {kind}
          </Button>
        </div>
      </div>
      {latest?.items.length ? (
        <Scroller label={title}>
          <Table columns={['Name', 'Status', ...Object.keys(columns), 'Started']} rows={latest.items.map(row)} />
        </Scroller>
      ) : (
        <p class="note">{error ?? (data ? 'None yet.' : 'Loading…')}</p>
      )}
    </section>
  );
}
