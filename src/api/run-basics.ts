// What the dashboard needs of runs at run time. Nothing here imports zod, which is several times the dashboard's size.

export const STRATEGY_NAMES = ['mboa-position', 'mboa', 'mboa-ucb', 'visual-servo', 'random'] as const;

export const RUN_DEFAULTS = { strategy: 'mboa-position', tolerance: 0.05, maxTrials: 20 } as const;

/** An open run has the arm, or is paused by a process that has since left it. */
export function isOpen({ status }: { status: string }): boolean {
  return status === 'running' || status === 'paused';
}

export function canResume({ status }: { status: string }): boolean {
  return status === 'paused' || status === 'interrupted' || status === 'faulted';
}
