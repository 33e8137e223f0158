import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { signal } from '../../support/processes.ts';
import { seeded } from '../../support/seeded.ts';
import type { World } from '../../support/world.ts';

const EDIT = { write: 'notes.txt', content: 'edited' };
const COMMAND = { bash: 'touch flagged.txt' };

/** What the agent does, by a word in the message. A review flags `flagged`, so that command reaches a person. */
export const SCRIPT = {
  resendScale: 0.1,
  turns: [
    { match: '[talk]', steps: [{ say: ['Some ', 'words.'] }] },
    { match: '[edit]', steps: [EDIT, { say: 'Edited.' }] },
    { match: '[slow]', steps: [{ leave: 'child' }, { flood: 60, perSecond: 100 }, EDIT] },
    { match: '[ask]', steps: [COMMAND, { say: 'Asked.' }] },
    { match: '[parallel]', steps: [{ parallel: [COMMAND, COMMAND] }] },
    { match: '[question]', steps: [{ questions: [{ question: 'Which?', options: ['A', 'B'] }] }] },
  ],
  reviews: [{ match: 'flagged', text: 'N' }],
} as const;

const KINDS = SCRIPT.turns.map(({ match }) => match);

/** Users and accidents, all through the real CLI. It notes what the users were told, for the audit. */
export class Workload {
  readonly accepted: { id: string; dispatchId: string }[] = [];
  /** For each request, how many of the racing answers were told that they had won. */
  readonly winners = new Map<string, number>();
  readonly counts = { hostKills: 0, zcodeKills: 0, cancels: 0, steers: 0, resumes: 0, sendsNotAccepted: 0 };
  readonly #world: World;
  readonly #seed: number;

  constructor(world: World, seed: number) {
    this.#world = world;
    this.#seed = seed;
  }

  async run(sessions: string[], dispatches: number): Promise<void> {
    const use = async (id: string, index: number) => {
      const random = seeded(this.#seed + index + 1);
      while (this.accepted.length < dispatches) await this.#dispatch(id, random);
    };
    await Promise.all(sessions.map(use));
  }

  async #cli(...args: string[]) {
    const { code, json } = await this.#world.run([...args, '--json']);
    if (json.error?.code === 'internal') throw new Error(`${args.join(' ')}: ${json.error.message}`);
    return { code, json };
  }

  /** Tied to dispatches and not to the clock, so that a slow machine gets no more accidents than a fast one. */
  async #maybeAccident(random: () => number): Promise<void> {
    const [chance, delay, pick] = [random(), random(), random()];
    if (chance > 0.25) return;
    await sleep(delay * 1000);
    const host = this.#world.hostPid();
    if (host === null) return;
    const children = spawnSync('pgrep', ['-P', String(host), '-f', 'app-server|^zcode'], {
      encoding: 'utf8',
    });
    const zcodes = children.stdout.split('\n').filter(Boolean).map(Number);
    if (chance < 0.08) this.counts.hostKills += Number(signal(host, 'SIGKILL'));
    else this.counts.zcodeKills += Number(signal(zcodes[Math.floor(pick * zcodes.length)] ?? 0, 'SIGKILL'));
  }

  async #send(id: string, text: string, ...flags: string[]): Promise<void> {
    const { code, json } = await this.#cli('send', id, text, ...flags);
    if (code !== 0) this.counts.sendsNotAccepted += 1;
    else if (json.steered) this.counts.steers += 1;
    else this.accepted.push({ id, dispatchId: json.dispatchId });
  }

  async #dispatch(id: string, random: () => number): Promise<void> {
    const kind = () => KINDS[Math.floor(random() * KINDS.length)];
    const [first, second, twist] = [kind(), kind(), random()];
    const accident = this.#maybeAccident(random);
    await this.#send(id, `${first} do it`);
    if (twist < 0.15) await this.#send(id, `${second} and this`);
    else if (twist < 0.3) await this.#send(id, `${second} also`, '--steer');
    else if (twist < 0.4) this.counts.cancels += (await this.#cli('cancel', id)).json.cancelled ?? 0;
    await this.#seeThrough(id);
    await accident;
  }

  async #seeThrough(id: string): Promise<void> {
    for (;;) {
      const { json } = await this.#cli('follow', id);
      if (json.kind === 'last' || json.error?.code === 'nothing-to-follow') return;
      if (json.kind === 'runner-gone')
        this.counts.resumes += Number((await this.#cli('send', id, '--resume')).code === 0);
      if (json.requestId)
        await this.#race(
          id,
          json.requestId,
          json.kind === 'question' ? ['answer', id, '1'] : ['approve', id],
        );
    }
  }

  async #race(id: string, requestId: string, agree: string[]): Promise<void> {
    const racers = [agree, ['deny', id], agree].map((args) => this.#cli(...args, '--request', requestId));
    const wins = (await Promise.all(racers)).filter(({ code }) => code === 0).length;
    this.winners.set(requestId, (this.winners.get(requestId) ?? 0) + wins);
  }
}
