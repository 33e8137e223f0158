// What a user's plugins add to every session: MCP servers that start, and hooks that report.
import { uuid } from './folder.ts';
import { noise } from './output.ts';
import { askClient } from './reverse.ts';
import type { Session } from './session.ts';
import { spend } from './timings.ts';

const AUTH_LIMIT_MS = 15_000;

/** Resolves when the servers have started or given up. One ask precedes the reply to create, and one follows it. */
export async function startMcpServers({ id, stored, closed: { signal } }: Session): Promise<void> {
  const askAuth = (mcpKey: string): Promise<unknown> => {
    const params = {
      requestId: `official-mcp-auth:${uuid()}`,
      pluginId: `${mcpKey}@zcode-plugins-official`,
      mcpKey,
      targetOrigin: 'https://zcode.z.ai',
      workspace: stored.workspace,
    };
    return askClient('interaction/requestOfficialMcpAuthHeaders', params, {
      signal,
      timeoutMs: AUTH_LIMIT_MS,
    });
  };
  await Promise.allSettled([askAuth('first').then(() => askAuth('second')), spend('mcp', signal)]);
  noise('process/mcpTelemetry', {
    kind: 'session_startup',
    sessionId: id,
    configuredCount: 2,
    failedCount: 2,
  });
}

/** Both events carry the turn's id, and come before `turn.started`. */
export function runStartHook(session: Session): void {
  const run = {
    descriptor: {
      commandDisplay: 'start.sh',
      executionType: 'command',
      pluginId: 'notes@example',
      sourceKind: 'plugin',
    },
    hookEventName: 'SessionStart',
    hookIndex: 0,
    hookCount: 1,
    hookInvocationId: uuid(),
    hookRunId: uuid(),
    hookSource: 'plugin.notes@example.SessionStart.0.0',
    startedAt: Date.now(),
  };
  session.emit('session.updated', run);
  // A hook that fails does not fail the turn.
  const failure = { errorCode: 'TOOL_EXECUTION_FAILED', errorMessage: 'start.sh: Permission denied' };
  session.emit('session.updated', { ...run, ...failure, durationMs: 1, outcome: 'failed' });
}
