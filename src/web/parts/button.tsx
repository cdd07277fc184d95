import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface ButtonProps {
  /** While a promise that it returns is pending, further presses do nothing. */
  onPress(): unknown;
  enabled?: boolean;
  primary?: boolean;
  label?: string;
  children: ComponentChildren;
}

/** It is never `disabled`, since a disabled button would drop the keyboard's focus. */
export function Button({ onPress, enabled = true, primary, label, children }: ButtonProps): VNode {
  const [pending, setPending] = useState(false);
  const usable = enabled && !pending;
  const press = async (): Promise<void> => {
    if (!usable) return;
    setPending(true);
    await onPress();
    setPending(false);
  };
  return (
    <button
      type="button"
      class={primary ? 'primary' : undefined}
      aria-label={label}
      aria-disabled={!usable}
      onClick={press}
    >
      {children}
    </button>
  );
}
