import type { VNode } from 'preact';
import { download } from '../service/commands.ts';
import { isLive } from '../service/link.ts';
import { Button } from './button.tsx';

interface DownloadsProps {
  /** A run's or a campaign's path. */
  of: string;
  /** The figure on show, as a path below `of` with its query, ready for one more parameter. */
  figure?: string;
}

export function Downloads({ of, figure }: DownloadsProps): VNode {
  const files = {
    CSV: 'export?format=csv',
    JSON: 'export?format=json',
    Report: 'report',
    ...(figure && { SVG: `${figure}format=svg`, PNG: `${figure}format=png` }),
  };
  return (
    <div class="row downloads">
      <span class="note">Download</span>
      {Object.entries(files).map(([name, path]) => (
        <Button key={name} label={`Download ${name}`} enabled={isLive.value} onPress={() => download(`${of}/${path}`)}>
          {name}
        </Button>
      ))}
    </div>
  );
}
