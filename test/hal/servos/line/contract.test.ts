import { servoContract } from '../contract.ts';
import { recoveryContract } from '../recovery-contract.ts';
import { serialContract } from '../serial-contract.ts';
import { lineSubject } from './subject.ts';

servoContract('the line driver', lineSubject());
serialContract('the line driver', lineSubject());
recoveryContract('mock-serial');
