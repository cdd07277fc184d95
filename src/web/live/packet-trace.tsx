import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Events } from '../../api/events.ts';
import { Table } from '../../plots/tables.tsx';
import { Scroller } from '../parts/scroller.tsx';
import { listen } from '../service/events.ts';
import { isLive } from '../service/link.ts';

const KEPT_PACKETS = 200;
const REDRAW_MS = 250;

export function PacketTrace(): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="card trace" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Packet trace</summary>
      {open && <Packets />}
    </details>
  );
}

function Packets(): VNode {
  const [packets, setPackets] = useState<Events['packet'][]>([]);
  const [held, hold] = useState(false);
  const tracing = isLive.value && !held;

  useEffect(() => {
    if (!tracing) return;
    const closed = new AbortController();
    const fresh: Events['packet'][] = [];
    // A trace that has lost its stream shows as held.
    void listen('events?packets=true', { packet: (packet) => fresh.push(packet) }, closed.signal)
      .catch(() => {})
      .then(() => closed.signal.aborted || hold(true));
    const redraw = setInterval(() => {
      const newest = fresh.splice(0).reverse();
      if (newest.length > 0) setPackets((older) => [...newest, ...older].slice(0, KEPT_PACKETS));
    }, REDRAW_MS);
    return () => {
      closed.abort();
      clearInterval(redraw);
    };
  }, [tracing]);

  return (
    <>
      <label class="check">
        <input type="checkbox" checked={held} onChange={({ currentTarget }) => hold(currentTarget.checked)} />
        Hold
      </label>
      {packets.length === 0 ? (
        <p class="note">No packet yet. A simulated rig has no wire.</p>
      ) : (
        <Scroller label="Packets, the latest first">
          <Table
            columns={['Time (UTC)', 'Device', 'Direction', 'Frame']}
            rows={packets.map(({ at, device, direction, frame }) => [at.slice(11, 23), device, direction, frame])}
          />
        </Scroller>
      )}
    </>
  );
}
