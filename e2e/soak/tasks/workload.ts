import { setTimeout as sleep } from 'node:timers/promises';
import type { Parsed } from '../../support/processes.ts';
import { seeded } from '../../support/seeded.ts';
import type { World } from '../../support/world.ts';
import { kill, type Victim } from './accidents.ts';
import { type Job, KINDS, textOf, turnsOf } from './project.ts';
import { User } from './user.ts';

/** More than `maxRunning`, so that some tasks wait for a place. */
const CALLERS = 7;
/** Past these a task counts as lost. */
const MOST_COMMANDS = 80;
const LONGEST_WAIT_SEC = 600;
const OFF_PEAK_DAY_MS = 10_000;

// The lengths of these share no factor, so that each kind of task meets each accident.
const MIX: Job['kind'][] = [...KINDS, 'plain', 'plain', 'plain', 'rounds'];
const VICTIMS: (Victim | null)[] = ['host', 'zcode', 'check', 'shim', 'setup', 'sandbox', 'command', null];
const STYLES = ['plan', 'offpeak', 'after', 'plan', 'plan'] as const;

type End = 'landed' | 'discarded' | 'stuck';

/** What the callers did, and were told. */
export interface Account {
  tasks: (Job & { id: string; end: End })[];
  /** By task name, the requests to leave the sandbox that someone approved. */
  approvals: Map<string, Set<string>>;
  user: User;
}

interface Task extends Job {
  id: string;
  random(): number;
  /** The end of the task that it follows. */
  predecessor: Promise<End> | undefined;
}

/** Callers and accidents, all through the real CLI. */
export class Workload implements Account {
  readonly tasks: Account['tasks'] = [];
  readonly approvals: Account['approvals'] = new Map();
  /** Replies that no accident explains. */
  readonly surprises: string[] = [];
  readonly user: User;
  readonly counts: Record<string, number> = {};
  readonly #world: World;
  readonly #open = new Map<string, Promise<End>>();

  constructor(world: World) {
    this.#world = world;
    this.user = new User(world);
  }

  async run(count: number, seed: number): Promise<void> {
    const { zcode, offpeak } = this.#world;
    const jobs = Array.from({ length: count }, (_, index) => ({
      name: `task-${index}`,
      kind: MIX[index % MIX.length],
    }));
    zcode.script({ turns: jobs.flatMap((job, index) => turnsOf(this.#world, job, index)) });
    Object.assign(offpeak.settings, { ready: 'on-poll', allowance: 1, returnsInMs: OFF_PEAK_DAY_MS / 4 });
    const days = setInterval(() => offpeak.returnAllowance(), OFF_PEAK_DAY_MS);
    const queue = jobs.entries();
    const call = async () => {
      for (const [index, job] of queue) {
        const random = seeded(seed * 100_003 + index);
        // Tied to tasks and not to the clock, so that a slow machine gets no more accidents than a fast one.
        const accident = this.#accident(VICTIMS[index % VICTIMS.length], random() * 3000, random());
        await Promise.all([accident, this.#take(job, STYLES[index % STYLES.length], random)]);
      }
    };
    await Promise.all(Array.from({ length: CALLERS }, call)).finally(() => clearInterval(days));
  }

  #count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  async #accident(victim: Victim | null, delayMs: number, pick: number): Promise<void> {
    await sleep(delayMs);
    if (victim && (await kill(this.#world, victim, pick))) this.#count(`killed: ${victim}`);
  }

  async #cli(args: string[], input?: string): Promise<{ code: number | null; json: Parsed }> {
    for (;;) {
      const { code, json } = await this.#world.run([...args, '--json'], { input });
      if (json.error) this.#count(`${args[0]} refused: ${json.error.code}`);
      if (json.error?.code === 'internal') this.surprises.push(`${args.join(' ')}: ${json.error.message}`);
      // The host was killed as it started.
      if (json.error?.code !== 'host-unreachable') return { code, json };
    }
  }

  async #take(job: Job, style: (typeof STYLES)[number], random: () => number): Promise<void> {
    const [after, predecessor] = (style === 'after' && [...this.#open].at(-1)) || [];
    const flags = after ? ['--after', after] : style === 'offpeak' ? ['--offpeak'] : [];
    const { json } = await this.#cli(['run', '-', ...flags], textOf(this.#world, job));
    // The other task has just been discarded.
    if (after && json.error?.code === 'wrong-state') return this.#take(job, 'plan', random);
    if (!json.id) return void this.surprises.push(`${job.name} did not start: ${json.error.message}`);
    this.#count(`run ${flags[0] ?? 'plainly'}`);
    const end = this.#seeThrough({ ...job, id: json.id, random, predecessor });
    this.#open.set(json.id, end);
    this.tasks.push({ ...job, id: json.id, end: await end });
    this.#open.delete(json.id);
  }

  async #seeThrough(task: Task): Promise<End> {
    const twist = task.random();
    if (twist < 0.14) await sleep(task.random() * 3000);
    let end = twist < 0.04 ? await this.#discard(task) : null;
    if (!end && twist < 0.14) await this.#cli(['cancel', task.id]);
    for (let commands = 0; !end && commands < MOST_COMMANDS; commands++) {
      const { json } = await this.#cli(['follow', task.id, '--timeout', String(LONGEST_WAIT_SEC)]);
      end = await this.#react(task, json);
    }
    return end ?? 'stuck';
  }

  async #react(task: Task, news: Parsed): Promise<End | null> {
    const { id, name, kind, random } = task;
    if (news.kind === 'follow-timeout') return 'stuck';
    if (news.taskState === 'landed') return 'landed';
    if (news.kind === 'runner-gone') {
      this.#count('resumes');
      await this.#cli(random() < 0.5 ? ['resume'] : ['send', id, '--resume']);
    } else if (news.kind === 'permission') {
      const isApproved = news.input.command?.includes(name) && random() < 0.5;
      if (isApproved) this.approvals.set(name, new Set(this.approvals.get(name)).add(news.requestId));
      this.#count(isApproved ? 'approvals' : 'denials');
      await this.#cli([isApproved ? 'approve' : 'deny', id, '--request', news.requestId]);
    } else if (news.taskState === 'waiting' && task.predecessor) await task.predecessor;
    else if (news.taskState === 'ready') return this.#land(task);
    else if (news.taskState === 'failed') {
      const { cause } = news.taskDetail.failure;
      this.#count(`failed: ${cause}`);
      if (kind === 'hopeless' && cause === 'verdict') return this.#discard(task);
      await this.#cli(['rework', id]);
    } else this.surprises.push(`follow ${id}: ${JSON.stringify(news)}`);
    return null;
  }

  async #land(task: Task): Promise<End | null> {
    const { id, name, kind, random } = task;
    const [twist, delayMs] = [random(), random() * 1200];
    const args = ['land', id, '-m', name];
    if (twist < 0.04) return this.#crashWhileLanding(task, args, delayMs);
    const meanwhile = async () => {
      await sleep(delayMs);
      if (twist < 0.08) await this.#accident('host', 0, 0);
      else if (twist < 0.3) await this.user.commit(`user-${name}-${delayMs}`);
      else if (twist < 0.35) await this.#cli(['cancel', id]);
      else if (twist < 0.65) {
        this.#count('lands asked twice');
        return this.#cli(args);
      }
    };
    const [first, second] = await Promise.all([this.#cli(args), meanwhile()]);
    if (first.code === 0 || second?.code === 0) return 'landed';
    if (first.code !== 2) return null;
    await task.predecessor;
    return kind === 'in-the-way' ? this.#discard(task) : null;
  }

  /** The caller dies with the host, so nobody asks again at once. */
  async #crashWhileLanding(task: Task, args: string[], delayMs: number): Promise<End | null> {
    const caller = this.#world.start(args);
    await sleep(delayMs);
    await Promise.all([caller.kill(), this.#accident('host', 0, 0)]);
    return task.random() < 0.5 ? this.#discard(task) : null;
  }

  async #discard({ id }: Task): Promise<End | null> {
    return (await this.#cli(['discard', id])).code === 0 ? 'discarded' : null;
  }
}
