// Work on the tail of a growing run is tentative: it is taken back when more records come. See flow.ts.

export type UndoLog = (() => void)[];

let log: UndoLog | undefined;

export const isTentative = (): boolean => log !== undefined;

/** Does the work, and notes in any `steps` how to take back the changes that it makes through this module. */
export function tentatively(steps: UndoLog | undefined, work: () => void): void {
  log = steps;
  try {
    work();
  } finally {
    log = undefined;
  }
}

export function undo(steps: UndoLog): void {
  for (let step = steps.pop(); step; step = steps.pop()) step();
}

export function onUndo(step: () => void): void {
  log?.push(step);
}

/** As `Object.assign`. Undoing it leaves the target's other fields alone. */
export function assign<T extends object>(target: T, changes: Partial<T>): void {
  if (log) {
    const before: Partial<T> = {};
    for (const key in changes) before[key] = target[key];
    log.push(() => Object.assign(target, before));
  }
  Object.assign(target, changes);
}

/** Call it before changing a small object, array, map or set. It keeps a shallow copy. */
export function willChange<T extends object>(target: T): T {
  log?.push(restorerOf(target));
  return target;
}

function restorerOf(target: object): () => void {
  if (Array.isArray(target)) {
    const copy = [...target];
    return () => Object.assign(target, copy, { length: copy.length });
  }
  if (target instanceof Map || target instanceof Set) {
    const copy = [...target.entries()];
    return () => {
      target.clear();
      for (const [key, value] of copy) target instanceof Map ? target.set(key, value) : target.add(value);
    };
  }
  const copy = { ...target };
  return () => {
    for (const key in target) if (!(key in copy)) Reflect.deleteProperty(target, key);
    Object.assign(target, copy);
  };
}

/** `willChange` for all that `state` holds, short of the undoable collections and what `isAtom`. */
export function willChangeAll(state: object, isAtom: (value: object) => boolean): void {
  const reached = new Set([state]);
  for (const held of reached) {
    willChange(held);
    for (const value of held instanceof Map || held instanceof Set ? held.values() : Object.values(held)) {
      const isPlain = typeof value === "object" && value !== null && !isAtom(value);
      if (isPlain && !(value instanceof UndoableMap || value instanceof UndoableSet)) reached.add(value);
    }
  }
}

// What follows is for collections that grow with the run, which would be too large to copy.

export function push<T>(list: T[], item: T): T {
  list.push(item);
  log?.push(() => list.pop());
  return item;
}

export function pop<T>(list: T[]): void {
  const item = list.pop() as T;
  log?.push(() => list.push(item));
}

/** Its order is not restored. */
export class UndoableMap<K, V> extends Map<K, V> {
  override set(key: K, value: V): this {
    log?.push(this.#restorerOf(key));
    return super.set(key, value);
  }

  override delete(key: K): boolean {
    log?.push(this.#restorerOf(key));
    return super.delete(key);
  }

  append<Item>(this: UndoableMap<K, Item[]>, key: K, item: Item): void {
    const list = this.get(key);
    if (list) push(list, item);
    else this.set(key, [item]);
  }

  #restorerOf(key: K): () => void {
    const before = this.get(key) as V;
    return this.has(key) ? () => super.set(key, before) : () => super.delete(key);
  }
}

export class UndoableSet<T> extends Set<T> {
  override add(value: T): this {
    if (log && !this.has(value)) log.push(() => this.delete(value));
    return super.add(value);
  }
}
