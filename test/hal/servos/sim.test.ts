import { SimServos } from '../../../hal/servos/sim.ts';
import { servoContract } from './contract.ts';
import { recoveryContract } from './recovery-contract.ts';

servoContract('the simulated arm', {
  make: (arm) => ({ servos: new SimServos(arm) }),
  resolution: 0,
  speed: 1,
  instant: true,
});
recoveryContract('sim');
