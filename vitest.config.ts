import { defineConfig } from 'vitest/config';
import { LongFilesFirst } from './test/support/long-files-first.ts';

export default defineConfig({
  test: {
    // A file's name decides its project.
    projects: [
      {
        extends: true,
        test: {
          // No build, socket or child process.
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['**/*.{int,e2e}.test.ts'],
          setupFiles: ['test/support/forbid-servers.ts', 'test/support/forbid-build.ts'],
        },
      },
      {
        extends: true,
        test: {
          // Servers on loopback and other programs, but no build.
          name: 'int',
          include: ['test/**/*.int.test.ts'],
          setupFiles: ['test/support/forbid-build.ts'],
        },
      },
      {
        extends: true,
        test: {
          // The built command, the pages (their scripts are built) and Chromium.
          name: 'e2e',
          include: ['test/**/*.e2e.test.ts'],
          globalSetup: ['test/support/build.ts', 'test/support/compile-cache.ts'],
        },
      },
    ],
    setupFiles: ['test/support/clean-environment.ts'],
    // Limits only stop a hang. They are far above what a busy machine needs.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    // Most tests wait on sockets and child processes rather than on a core.
    maxWorkers: 4,
    // Files share workers, so that modules load once and not for each file. A test therefore closes what it opens,
    // restores the clock and the environment, and uses the default gate only in a child process.
    isolate: false,
    sequence: { sequencer: LongFilesFirst },
  },
});
