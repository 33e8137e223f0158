import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../../support/files.ts';
import { type Env, type Parsed, Running } from '../../support/processes.ts';
import { until } from '../../support/until.ts';
import type { World } from '../../support/world.ts';

export const MODEL = { providerId: 'own', modelId: 'GLM-5.3', options: { reasoningLevel: 'high' } };

export function providerFile(extra: object = {}): object {
  const config = {
    group: 'standard-personal',
    access: { type: 'api-key', apiKey: 'aaaa.bbbb' },
    api: { type: 'anthropic-messages', baseUrl: 'https://api.z.ai/api/anthropic' },
    personalModelIds: ['GLM-5.3'],
    ...extra,
  };
  return {
    schemaVersion: 1,
    config: {
      providerConfigRules: { providerRules: [{ providerId: 'own', config }] },
      modelConfigRules: { providerModelRules: [], manualProviderModelRules: [] },
    },
  };
}

const ROUTINE_REPLIES: Record<string, object> = {
  'session/requestRuntimePreferences': {
    nativeSearchEnhancementsEnabled: false,
    askUserQuestionAutoResolutionEnabled: false,
  },
  'interaction/requestOfficialMcpAuthHeaders': { ok: false, reason: 'official_auth_unavailable' },
  'session/readReplyLanguage': { language: null },
};

/** The barest client, for the simulator's own tests. */
export class TestClient extends Running {
  readonly workspace: object;
  readonly providerPath: string;
  replies = { ...ROUTINE_REPLIES };
  sessionId = '';
  #lastId = 0;
  #seen = 0;

  /** `wrapper` is a program, with its arguments, that starts the simulator. */
  constructor(world: World, env: Env = {}, wrapper: string[] = []) {
    const providerPath = writeFile(
      join(mkdtempSync(join(world.tmp, 'provider-')), 'provider.json'),
      providerFile(),
      0o600,
    );
    const files = {
      ZCODE_DATA_BASE_DIR: world.tmp,
      ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: world.install.builtinPath,
      ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: providerPath,
    };
    const [program, ...args] = [...wrapper, process.execPath, world.install.bin, 'app-server', '--stdio'];
    super(args, { env: { ...world.env, ...files, ...env } }, program);
    this.providerPath = providerPath;
    this.workspace = { workspacePath: world.worktree, workspaceKey: world.worktree };
    this.child.stdout.on('data', () => {
      const frames = this.frames();
      for (const { id, method } of frames.slice(this.#seen))
        if (this.replies[method]) this.write({ id, result: this.replies[method] });
      this.#seen = frames.length;
    });
  }

  frames(): Parsed[] {
    const lines = this.stdout.split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  }

  write(frame: object | string): void {
    this.child.stdin.write(`${typeof frame === 'string' ? frame : JSON.stringify(frame)}\n`);
  }

  reply(id: string | number): Promise<Parsed> {
    return until(() => this.frames().find((frame) => frame.id === id && !frame.method));
  }

  call(method: string, params: object = {}): Promise<Parsed> {
    this.write({ id: ++this.#lastId, method, params });
    return this.reply(this.#lastId);
  }

  callSession(method: string, params: object = {}): Promise<Parsed> {
    return this.call(method, { sessionId: this.sessionId, ...params });
  }

  command(type: string, payload: object = {}, commandId = `command-${this.#lastId}`): Promise<Parsed> {
    return this.callSession('v4/command', { commandId, clientId: 'test', type, issuedAt: 1, payload });
  }

  create(extra: object = {}): Promise<Parsed> {
    const params = { workspace: this.workspace, mode: 'build', model: MODEL, thoughtLevel: 'high' };
    return this.call('session/create', { ...params, ...extra });
  }

  /** Creates a session, or resumes one, and subscribes to it. */
  async open(extra: { sessionId?: string; toolDenylist?: string[] } = {}): Promise<this> {
    const { result } = await (extra.sessionId ? this.call('session/resume', extra) : this.create(extra));
    this.sessionId = result.session.sessionId;
    await this.callSession('session/subscribe', { deliveryKind: 'desktop-continuous' });
    return this;
  }

  send(content = 'go', extra: object = {}): Promise<Parsed> {
    return this.callSession('session/send', { content, ...extra });
  }

  /** Waits for the nth frame with this method. */
  next(method: string, nth = 1): Promise<Parsed> {
    return until(() => this.frames().filter((frame) => frame.method === method)[nth - 1]);
  }

  events(type?: string): Parsed[] {
    const all = this.frames().flatMap(({ method, params }) => (method === 'session/event' ? [params] : []));
    return all.filter((event) => type === undefined || event.type === type);
  }

  /** Waits for the nth event of this type, and returns its payload. */
  async event(type: string, nth = 1): Promise<Parsed> {
    return (await until(() => this.events(type)[nth - 1])).payload;
  }
}
