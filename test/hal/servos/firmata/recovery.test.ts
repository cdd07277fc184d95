import { recoveryContract } from '../recovery-contract.ts';

recoveryContract('mock-firmata');
