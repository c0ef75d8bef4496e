import Module from 'node:module';
import { expect } from 'vitest';

// Only the e2e project builds, so any other test would read a stale `dist`, or none.
const loader = Module as any;
loader.resolveUnguarded ??= loader._resolveFilename;
loader._resolveFilename = (request: string, ...rest: unknown[]) => {
  if (!request.startsWith('#built/')) return loader.resolveUnguarded(request, ...rest);
  const message = `This test needs the build (${request}). Move it to a file named *.e2e.test.ts.`;
  expect.soft(true, message).toBe(false);
  throw new Error(message);
};
