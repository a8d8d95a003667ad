import { useEffect, useState } from 'preact/hooks';

/** One value that components can watch. */
export class Store<Value> {
  private readonly listeners = new Set<(value: Value) => void>();
  private current: Value;

  constructor(value: Value) {
    this.current = value;
  }

  get value(): Value {
    return this.current;
  }

  set value(value: Value) {
    this.current = value;
    for (const listener of this.listeners) listener(value);
  }

  listen(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    listener(this.current);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [value, setValue] = useState(store.value);
  useEffect(() => store.listen(setValue), [store]);
  return value;
}

/** For what must outlast a reload, and end with the tab. */
export const tabStorage = {
  read: <Value>(key: string): Value | undefined => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
  write(key: string, value: unknown): void {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  },
};
