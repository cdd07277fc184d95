import type { VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import { Banners } from './banners.tsx';
import { Header } from './header.tsx';
import { CampaignsPage } from './history/campaigns-page.tsx';
import { HistoryPage } from './history/history-page.tsx';
import { RunsPage } from './history/runs-page.tsx';
import { LivePage } from './live/live-page.tsx';
import { route } from './route.ts';
import { link, rig } from './service/link.ts';
import { TokenForm } from './token-form.tsx';

export function App(): VNode {
  return (
    <>
      <header>
        <Header />
        <Banners />
      </header>
      <main class={link.value === 'lost' ? 'stale' : undefined}>
        <Page />
      </main>
    </>
  );
}

function Page(): VNode {
  const { page, ids } = route.value;
  // Without this, a page that failed to draw would freeze and still look live.
  const [error] = useErrorBoundary();
  if (error)
    return (
      <p class="card" role="alert">
        This page has failed: {messageOf(error)}. Stop still works. Reload it.
      </p>
    );
  if (link.value === 'locked') return <TokenForm />;
  if (!rig.value) return <p class="note">Waiting for the service…</p>;
  if (page === '') return <LivePage key={rig.value.name} rig={rig.value} />;
  if (ids.length === 0) return <HistoryPage />;
  return page === 'campaigns' ? <CampaignsPage ids={ids} /> : <RunsPage key={String(ids)} ids={ids} />;
}
