// `npm test`: works as the first command in a fresh clone, and ends with one line of totals.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLAUDE_CODE, ensureClaudeCode } from './lib/claude-code.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { whyNoDesktop } from './lib/desktop-needs.mjs';
import { ensureElectron } from './lib/electron.mjs';
import { missingGitTools } from './lib/git-needs.mjs';
import { mustRun, run } from './lib/run.mjs';
import { whyNoSandbox } from './lib/sandbox-needs.mjs';

const reports = mkdtempSync(join(tmpdir(), 'test-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

/** A runner that fails outside any test, or leaves no report, counts as one failed test. */
function tally(succeeded, report, count) {
  try {
    const counts = count(JSON.parse(readFileSync(report, 'utf8')));
    return { ...counts, failed: Math.max(counts.failed, succeeded ? 0 : 1) };
  } catch {
    return { passed: 0, failed: 1, skipped: 0 };
  }
}

function vitest() {
  const report = join(reports, 'vitest.json');
  const args = ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  return tally(run(process.execPath, ['node_modules/vitest/vitest.mjs', ...args]), report, (json) => ({
    passed: json.numPassedTests,
    failed: json.numFailedTests,
    skipped: json.numPendingTests + json.numTodoTests,
  }));
}

function playwright() {
  const report = join(reports, 'playwright.json');
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const args = ['node_modules/@playwright/test/cli.js', 'test', '--reporter=list,json'];
  return tally(run(process.execPath, args, { env }), report, ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky + (process.env.CI ? stats.skipped : 0),
    skipped: process.env.CI ? 0 : stats.skipped,
  }));
}

function announceSkip(tests, cause, remedy) {
  const rule = '!'.repeat(78);
  const verdict = process.env.CI ? 'COULD NOT RUN, WHICH FAILS UNDER CI' : 'WERE SKIPPED';
  console.log(`\n${rule}\nTHE ${tests} TESTS ${verdict}: ${cause}.\nTo set them up: ${remedy}\n${rule}`);
}

ensureDependencies();
ensureElectron();
const claudeCode = ensureClaudeCode();
mustRun(process.execPath, ['scripts/build.mjs']);

const results = [vitest(), playwright()];
const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((key) =>
  results.reduce((sum, result) => sum + result[key], 0),
);

const problem = whyNoDesktop();
if (problem) announceSkip('DESKTOP', problem, 'npm run setup:desktop');
const unconfinable = process.platform !== 'win32' && whyNoSandbox();
if (unconfinable) announceSkip('SANDBOX', unconfinable, 'see docs/sandbox.md');
if (missingGitTools.length > 0)
  announceSkip(
    'GIT FILTER AND SIGNING',
    `these programs are missing: ${missingGitTools.join(', ')}`,
    'npm run setup:desktop',
  );
if (!claudeCode)
  announceSkip(
    'CLAUDE CODE',
    `${CLAUDE_CODE} could not be installed`,
    'npm test, with access to the npm registry',
  );
console.log(`\n${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
