import { ExecutorError } from '../../app/contract/errors.ts';
import { callHost, HostLostError } from '../../app/shared/host-client.ts';
import { defineCommand } from '../command.ts';
import { lines, next } from '../text/format.ts';

/** A host that hangs up is on its way out. */
function nullIfLost(error: unknown): null {
  if (error instanceof HostLostError) return null;
  throw error;
}

export const app = defineCommand({
  name: 'app',
  summary: 'Start the tray app, or show its panel',
  details: 'It downloads Electron if need be.',
  examples: ['app'],
  exitCodes: {
    0: 'the panel is open',
    1: 'there is no display, or no Electron',
    2: 'a headless host is busy',
  },
  method: 'showPanel',
  noJson: true,
  async run({ host }) {
    const socket = await host.connectIfRunning();
    const running = socket && (await callHost(socket, 'hello', {}).catch(nullIfLost));
    if (running?.mode === 'desktop') await host.call('showPanel', {});
    else if (running?.busy) {
      const advice = 'Run `app` again when that has ended, or interrupt it with `quit --force`.';
      throw new ExecutorError('busy', `A headless host (pid ${running.pid}) has unfinished work. ${advice}`);
    } else await (await import('../host/open-app.ts')).openApp(host.places);
    return { json: {}, text: () => ['The tray app is running, with its panel open.'] };
  },
});

export const quit = defineCommand({
  name: 'quit',
  summary: 'Stop the tray app or the headless host',
  details: 'The next command starts it again.',
  flags: { force: { help: 'interrupt unfinished work; `send --resume` goes on with it later' } },
  examples: ['quit', 'quit --force'],
  exitCodes: { 0: 'stopped, or it was not running', 2: 'it has unfinished work' },
  method: 'quit',
  async run({ flags: { force }, host }) {
    const socket = await host.connectIfRunning();
    const result = socket && (await callHost(socket, 'quit', { force }).catch(nullIfLost));
    if (!result)
      return { json: { stopped: false, pid: null, interrupted: [] }, text: () => ['No host is running.'] };
    const steps = result.interrupted.map((id): [string, string] => [
      `send ${id} --resume`,
      'go on with the interrupted work',
    ]);
    return {
      json: { stopped: true, ...result },
      text: () => lines(`Stopped the host (pid ${result.pid}).`, steps.length > 0 && next(...steps)),
    };
  },
});
