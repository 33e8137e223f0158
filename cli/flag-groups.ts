import type { Params } from '../app/contract/api.ts';
import { parseDeniedTools } from './denied-tools.ts';
import type { FlagGroup, FlagValues } from './flags.ts';

/** What a new session is like. */
export const SESSION_FLAGS = {
  title: { value: 'title', help: 'a name for lists and the panel' },
  tier: { value: 'tier', help: 'fast (the default) or strong' },
  thought: { value: 'level', help: 'a thought level that `models` lists (default: high)' },
  deny: { value: 'tools', kind: 'list', help: 'tools to take away from the agent, separated by spaces' },
  provider: { value: 'id', help: 'a provider that `models` lists' },
} as const satisfies FlagGroup;

export function sessionParamsOf({
  title,
  tier,
  thought,
  deny = [],
  provider,
}: FlagValues<typeof SESSION_FLAGS>): {
  params: Omit<Params<'create'>, 'cwd'>;
  warnings: string[];
} {
  const { tools, warnings } = parseDeniedTools(deny);
  return { params: { title, tier, thought, deny: tools, provider }, warnings };
}

export const WAIT_FLAGS = {
  stream: { help: "while waiting, show the agent's words and tool calls on stderr" },
  panel: { help: 'while waiting, leave permission requests to the person at the tray panel' },
} as const satisfies FlagGroup;

export function idleWaitWarnings({ stream, panel }: FlagValues<typeof WAIT_FLAGS>): string[] {
  return stream || panel ? ['--stream and --panel do nothing without --wait. `follow` takes them too.'] : [];
}

/** How long a turn may work, and whether the command waits for it. */
export const TURN_FLAGS = {
  timeout: {
    value: 'seconds',
    kind: 'count',
    help: 'stop the turn after this much working time (default: 3600)',
  },
  wait: { help: 'wait until the turn ends or needs a person' },
  ...WAIT_FLAGS,
} as const satisfies FlagGroup;

/** Who pays for a turn, if not the plan. */
export const FUNDING_FLAGS = {
  offpeak: {
    help: 'take an off-peak ticket now, and run for free when it comes up',
    conflicts: ['startPlan'],
  },
  startPlan: { help: 'run this turn on Start Plan quota' },
} as const satisfies FlagGroup;
