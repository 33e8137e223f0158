import { type ReactNode, useEffect } from 'react';
import { factLine } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { baseName, titleOf } from '../state/sessions.ts';
import { usePanel } from '../state/store.ts';
import { useSession } from '../state/use-session.ts';
import { ErrorNote } from '../ui/notes.tsx';
import { Changes } from './changes.tsx';

/** The whole page of a window that shows one session's changes. */
export function ChangesWindow({ id }: { id: string }): ReactNode {
  const language = usePanel((state) => state.desktop?.language);
  const { data: session, error } = useSession(id);
  const title = factLine(
    t('session.changes'),
    session && titleOf(session),
    session && baseName(session.repo),
  );
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <main key={language} className="app">
      <h1 className="visually-hidden">{title}</h1>
      <ErrorNote message={error} />
      {session && <Changes session={session} inWindow />}
    </main>
  );
}
