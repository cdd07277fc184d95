import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseDecimal } from '../../../base/numbers.ts';

/** One number to a field, so a comma can only be a decimal comma. */
const read = (text: string): number => parseDecimal(text.replace(',', '.'));

interface NumberFieldProps {
  label: string;
  /** NaN while what is typed is no number. */
  value: number;
  onChange(value: number): void;
}

export function NumberField({ label, value, onChange }: NumberFieldProps): VNode {
  const [typed, setTyped] = useState('');
  return (
    <label class="field">
      {label}
      <input
        value={Object.is(read(typed), value) ? typed : String(value)}
        aria-invalid={Number.isNaN(value)}
        autocomplete="off"
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          onChange(read(currentTarget.value));
        }}
      />
    </label>
  );
}
