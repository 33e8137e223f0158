import { type ReactNode, useMemo } from 'react';
import type { PendingPermission } from '../../contract/requests.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { DiffWell } from '../diff/diff-well.tsx';
import type { Field } from '../diff/files.ts';
import { t, tWord, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { CodeBlock } from '../ui/scroll-box.tsx';
import { TextField } from '../ui/text-field.tsx';
import { Card, CardFoot } from './card.tsx';
import { describeInput, unseenFiles } from './request-input.ts';

const ICONS = { command: 'terminal', edit: 'pencil', write: 'pencil', tool: 'tool' } as const;
const INLINE_FIELD_CHARS = 120;

interface PermissionProps {
  session: SessionSnapshot;
  request: PendingPermission;
}

function Fields({ fields }: { fields: Field[] }): ReactNode {
  if (fields.length === 0) return null;
  return (
    <dl className="fields">
      {fields.map(([name, value], index) => {
        const long = value.length > INLINE_FIELD_CHARS || value.includes('\n');
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two names can look the same once escaped
          <div key={index} data-long={long || undefined}>
            <dt>{name}</dt>
            <dd>{long ? <CodeBlock label={name} text={value} /> : value}</dd>
          </div>
        );
      })}
    </dl>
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
            {t('permission.allow')}
          </Button>
        )}
      </div>
    </CardFoot>
  );
}

export function PermissionCard({ session, request }: PermissionProps): ReactNode {
  const input = useMemo(() => describeInput(request, session.cwd), [request, session.cwd]);
  const unseen = useMemo(() => unseenFiles(request.unseenEdits ?? []), [request]);
  const isRedLine = request.stage === 'hard';
  return (
    <Card
      cardId={request.requestId}
      session={session}
      icon={isRedLine ? 'warning' : ICONS[input.kind]}
      tone={isRedLine ? 'bad' : undefined}
      title={t(`permission.${input.kind}`)}
      toolName={input.diff ? undefined : request.toolName}
      since={request.at}
    >
      {(settled) => (
        <>
          {input.command !== undefined && (
            <CodeBlock label={t('permission.commandText')} text={input.command} />
          )}
          {input.diff && <DiffWell label={t('permission.diff')} files={input.diff} />}
          <Fields fields={input.fields} />
          <p className="why">
            <strong data-tone={isRedLine ? 'bad' : 'warn'}>
              {request.stage === 'review-slow' ? t('permission.byReview') : tWord('stage', request.stage)}
            </strong>{' '}
            {word(request.why)} {request.ruleId && <code className="rule">{request.ruleId}</code>}
          </p>
          {unseen.length > 0 && (
            <>
              <h4>{t('permission.unseenDiff')}</h4>
              <DiffWell label={t('permission.unseenDiff')} files={unseen} />
            </>
          )}
          <Decision session={session} request={request} settled={settled} />
        </>
      )}
    </Card>
  );
}
