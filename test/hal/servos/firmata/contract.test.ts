import { useVirtualTime } from '../../../support/virtual-time.ts';
import { servoContract } from '../contract.ts';
import { serialContract } from '../serial-contract.ts';
import { firmataSubject } from './subject.ts';

useVirtualTime();

servoContract('the Firmata driver', firmataSubject());
serialContract('the Firmata driver', firmataSubject());
