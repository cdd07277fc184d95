import type { VNode } from 'preact';

interface TrialSliderProps {
  value: number;
  max: number;
  /** What the position means, such as "Trial 2 of 5". */
  words: string;
  onChange(value: number): void;
}

export function TrialSlider({ value, max, words, onChange }: TrialSliderProps): VNode {
  return (
    <div class="slider">
      <input
        type="range"
        aria-label="Trial"
        aria-valuetext={words}
        min={0}
        max={max || 1}
        value={max ? value : 1}
        disabled={max === 0}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <span>{words}</span>
    </div>
  );
}

export function stepWords(after: number, trials: number): string {
  return after === 0 ? 'Before trial 1' : `Trial ${after} of ${trials}`;
}
