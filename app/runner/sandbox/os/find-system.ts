import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { ExecutorError } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { findCheckout } from '../../../shared/git-folder.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Argv } from '../../base/confinement.ts';
import { layOut } from '../policy/layout.ts';
import { machineFiles } from '../policy/machine-files.ts';
import { bubblewrap } from './bubblewrap.ts';
import { seatbelt } from './seatbelt.ts';
import type { System } from './system.ts';

const START_LIMIT_MS = 30_000;
const TOO_LOOSE = 42;
const INSTALL_COMMANDS = {
  dnf: 'sudo dnf install bubblewrap socat',
  pacman: 'sudo pacman -S bubblewrap socat',
  zypper: 'sudo zypper install bubblewrap socat',
  apk: 'sudo apk add bubblewrap socat bash',
};

export function noSandbox(cause: Message): ExecutorError {
  return new ExecutorError('no-sandbox', say('no-sandbox', { cause, line: '"sandbox": {"enabled": false}' }));
}

/** These programs start unconfined, so one in a checkout, where an agent may have put it, does not count. */
function findProgram(name: string, env: Env): string | undefined {
  const folder = env.PATH?.split(delimiter).find((entry) => {
    try {
      accessSync(join(entry, name), constants.X_OK);
      return isAbsolute(entry) && findCheckout(entry, env) === null;
    } catch {
      return false;
    }
  });
  return folder && join(folder, name);
}

function onLinux(env: Env): System {
  const need = (name: string): string => {
    const path = findProgram(name, env);
    if (path) return path;
    const install = Object.entries(INSTALL_COMMANDS).find(([manager]) => findProgram(manager, env))?.[1];
    throw noSandbox(
      say('sandbox-program-missing', { name, install: install ?? 'sudo apt install bubblewrap socat' }),
    );
  };
  return bubblewrap({ bwrap: need('bwrap'), socat: need('socat'), bash: need('bash'), cat: need('cat') });
}

const started = new Set<string>();

/** This machine's sandbox, once it is known to start. Otherwise throws `no-sandbox`. */
export function findSystem(env: Env, platform: NodeJS.Platform = process.platform): System {
  if (platform !== 'linux' && platform !== 'darwin') throw noSandbox(say('sandbox-unsupported'));
  const system = platform === 'linux' ? onLinux(env) : seatbelt;
  if (started.has(system.program)) return system;
  // One that merely ran the program would leave this file readable.
  const layout = layOut(system.rest, machineFiles(env, [], platform), { hide: [system.cat] });
  const trial: Argv = [system.bash, '-p', '-c', `! true 2>/dev/null <"$0" || exit ${TOO_LOOSE}`, system.cat];
  const [program, ...args] = system.wrap(trial, { kind: 'offline', layout });
  const { status, stderr, error } = spawnSync(program, args, {
    env,
    encoding: 'utf8',
    timeout: START_LIMIT_MS,
  });
  if (status === TOO_LOOSE) throw noSandbox(say('sandbox-probe-read'));
  if (status !== 0) {
    const said = error?.message ?? stderr.trim();
    throw noSandbox(
      say(platform === 'linux' ? 'sandbox-no-namespaces' : 'sandbox-nested', {
        said,
        program: system.program,
      }),
    );
  }
  started.add(system.program);
  return system;
}
