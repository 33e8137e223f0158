// Installs what the desktop tests need: Electron and, on Debian or Ubuntu, the sandbox and a throwaway desktop.
import { spawnSync } from 'node:child_process';
import { ensureDependencies } from './lib/dependencies.mjs';
import { whyNoDesktop } from './lib/desktop-needs.mjs';
import { ensureElectron } from './lib/electron.mjs';
import { isOnPath, mustRun } from './lib/run.mjs';

const DESKTOP = ['xvfb', 'dbus', 'openbox', 'trayer', 'dunst', 'xdotool', 'scrot', 'libglib2.0-bin'];
// The last has ssh-keygen, which signs commits.
const GIT_TOOLS = ['git-lfs', 'git-crypt', 'openssh-client'];
// ripgrep is for the benchmark, which also starts sandbox-runtime by itself.
const SANDBOX = ['bubblewrap', 'socat', 'ripgrep'];
const FONTS = ['fonts-inter', 'fonts-noto-cjk'];
const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4'];

function isKnown(name) {
  return spawnSync('apt-cache', ['show', name], { stdio: 'ignore' }).status === 0;
}

function isInstalled(name) {
  return spawnSync('dpkg', ['--status', name], { encoding: 'utf8' }).stdout.includes('install ok installed');
}

function aptGet(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-y', ...args];
  const [program, ...rest] = process.getuid() === 0 ? command : ['sudo', ...command];
  mustRun(program, rest);
}

function installPackages() {
  // Debian 13 and Ubuntu 24.04 added `t64` to the names of some libraries.
  const missing = [...DESKTOP, ...SANDBOX, ...GIT_TOOLS, ...FONTS, ...ELECTRON_LIBRARIES].filter(
    (name) => !isInstalled(name) && !isInstalled(`${name}t64`),
  );
  if (missing.length === 0) return;
  console.log(`Installing ${missing.join(', ')}…`);
  aptGet('update');
  aptGet('install', ...missing.map((name) => (isKnown(`${name}t64`) ? `${name}t64` : name)));
}

ensureDependencies();
if (process.platform === 'linux' && isOnPath('apt-get')) installPackages();
const electron = ensureElectron();
const problem = whyNoDesktop();
if (problem) {
  console.error(`The desktop is not ready: ${problem}.`);
  if (!electron) console.error('To use a copy of your own, set ELECTRON_OVERRIDE_DIST_PATH to its folder.');
  process.exit(1);
}
console.log(`The desktop is ready. Electron: ${electron.executable}`);
