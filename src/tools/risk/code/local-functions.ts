import type { Reading } from '../reading.ts';
import type { Fields, Value } from '../step.ts';

const MAX_FUNCTIONS = 20;
const MAX_FUNCTION_LENGTH = 600;

interface LocalFunction {
  name: string;
  from: number;
  to: number;
  /** Reads the body. Without arguments, every parameter is unknown. */
  read(args?: Value[], keywords?: Fields): void;
}

export interface LocalFunctions {
  define(local: LocalFunction): void;
  call(name: string, args: Value[], keywords: Fields): void;
  readUncalled(): void;
}

/**
 * A short function that is only ever called directly, as `sh('git status')` is, is read at each call with its
 * real arguments. Any other is read where it is defined.
 */
export function createLocalFunctions(source: string, reading: Reading): LocalFunctions {
  const deferred = new Map<string, LocalFunction>();
  const uncalled = new Set<LocalFunction>();
  let considered = 0;

  function isOnlyCalled({ name, from, to }: LocalFunction): boolean {
    if (to - from > MAX_FUNCTION_LENGTH || !/^\w+$/.test(name) || ++considered > MAX_FUNCTIONS) return false;
    const mentions = [...source.matchAll(new RegExp(String.raw`(?<!\w|[^.]\.)${name}\b(\()?`, 'g'))];
    return mentions.slice(1).every((mention) => mention.index >= to && mention[1] !== undefined);
  }

  return {
    define(local) {
      if (deferred.has(local.name) || !isOnlyCalled(local)) return local.read();
      deferred.set(local.name, local);
      uncalled.add(local);
    },
    call(name, args, keywords) {
      const local = deferred.get(name);
      if (!local) return;
      uncalled.delete(local);
      reading.spend(source.slice(local.from, local.to));
      // Removed while it is read, so that recursion through an alias ends.
      deferred.delete(name);
      local.read(args, keywords);
      deferred.set(name, local);
    },
    readUncalled() {
      for (const local of uncalled) local.read();
    },
  };
}
