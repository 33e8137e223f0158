import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import type { DiffListing } from '../../contract/verdict.ts';
import { DiffSheet } from '../diff/diff-sheet.tsx';
import { t, word } from '../i18n/translate.ts';
import { callDesktop } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { useAction } from '../state/use-action.ts';
import { useQuery } from '../state/use-query.ts';
import { IconButton } from '../ui/button.tsx';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';

function Notes({ live, beforehand, warnings }: DiffListing): ReactNode {
  const notes = [
    ...(live ? [] : [t('changes.gone')]),
    ...warnings.map(word),
    ...(beforehand.length > 0
      ? [t('changes.beforehand', { paths: beforehand.map(({ path }) => path).join(', ') })]
      : []),
  ];
  if (notes.length === 0) return null;
  return (
    <ScrollBox className="diff-notes prose" label={t('changes.notes')}>
      {notes.join('\n')}
    </ScrollBox>
  );
}

export function Changes({ session, inWindow }: { session: SessionSnapshot; inWindow?: true }): ReactNode {
  const { id, phase, taskState, totals, verify } = session;
  const [sinceLast, setSinceLast] = useDraft(`since-last:${id}`, false);
  // Files change when a tool finishes, not with every word of the reply.
  const revision = [phase, taskState, totals.callsEnded, verify?.standing].join();
  const { data, error } = useQuery('diff', { id, sinceLast }, revision);
  const opening = useAction();
  if (error) return <ErrorNote message={error} />;
  if (!data) return <p className="empty">{t('common.loading')}</p>;
  return (
    <>
      <ErrorNote message={opening.error} />
      <Notes {...data} />
      {!data.trees || (data.files.length === 0 && !data.hasRework) ? (
        <Empty icon="pencil" title={t('changes.none')} hint={t('changes.noneHint')} />
      ) : (
        <DiffSheet name={`${id} ${sinceLast}`} listing={data} trees={data.trees}>
          {data.hasRework && (
            <select
              className="button"
              aria-label={t('changes.range')}
              value={String(sinceLast)}
              onChange={({ target }) => setSinceLast(target.value === 'true')}
            >
              <option value="false">{t('changes.all')}</option>
              <option value="true">{t('changes.sinceLast')}</option>
            </select>
          )}
          {!inWindow && (
            <IconButton
              icon="window"
              label={t('changes.openWindow')}
              onPress={() => opening.run(() => callDesktop('openChanges', { id }))}
            />
          )}
        </DiffSheet>
      )}
    </>
  );
}
