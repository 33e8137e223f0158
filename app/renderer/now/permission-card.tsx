import { type ReactNode, useMemo } from 'react';
import { escapeAllInvisible } from '../../contract/escape.ts';
import type { PendingPermission } from '../../contract/requests.ts';
import type { Opening } from '../../contract/sandbox.ts';
import { sayList } from '../../contract/say-finding.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { describeInput, unseenFiles } from '../diff/call-input.ts';
import { DiffWell } from '../diff/diff-well.tsx';
import { InputView } from '../diff/input-view.tsx';
import { formatBytes } from '../i18n/format.ts';
import { reasonBeside } from '../i18n/gate.ts';
import { t, tWord, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { escapeLines } from '../state/escape-strings.ts';
import { openSession } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';
import { TextField } from '../ui/text-field.tsx';
import { Card, CardFoot } from './card.tsx';

const ICONS = {
  command: 'terminal',
  edit: 'pencil',
  write: 'pencil',
  tool: 'tool',
  network: 'globe',
} as const;

interface PermissionProps {
  session: SessionSnapshot;
  request: PendingPermission;
}

/** What an approval does outside the sandbox. A command may run anything that the agent has changed. */
function Opens({ id, opening }: { id: string; opening: Opening }): ReactNode {
  const changes = opening.kind === 'command' ? opening.changes : undefined;
  return (
    <div>
      <p className="accepts">{word(opening.effect)}</p>
      {changes?.length === 0 && <p className="meta">{t('permission.noChanges')}</p>}
      {changes !== undefined && changes?.length !== 0 && (
        <button type="button" className="link meta lead-on" onClick={() => openSession(id, 'changes')}>
          {changes
            ? t('permission.changes', { paths: word(sayList(changes)) })
            : t('permission.changesUnknown')}
        </button>
      )}
    </div>
  );
}

function Decision({ session, request, settled }: PermissionProps & { settled: boolean }): ReactNode {
  const [reason, setReason] = useDraft(`reason:${request.requestId}`, '');
  const action = useAction();
  const target = { id: session.id, requestId: request.requestId };
  const blocked = !settled || action.busy;
  const unseen = request.unseenEdits?.length ?? 0;
  const deny = (): void =>
    action.run(() => callHost('deny', { ...target, reason: reason.trim() || undefined }));

  return (
    <CardFoot error={action.error}>
      {unseen > 0 && <p className="accepts">{t('permission.unseen', { count: unseen })}</p>}
      {request.opens && <Opens id={session.id} opening={request.opens} />}
      <div className="actions">
        <TextField
          label={t('permission.reason')}
          value={reason}
          onChange={setReason}
          onEnter={() => !blocked && reason.trim() !== '' && deny()}
        />
        <Button blocked={blocked} onPress={deny}>
          {t('permission.deny')}
        </Button>
        {request.options.some((option) => option.kind === 'allow_once') && (
          <Button
            kind={request.stage === 'hard' ? 'danger' : 'primary'}
            blocked={blocked}
            onPress={() => action.run(() => callHost('approve', target))}
          >
            {t(request.opens?.kind === 'host' ? 'permission.allowHost' : 'permission.allow')}
          </Button>
        )}
      </div>
    </CardFoot>
  );
}

export function PermissionCard({ session, request }: PermissionProps): ReactNode {
  const { requestId } = request;
  const isWrite = request.toolName === 'Write';
  const target = useQuery('replacedFile', isWrite ? { id: session.id, requestId } : null);
  const replaced = target.data;
  const isNewFile = isWrite && !replaced && !target.loading && !target.error;
  const before = isNewFile ? '' : replaced?.text;
  // biome-ignore lint/correctness/useExhaustiveDependencies: every snapshot brings a copy of the same request
  const { input, unseen } = useMemo(
    () => ({
      input: describeInput(
        request,
        session.cwd,
        typeof before === 'string' ? escapeLines(before, escapeAllInvisible) : undefined,
      ),
      unseen: unseenFiles(request.unseenEdits ?? []),
    }),
    [requestId, before],
  );
  const isRedLine = request.stage === 'hard';
  const kind = request.opens?.kind === 'host' ? 'network' : input.kind;
  return (
    <Card
      cardId={request.requestId}
      session={session}
      icon={isRedLine ? 'warning' : ICONS[kind]}
      tone={isRedLine ? 'bad' : undefined}
      title={t(replaced ? 'permission.replace' : isNewFile ? 'permission.create' : `permission.${kind}`)}
      toolName={input.diff || kind === 'network' ? undefined : request.toolName}
      since={request.at}
    >
      {(settled) => (
        <>
          {kind === 'network' ? (
            <CodeBlock label={t('stage.network')} text={`${request.input.host}:${request.input.port}`} />
          ) : (
            <InputView input={input} />
          )}
          {replaced && (
            <p className="accepts">{t('permission.replaces', { size: formatBytes(replaced.bytes) })}</p>
          )}
          <ErrorNote message={target.error} />
          <p className="why">
            <strong data-tone={isRedLine ? 'bad' : 'warn'}>
              {request.stage === 'review-slow' ? t('permission.byReview') : tWord('stage', request.stage)}
            </strong>{' '}
            {reasonBeside({ stage: request.stage, reason: request.why })}
          </p>
          {unseen.length > 0 && (
            <>
              <h4>{t('permission.unseenDiff')}</h4>
              <DiffWell label={t('permission.unseenDiff')} files={unseen} />
            </>
          )}
          <Decision session={session} request={request} settled={settled && !target.loading} />
        </>
      )}
    </Card>
  );
}
