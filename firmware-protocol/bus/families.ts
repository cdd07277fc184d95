import { dynamixel1 } from './dynamixel1.ts';
import { dynamixel2 } from './dynamixel2.ts';
import { feetech } from './feetech.ts';
import type { Family } from './table.ts';

export type FamilyName = 'dynamixel1' | 'dynamixel2' | 'feetech';

export const FAMILIES: Record<FamilyName, Family> = { dynamixel1, dynamixel2, feetech };
