import { servoContract } from '../contract.ts';
import { serialContract } from '../serial-contract.ts';
import { lineSubject } from './subject.ts';

servoContract('the line driver, with feedback', lineSubject());
servoContract('the line driver, without feedback', lineSubject({ declared: { feedback: false } }));
serialContract('the line driver', lineSubject());
