// The process that a service benchmark measures: Limber's service, or the bare route that it is compared with.
import Fastify from 'fastify';
import { BUILT_IN_RIGS } from '../../hal/built-in-rigs.ts';
import { describeRig } from '../../hal/rig-file.ts';
import type { ManualTrial } from '../../src/api/runs.ts';
import { Store } from '../../src/runs/store.ts';
import { newId } from '../../src/runs/trial.ts';
import { createLog } from '../../src/server/log.ts';
import { startServer } from '../../src/server/server.ts';

const [kind, dataDir, sample] = process.argv.slice(2);

/** Commits an intent and a result of the same sizes as a real trial's, and does nothing else. */
function serveBare(): Promise<string> {
  const { runs } = new Store(dataDir);
  const result: ManualTrial = JSON.parse(sample);
  const intent: ManualTrial = { ...result, position: null, sentDegrees: undefined, truth: undefined };
  return Fastify()
    .post('/api/trials', async () => {
      const id = newId('trial');
      runs.saveManualTrial({ ...intent, id });
      runs.saveManualTrial({ ...result, id });
      return { ...result, id };
    })
    .listen({ host: '127.0.0.1', port: 0 });
}

async function serveLimber(): Promise<string> {
  // A slow arm is still moving whenever the stop comes.
  const file = { ...describeRig({ ...BUILT_IN_RIGS[kind], name: kind, speed: 5 }), builtIn: true };
  const { url, service } = await startServer({
    dataDir,
    rigs: [{ file }],
    log: createLog('info'),
    host: '127.0.0.1',
    port: 0,
  });
  await service.station.archive();
  const wire = service.station.bench.wires.servos;
  if (!wire) return url;
  wire.glitches.filter = (frame) => {
    const verb = /MOVE|STOP/.exec(String(frame))?.[0];
    if (verb) process.send?.({ [verb]: Number(process.hrtime.bigint()) / 1e6 });
    return true;
  };
  return url;
}

process.on('disconnect', () => process.exit());
process.on('message', () => {
  globalThis.gc?.();
  process.send?.({ memory: process.memoryUsage() });
});
process.send?.({ url: await (kind === 'bare' ? serveBare() : serveLimber()) });
