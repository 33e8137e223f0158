import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { placeOf, RECENT_STATES, type RecentState } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { useDraft } from '../state/drafts.ts';
import { baseName } from '../state/sessions.ts';
import { usePanel } from '../state/store.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Empty, ErrorNote } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';
import { SessionList } from './session-list.tsx';

const PAGE = 50;

function byRepository(sessions: SessionSnapshot[]): [repo: string, sessions: SessionSnapshot[]][] {
  const repos = new Set(sessions.map((session) => session.repo));
  return [...repos].map((repo) => [repo, sessions.filter((session) => session.repo === repo)]);
}

export function RecentView(): ReactNode {
  const [search, setSearch] = useDraft('search', '');
  const [state, setState] = useDraft<RecentState | ''>('recent-state', '');
  const [limit, setLimit] = useState(PAGE);
  const revision = usePanel(({ history, sessions }) =>
    [history, ...[...sessions.values()].map(placeOf)].join(),
  );
  const query = search.trim();
  const { data, error } = useQuery(
    'recent',
    { query: query || undefined, state: state || undefined, limit },
    revision,
  );
  const groups = byRepository(data?.sessions ?? []);
  const hasNamesake = (repo: string): boolean =>
    groups.some(([other]) => other !== repo && baseName(other) === baseName(repo));

  function clearOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || search === '' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setSearch('');
  }

  return (
    <>
      <div className="search">
        <Icon name="search" />
        <input
          id="search"
          type="search"
          className="field"
          aria-label={t('recent.search')}
          placeholder={t('recent.search')}
          spellCheck={false}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={clearOnEscape}
        />
        <select
          className="button"
          aria-label={t('recent.state')}
          value={state}
          onChange={({ target }) => setState(RECENT_STATES[target.selectedIndex - 1] ?? '')}
        >
          <option value="">{t('recent.all')}</option>
          {RECENT_STATES.map((value) => (
            <option key={value} value={value}>
              {t(`recent.state.${value}`)}
            </option>
          ))}
        </select>
      </div>
      <div className="scroller">
        <div className="page">
          <ErrorNote message={error} />
          {data?.sessions.length === 0 &&
            (query || state ? (
              <Empty icon="search" title={t('recent.noMatch')} hint={t('recent.noMatchHint')} />
            ) : (
              <Empty icon="clock" title={t('recent.empty')} hint={t('recent.emptyHint')} />
            ))}
          {groups.map(([repo, sessions]) => (
            <Section key={repo} title={hasNamesake(repo) ? repo : baseName(repo)}>
              <SessionList sessions={sessions} />
            </Section>
          ))}
          {data?.hasMore && <Button onPress={() => setLimit(limit + PAGE)}>{t('recent.older')}</Button>}
        </div>
      </div>
    </>
  );
}
