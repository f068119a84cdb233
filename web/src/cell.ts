import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, and redraws those that use it. */
export class Cell<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T) {
    this.value = value;
    this.listeners.forEach((listener) => listener(value));
  }

  use(): T {
    const [, redraw] = useState(this.value);
    useLayoutEffect(() => {
      this.listeners.add(redraw);
      return () => void this.listeners.delete(redraw);
    }, []);
    return this.value;
  }
}
