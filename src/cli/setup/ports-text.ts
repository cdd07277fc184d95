import type { ListedPort } from '../../../hal/serial/ports.ts';
import { table } from '../output.ts';

export function portsText(ports: readonly ListedPort[]): string {
  if (ports.length === 0) return 'There is no serial port. Plug the device in, or rehearse with `limber emulate`.';
  const rows = ports.map(({ stablePath, path, manufacturer, vendorId, productId }) => [
    stablePath,
    path,
    vendorId ? `${vendorId}:${productId} ${manufacturer ?? ''}` : 'not USB',
  ]);
  return table([['name for a rig file', 'now at', 'device'], ...rows]);
}
