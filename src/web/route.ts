import { computed, signal } from '@preact/signals';

const hash = signal(location.hash);
addEventListener('hashchange', () => {
  hash.value = location.hash;
  scrollTo(0, 0);
});

export const MOST_COMPARED = 4;

/** `#/history`, `#/runs/ID,ID` or `#/campaigns/ID,ID`; anything else is the arm. An id is safe to put in a path. */
export const route = computed(() => {
  const [, page = '', ids] = /^#\/(history|runs|campaigns)(?:\/([\w,-]+))?$/.exec(hash.value) ?? [];
  return { page, ids: [...new Set(ids?.split(',').filter(Boolean))].slice(0, MOST_COMPARED) };
});

export function linkTo(kind: 'runs' | 'campaigns', ...ids: string[]): string {
  return `#/${kind}/${ids.join(',')}`;
}
