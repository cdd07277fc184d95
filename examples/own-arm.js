// Limber's guard, run loop and strategies on an arm of your own. Here the arm is three lines of physics:
// replace the bodies of `move`, `stop` and `read` with calls to your hardware or simulator.
import { adapt, buildArchive, Rig, tipPosition, uniformGeometry } from 'limber';

const geometry = uniformGeometry(6, 0.5);
let angles = geometry.links.map(() => 0);

const servos = {
  abilities: { feedback: true, watchdog: true, confirmedStop: true },
  connect: async () => {},
  enable: async () => {},
  disable: async () => {},
  move: async (goal) => {
    angles = goal;
    return goal.map((angle) => ({ outcome: 'arrived', angle }));
  },
  stop: async () => true,
  pose: () => angles,
  status: async () => angles.map((angle) => ({ angle })),
  close: async () => {},
};

const tracker = {
  connect: async () => {},
  // The horn of joint 1 has slipped by half a radian, which no encoder can see.
  read: async () => ({ samples: [tipPosition(geometry, angles.with(1, angles[1] + 0.5))] }),
  status: () => ({ visible: true }),
  close: async () => {},
};

const archive = await buildArchive({ geometry, evaluations: 1_000_000 });
const rig = new Rig({ servos, tracker, geometry });
try {
  await rig.connect();
  await rig.enable();
  const run = await adapt(rig, { archive, target: { x: 0.1, y: 0.4 }, tolerance: 0.01 });
  console.log(`${run.status} in ${run.trials.length} trials: ${run.belief.summary}`);
  process.exitCode = run.status === 'recovered' ? 0 : 1;
} finally {
  await rig.close();
}
