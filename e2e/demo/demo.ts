import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../app/contract/errors.ts';
import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import type { Finished, Parsed } from '../support/processes.ts';
import { createWorld, type World } from '../support/world.ts';
import { type DemoHost, startHost } from './host.ts';
import { FILES, SCRIPT, TASK } from './story.ts';
import { ask, hasColour, hasKeyboard, heading, indented, paint, showCommand } from './terminal.ts';

const REFUSED = 2;
const NEEDS_A_PERSON = 5;
/** The CLI's advice on what to run next, which the demo follows anyway. */
const HINT = /^(Next[:,]| {2}\S.*: +zcode-executor )/;
/** A simulated model keeps nobody waiting. */
const MODEL_WAIT = /^stream: (starting|waiting for the model)$/;
const TASK_FOLDER = /~\S*\/worktrees\/[\w-]+\//g;
const PATIENCE_SEC = hasKeyboard ? 30 : 8;
const READING_PAUSE_MS = hasKeyboard ? 1500 : 0;

class Demo {
  readonly #world: World;
  readonly #hasPanel: boolean;
  readonly #stop: AbortSignal;
  #steps = 0;

  constructor(world: World, hasPanel: boolean, stop: AbortSignal) {
    this.#world = world;
    this.#hasPanel = hasPanel;
    this.#stop = stop;
  }

  async play(): Promise<void> {
    const world = this.#world;
    await this.#step('Claude writes the task: what may change, and the checks that must pass.');
    const task = world.write(join(world.home, 'slugs.md'), TASK);
    showCommand(['cat', '~/slugs.md']);
    indented(TASK);

    await this.#step('ZCode works in a copy of the repository. A failed check goes back to it by itself.');
    const started = await this.#cli(['run', task, '--wait', '--stream'], NEEDS_A_PERSON);
    const id = /x_[0-9a-f]{8}/.exec(started.stderr)?.[0] ?? '';

    await this.#step('The edits were in scope and went through. A write outside the worktree waits for you.');
    const { requestId } = (await this.#status(id)).pending;
    if (this.#hasPanel) await this.#answerInPanel(id, requestId);
    else await this.#answerInTerminal(id, requestId);

    await this.#step("The evidence is the diff and the checks, not the agent's word.");
    await this.#cli(['follow', id]);

    await this.#step('Landing makes one commit of exactly the files that passed.');
    const isLanded = await this.#land(id);
    showCommand(['git', 'log', '--oneline', '--stat']);
    indented(world.git(['log', '--oneline', '--stat', hasColour ? '--color' : '--no-color'], world.repo));

    heading(
      isLanded ? 'Done: the change has landed.' : 'Done: you chose not to land it, and main is untouched.',
    );
    indented('To use your own ZCode, `npm start` opens the app, and README.md has the rest.');
    if (this.#hasPanel) {
      await ask(
        `The panel's Recent tab has the timeline. Press Enter to end (or wait ${PATIENCE_SEC} s).`,
        PATIENCE_SEC,
        this.#stop,
      );
    }
  }

  async #step(text: string): Promise<void> {
    await sleep(READING_PAUSE_MS, null, { signal: this.#stop });
    heading(`${++this.#steps}. ${text}`);
  }

  /** Runs the real CLI and shows what it prints. Besides 0, `alsoExpected` is the one exit code that is no fault. */
  async #cli(args: string[], alsoExpected?: number): Promise<Finished> {
    this.#stop.throwIfAborted();
    const shorten = (text: string): string => text.replaceAll(this.#world.home, '~').replace(TASK_FOLDER, '');
    showCommand(['zcode-executor', ...args.map(shorten)]);
    const running = this.#world.start(args);
    for (const output of [running.child.stdout, running.child.stderr]) {
      let afterHint = false;
      createInterface(output).on('line', (line) => {
        afterHint = HINT.test(line) || (afterHint && line === '');
        if (!afterHint && !MODEL_WAIT.test(line)) indented(shorten(line));
      });
    }
    const finished = await running.done;
    if (finished.code === 0 || finished.code === alsoExpected) return finished;
    throw new Error(`\`${args[0]}\` exited ${finished.code ?? finished.signal}.`);
  }

  #status(id: string): ReturnType<World['json']> {
    this.#stop.throwIfAborted();
    return this.#world.json(['status', id]);
  }

  async #answerInTerminal(id: string, requestId: string): Promise<void> {
    const answer = await ask(`Allow it once? [Y/n] (yes in ${PATIENCE_SEC} s)`, PATIENCE_SEC, this.#stop);
    if (answer === null)
      indented('Nobody is at the keyboard, so the demo approves it. The real tool would wait.');
    const allowed = /^(y|yes|)$/i.test(answer?.trim() ?? '');
    await this.#cli([allowed ? 'approve' : 'deny', id, '--request', requestId]);
  }

  /** Whether the person got the task as far as `isDone` in time. */
  async #leaveToPanel(id: string, what: string, isDone: (status: Parsed) => boolean): Promise<boolean> {
    await this.#cli(['app']);
    indented(paint('yellow', `Choose ${what} in the panel (within ${PATIENCE_SEC} s).`));
    for (const deadline = Date.now() + PATIENCE_SEC * 1000; Date.now() < deadline; await sleep(300)) {
      if (isDone(await this.#status(id))) return true;
    }
    indented('Nobody chose, so the demo goes on by itself. The real tool would wait.');
    return false;
  }

  async #answerInPanel(id: string, requestId: string): Promise<void> {
    if (await this.#leaveToPanel(id, '"Allow once" or "Deny"', ({ pending }) => !pending))
      return indented('Answered in the panel.');
    // A click at the last moment wins, and this answer is then refused.
    await this.#cli(['approve', id, '--request', requestId], REFUSED);
  }

  /** False if the person discarded the task instead. */
  async #land(id: string): Promise<boolean> {
    const isOver = ({ taskState }: Parsed): boolean => ['landed', 'discarded'].includes(taskState);
    if (!this.#hasPanel || !(await this.#leaveToPanel(id, '"Land…"', isOver)))
      await this.#cli(['land', id, '-m', 'Make slugs safe for URLs']);
    return (await this.#status(id)).taskState === 'landed';
  }
}

/** Returns the exit code. However it ends, its processes and its temporary home go with it. */
export async function runDemo(desktopCommand: string[] | null): Promise<number> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  process.stdout.on('error', () => stop.abort());

  heading('zcode-executor: Claude plans, ZCode writes the code, and git and tests decide.');
  indented('ZCode and the review model are simulated, so this needs no account and spends nothing.');
  indented('The CLI, the gate, git and the test are real, in a temporary home.');
  const obstacle = whyNoSandbox();
  indented(
    obstacle
      ? paint('yellow', `The demo runs unconfined, with the sandbox turned off, because ${obstacle}.`)
      : "The agent's commands and the checks run confined, in the sandbox.",
  );
  const world = await createWorld({ files: FILES, script: SCRIPT, confined: !obstacle });
  let host: DemoHost | undefined;
  try {
    host = await startHost(world, desktopCommand);
    await new Demo(world, host.hasPanel, stop.signal).play();
    return 0;
  } catch (error) {
    if (stop.signal.aborted) return 130;
    console.error(`\nThe demo failed: ${messageOf(error)}`);
    return 1;
  } finally {
    await host?.stop();
    await world.close();
  }
}
