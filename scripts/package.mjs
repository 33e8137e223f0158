// `npm run package [-- ARG…]`: builds this system's installers into release/. The arguments go to electron-builder.
import { ensureDependencies } from './lib/dependencies.mjs';
import { mustRun, run } from './lib/run.mjs';

// CI hands over a secret that is not set as an empty string, which electron-builder would take for a path.
const env = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== ''));

// With an empty identity, electron-builder goes by CSC_NAME or the certificate in CSC_LINK.
const realIdentity = ['-c.mac.identity=', '-c.mac.hardenedRuntime=true', '-c.mac.forceCodeSigning=true'];
const signing = env.CSC_LINK || env.CSC_NAME ? realIdentity : [];
// On a pull request electron-builder would skip even the ad hoc signature, yet flip the fuses, and macOS kills a
// binary that was changed after signing. An ad hoc signature uses no secret.
if (signing.length === 0) env.CSC_FOR_PULL_REQUEST = 'true';

ensureDependencies();
mustRun(process.execPath, ['scripts/build.mjs']);
const args = [
  'node_modules/electron-builder/cli.js',
  '--publish=never',
  ...signing,
  ...process.argv.slice(2),
];
process.exitCode = run(process.execPath, args, { env }) ? 0 : 1;
