import { type ReactNode, useMemo } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { DiffSheet } from '../diff/diff-sheet.tsx';
import { patchedFile } from '../diff/files.ts';
import { t } from '../i18n/translate.ts';
import { callDesktop } from '../state/bridge.ts';
import { useAction } from '../state/use-action.ts';
import { useQuery } from '../state/use-query.ts';
import { IconButton } from '../ui/button.tsx';
import { Empty, ErrorNote } from '../ui/notes.tsx';

export function Changes({ session, inWindow }: { session: SessionSnapshot; inWindow?: true }): ReactNode {
  const { id } = session;
  // Files change when a tool finishes, not with every word of the reply.
  const revision = [session.phase, session.totals.callsEnded].join();
  const { data, error } = useQuery('changes', { id }, revision);
  const files = useMemo(() => data?.files.map(patchedFile), [data]);
  const opening = useAction();
  if (error) return <ErrorNote message={error} />;
  if (!files) return <p className="empty">{t('common.loading')}</p>;
  if (files.length === 0)
    return <Empty icon="pencil" title={t('changes.none')} hint={t('changes.noneHint')} />;
  return (
    <>
      <ErrorNote message={opening.error} />
      <DiffSheet name={id} files={files}>
        {!inWindow && (
          <IconButton
            icon="window"
            label={t('changes.openWindow')}
            onPress={() => opening.run(() => callDesktop('openChanges', { id }))}
          />
        )}
      </DiffSheet>
    </>
  );
}
