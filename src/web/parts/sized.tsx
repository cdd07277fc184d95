import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface SizedProps {
  class?: string;
  children(width: number, height: number): ComponentChildren;
}

/** Tells its content how much room it has, so that a figure is drawn to fit and its text is never scaled. */
export function Sized({ class: name = 'sized', children }: SizedProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<DOMRectReadOnly>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => requestAnimationFrame(() => setRoom(contentRect)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} class={name}>
      {room && room.width > 0 && children(Math.floor(room.width), Math.floor(room.height))}
    </div>
  );
}
