import { useVirtualTime } from '../../../support/virtual-time.ts';
import { servoContract } from '../contract.ts';
import { serialContract } from '../serial-contract.ts';
import { busSubject, DRIVERS } from './subject.ts';

useVirtualTime();

for (const driver of DRIVERS) {
  servoContract(driver, busSubject(driver));
  serialContract(driver, busSubject(driver));
}
servoContract(
  'dynamixel1 with mirrored pairs',
  busSubject('dynamixel1', { ids: [[1, 2], [3, 4], 5, [6, 7], 8, 9, 10, 0] }),
);
