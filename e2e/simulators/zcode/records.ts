export type Json = Record<string, unknown>;

export interface Frame {
  id?: string | number;
  method?: string;
  params?: Json;
  result?: Json;
  error?: { code: number; message: string; data?: unknown };
}

/** What the simulator writes down, by kind. */
export interface Facts {
  start: { argv: string[]; cwd: string; env: Record<string, string | undefined> };
  exit: { code: number };
  in: { frame: Frame };
  out: { frame: Frame };
  violation: { message: string };
  turn: {
    sessionId: string;
    input: string;
    startedBy: 'send' | 'steer' | 'background';
    funding: 'plan' | 'offpeak' | 'start-plan';
    providerId: string;
    modelId: string;
    apiKey: string | null;
    ticketId: string | null;
    toolDenylist: string[];
    toolAllowlist: string[] | null;
  };
  /** `outcome` is the `resultType`, or `failed`. */
  turnEnd: { sessionId: string; outcome: string };
  tool: {
    toolName: string;
    input: Json;
    /** What ran in place of `input`, after a `modify` reply. */
    modifiedInput?: Json;
    asked: boolean;
    /** `removed`: the tool is on the deny list, or not on the allowlist. */
    outcome: 'ran' | 'failed' | 'denied' | 'removed';
    /** What the model is told: the output, the error or the reason for the denial. */
    output: string;
  };
  shell: { purpose: 'snapshot' | 'command'; file: string; args: string[]; cwd: string };
  /** Every attempt at a model call, with the proxy and the CA file that ZCode would use for it. */
  modelRequest: { url: string; querySource: string; proxy: string | null; caFile: string | null };
  answer: { action: string; answers: Record<string, string> };
  steer: { sessionId: string; text: string };
  review: { prompt: string; params: Json };
  hold: { name: string };
  child: { childPid: number };
  /** A project's MCP server that ZCode would have started without asking. */
  mcpServer: { name: string };
}

export type Kind = keyof Facts;

/** `at` is the wall clock in milliseconds, with fractions. `run` tells processes apart, also across pid namespaces. */
export type SimulatorRecord<K extends Kind = Kind> = K extends Kind
  ? { kind: K; at: number; pid: number; pidNamespace: string | null; run: string } & Facts[K]
  : never;
