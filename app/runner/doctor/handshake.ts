import type { DoctorReport, TierModel } from '../../contract/doctor.ts';
import { ExecutorError, SaidError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { within } from '../base/awake-timer.ts';
import type { Config } from '../store/config.ts';
import type { AppServer } from '../zcode/app-server.ts';
import { Conversation, deniedTools } from '../zcode/conversation.ts';
import type { Catalog, Selection } from '../zcode/providers/catalog.ts';
import { accessIn, type ModelAccess } from '../zcode/providers/choose.ts';
import type { Model } from '../zcode/providers/provider.ts';
import { OWN_PROVIDER_ID } from '../zcode/providers/provider-file.ts';
import { assignTiers, usableModels } from '../zcode/providers/tiers.ts';
import { type Probe, type ScratchLaunch, withScratchServer } from '../zcode/scratch-server.ts';

const CREATE_LIMIT_MS = 60_000;

/** Opens a session that ZCode does not store. That alone spends no tokens. */
export async function openScratchSession(
  server: AppServer,
  access: ModelAccess,
  cwd: string,
): Promise<Conversation> {
  await server.ready();
  const { modelId, reasoningLevel } = access;
  const settings = { cwd, modelId, reasoningLevel, toolDenylist: null, persistence: 'deferred' as const };
  try {
    const conversation = await within(CREATE_LIMIT_MS, Conversation.open(server.rpc, settings, null));
    if (!conversation) throw new SaidError(say('doctor-no-answer', { seconds: CREATE_LIMIT_MS / 1000 }));
    return conversation;
  } catch (error) {
    if (error instanceof ExecutorError) throw error;
    throw new ExecutorError('zcode-failed', say('doctor-no-session', { cause: saidOf(error) }));
  }
}

async function offeredModels(
  server: AppServer,
  access: ModelAccess,
  cwd: string,
): Promise<string[] | undefined> {
  const conversation = await openScratchSession(server, access, cwd);
  await conversation.close();
  return conversation.snapshot.settings?.model?.available
    .filter(({ ref }) => ref.providerId === OWN_PROVIDER_ID)
    .map(({ ref }) => ref.modelId);
}

export async function checkHandshake(
  probe: Probe,
  catalog: Catalog,
  config: Config,
  selection: Selection,
  enclose: NonNullable<ScratchLaunch['enclose']>,
): Promise<DoctorReport['handshake']> {
  const { provider } = selection;
  const assigned = assignTiers(provider, config);
  const describe = (model: Model | null): TierModel | null =>
    model && { providerId: provider.id, modelId: model.id, label: model.label };
  const tiers = { fast: describe(assigned.fast), strong: describe(assigned.strong) };
  const warnings = [...selection.warnings, ...assigned.warnings];
  const barred = config.extraTools.filter((tool) => deniedTools(null).includes(tool));
  warnings.push(...barred.map((tool) => say('doctor-tool-barred', { tool })));
  let error: Message | null = null;
  try {
    const access = accessIn(catalog, config, {
      provider: provider.id,
      modelId: null,
      tier: null,
      thoughtLevel: null,
    });
    const offered = await withScratchServer(probe, { access, enclose }, (server, cwd) =>
      offeredModels(server, access, cwd),
    );
    const missing = usableModels(provider).filter(({ id }) => offered && !offered.includes(id));
    warnings.push(
      ...missing.map(({ id }) => say('doctor-model-not-offered', { model: id, provider: provider.id })),
    );
  } catch (failure) {
    probe.signal.throwIfAborted();
    error = saidOf(failure);
  }
  return {
    ok: error === null,
    skipped: false,
    blockedBy: null,
    providerId: provider.id,
    tiers,
    warnings,
    error,
  };
}
