import { defineConfig } from 'vitest/config';

/** What `npm run test:quick` runs beside the unit tests. */
const SMOKE = ['cli/arguments', 'cli/exit-codes', 'gate/cases', 'skill/manual'].map(
  (name) => `e2e/${name}.test.ts`,
);

export default defineConfig(({ mode }) => ({
  test: {
    projects: [
      { test: { name: 'unit', include: ['{app,cli}/**/*.test.{ts,tsx}'], testTimeout: 30_000 } },
      {
        test: {
          name: 'e2e',
          provide: { soakDispatches: mode === 'long' ? 1000 : 60, soakTasks: mode === 'long' ? 300 : 10 },
          include: mode === 'quick' ? SMOKE : ['e2e/**/*.test.ts'],
          globalSetup: 'e2e/support/global-setup.ts',
          testTimeout: 90_000,
          hookTimeout: 90_000,
        },
      },
    ],
  },
}));
