// A stand-in for `zcode.cjs app-server --stdio`.
import { isAbsolute } from 'node:path';
import { isModern, record, script, uuid, violation } from './folder.ts';
import { hang, isHung, noise, notify } from './output.ts';
import { builtin } from './providers.ts';
import { takeLine } from './server.ts';
import { loadedSessions } from './session.ts';
import { spend } from './timings.ts';

const { faults = {} } = script();
const argv = process.argv.slice(2);

function fail(message: string): never {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

function shutDown(code: number): void {
  if (faults.ignoreShutdown) {
    setInterval(() => {}, 60_000);
    return;
  }
  for (const session of loadedSessions.values()) session.turn?.stop();
  setImmediate(() => process.exit(code));
}

function checkLaunch(): void {
  if (argv.join(' ') !== 'app-server --stdio') violation(`Unexpected arguments: ${argv.join(' ')}`);
  for (const variable of ['ZCODE_BUILTIN_PROVIDER_CONFIG_FILE', 'ZCODE_PERSONAL_PROVIDER_CONFIG_FILE'])
    if (!isAbsolute(process.env[variable] ?? '')) violation(`${variable} must be an absolute path`);
  if (!builtin) fail('无法定位 CLI ZCode Built-in Provider Config');
  if (faults.dieAtStart) fail(faults.dieAtStart);
}

async function serve(): Promise<void> {
  record('start', { argv, cwd: process.cwd(), env: process.env });
  process.on('exit', (code) => record('exit', { code }));
  process.on('uncaughtException', (error) => {
    violation(`The simulator crashed: ${error.stack}`);
    process.exit(70);
  });
  checkLaunch();
  for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143, SIGHUP: 129 }))
    process.on(signal, () => shutDown(code));
  process.stdout.on('error', () => {});
  if (faults.hangAtStart) hang();
  await spend('start');

  const attempt = { schemaVersion: 1, attemptId: uuid(), databaseId: 'db', databaseKind: 'session' };
  for (const [sequence, phase] of ['checking', 'ready'].entries())
    notify('startup/storageState', { ...attempt, sequence, phase, elapsedMs: 0 });
  noise('process/resourceSample', { rssKb: 50_000 });

  let unfinished = '';
  process.stdin.on('data', (chunk) => {
    // Chunk by chunk, as ZCode decodes it.
    const lines = (unfinished + chunk.toString()).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) takeLine(line);
  });
  process.stdin.on('end', () => isHung() || shutDown(0));
}

if (argv[0] === '--version') console.log(isModern ? '0.17.1' : '0.16.5');
else serve();
