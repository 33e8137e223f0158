import type { Method } from './api.ts';

interface Traits {
  /** It reads config, credentials or git, or may start ZCode. No other call is shown the caller's environment. */
  needsEnv: boolean;
  /** It can be made again after a lost reply. `with-request`: only if it names the request that it answers. */
  repeatable: boolean | 'with-request';
  /** The panel may make it. */
  panel: boolean;
  /** The ZCode agent's own shell may make it. */
  agent: boolean;
}

/** Apart from the schemas, so that the CLI can read it without loading them. */
export const TRAITS = {
  hello: { needsEnv: false, repeatable: true, panel: false, agent: true },
  quit: { needsEnv: false, repeatable: true, panel: false, agent: false },
  showPanel: { needsEnv: false, repeatable: true, panel: false, agent: false },
  doctor: { needsEnv: true, repeatable: true, panel: true, agent: true },
  doctorLive: { needsEnv: true, repeatable: false, panel: true, agent: false },
  doctorOffPeak: { needsEnv: true, repeatable: true, panel: false, agent: true },
  quota: { needsEnv: true, repeatable: true, panel: true, agent: true },
  models: { needsEnv: true, repeatable: true, panel: false, agent: true },
  list: { needsEnv: false, repeatable: true, panel: false, agent: true },
  recent: { needsEnv: false, repeatable: true, panel: true, agent: true },
  create: { needsEnv: true, repeatable: false, panel: false, agent: false },
  remove: { needsEnv: true, repeatable: false, panel: false, agent: false },
  send: { needsEnv: true, repeatable: true, panel: true, agent: false },
  run: { needsEnv: true, repeatable: true, panel: false, agent: false },
  rework: { needsEnv: true, repeatable: true, panel: true, agent: false },
  land: { needsEnv: true, repeatable: true, panel: true, agent: false },
  discard: { needsEnv: true, repeatable: true, panel: true, agent: false },
  prune: { needsEnv: true, repeatable: true, panel: true, agent: false },
  resumeAll: { needsEnv: true, repeatable: true, panel: true, agent: false },
  resume: { needsEnv: true, repeatable: true, panel: true, agent: false },
  wait: { needsEnv: true, repeatable: true, panel: false, agent: false },
  cancel: { needsEnv: true, repeatable: true, panel: true, agent: false },
  approve: { needsEnv: false, repeatable: 'with-request', panel: true, agent: false },
  deny: { needsEnv: false, repeatable: 'with-request', panel: true, agent: false },
  answer: { needsEnv: false, repeatable: 'with-request', panel: true, agent: false },
  status: { needsEnv: false, repeatable: true, panel: false, agent: true },
  watch: { needsEnv: false, repeatable: true, panel: false, agent: true },
  snapshot: { needsEnv: false, repeatable: true, panel: true, agent: true },
  log: { needsEnv: false, repeatable: false, panel: false, agent: true },
  timeline: { needsEnv: false, repeatable: true, panel: true, agent: true },
  rowDetail: { needsEnv: false, repeatable: true, panel: true, agent: false },
  reply: { needsEnv: false, repeatable: true, panel: true, agent: false },
  replacedFile: { needsEnv: false, repeatable: true, panel: true, agent: false },
  settleTickets: { needsEnv: true, repeatable: true, panel: true, agent: false },
  verify: { needsEnv: true, repeatable: false, panel: true, agent: false },
  recheck: { needsEnv: false, repeatable: true, panel: true, agent: true },
  checkOutput: { needsEnv: false, repeatable: true, panel: true, agent: true },
  diff: { needsEnv: true, repeatable: false, panel: true, agent: false },
  filePatch: { needsEnv: false, repeatable: true, panel: true, agent: false },
} as const satisfies Record<Method, Traits>;

export type PanelMethod = { [M in Method]: (typeof TRAITS)[M]['panel'] extends true ? M : never }[Method];

export function isPanelMethod(name: unknown): name is PanelMethod {
  return Object.entries(TRAITS).some(([method, { panel }]) => method === name && panel);
}
