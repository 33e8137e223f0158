import { createHash } from 'node:crypto';
import * as z from 'zod';
import { SaidError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { ZcodeInstall } from './install.ts';
import { type BuiltinProvider, readBuiltin } from './providers/builtin.ts';
import { reasoningLevelFor } from './providers/tiers.ts';
import type { Rpc } from './rpc.ts';

const Receipt = z.object({ receivedRevision: z.string() });

/** An entry of ZCode's built-in table that runs on the login, not on a key: off-peak, or Start Plan. */
export interface AccountProvider extends BuiltinProvider {
  id: string;
  /** How the app-server names the table that it was given. */
  tableRevision: string;
  thoughtLevels(modelId: string): string[];
}

export class NotAcknowledgedError extends SaidError {}

/** Null when the table has no such entry, or no revision to refer to. */
export function findAccountProvider({ builtinConfigPath }: ZcodeInstall, id: string): AccountProvider | null {
  const builtin = readBuiltin(builtinConfigPath);
  const entry = builtin.provider(id);
  if (!entry || builtin.revision === null) return null;
  // ZCode hashes the file's path, not its contents.
  const hash = createHash('sha256').update(builtinConfigPath).digest('hex');
  return {
    ...entry,
    id,
    tableRevision: `zcode-builtin:${builtin.revision}:${hash}`,
    thoughtLevels: (modelId) =>
      builtin.thoughtLevels(modelId, { type: entry.apiType, baseUrl: entry.baseUrl }),
  };
}

/** The provider's own spelling of a model's id, or undefined if it does not serve that model. */
export function modelIdIn(provider: AccountProvider, modelId: string): string | undefined {
  return provider.modelIds.find((id) => id.toLowerCase() === modelId.toLowerCase());
}

/** Tells the app-server that this login may use the provider. */
export async function entitle(rpc: Rpc, provider: AccountProvider, purpose: string): Promise<void> {
  const revision = `zcode-executor-${purpose}:${Date.now()}`;
  const receipt = await rpc.request('provider/updateAccountConfig', {
    revision,
    basedOnZCodeBuiltinRevision: provider.tableRevision,
    providers: { [provider.id]: { access: { type: 'zhipu-account', entitled: true } } },
    states: { [provider.id]: { availability: 'available', entitled: true, current: true } },
  });
  if (Receipt.safeParse(receipt).data?.receivedRevision === revision) return;
  throw new NotAcknowledgedError(say('zcode-account-unacknowledged', { provider: provider.id }));
}

/** The `session/send` parameters that move one turn, and only that one, to the provider. */
export function turnOn(
  provider: AccountProvider,
  model: { modelId: string; reasoningLevel: string },
  execution: object = {},
): object {
  const modelId = modelIdIn(provider, model.modelId) ?? model.modelId;
  // The levels of a model can differ between endpoints.
  const reasoningLevel = reasoningLevelFor(
    { thoughtLevels: provider.thoughtLevels(modelId) },
    model.reasoningLevel,
  );
  return {
    modelSelection: {
      providerId: provider.id,
      modelId,
      options: { reasoningLevel },
    },
    modelExecution: { selectionScope: 'execution', memoryExtraction: 'skip', ...execution },
  };
}
