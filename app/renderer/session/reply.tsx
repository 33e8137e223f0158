import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { useQuery } from '../state/use-query.ts';
import { Markdown } from '../ui/markdown.tsx';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';

export function Reply({ session }: { session: SessionSnapshot }): ReactNode {
  // A snapshot has only the end of the message, which serves to tell that there is more.
  const revision = JSON.stringify([session.replyMarkdown, session.phase, session.last?.dispatchId]);
  const { data, error } = useQuery('reply', { id: session.id }, revision);
  if (!data) return <ErrorNote message={error} />;
  if (!data.markdown) {
    const key = session.phase === 'exited' ? 'session.silent' : 'session.noReply';
    return <Empty icon="message" title={t(key)} hint={t(`${key}Hint`)} />;
  }
  return (
    <ScrollBox className="sheet reply" label={t('session.reply')}>
      {data.earlier && <p className="aside">{t('session.earlierReply')}</p>}
      {data.cut && <p className="aside">{t('session.cutReply')}</p>}
      <Markdown text={data.markdown} />
    </ScrollBox>
  );
}
