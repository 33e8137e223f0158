import type { SessionSnapshot } from '../../contract/sessions.ts';
import { usePanel } from './store.ts';
import { type Query, useQuery } from './use-query.ts';

/** One session: as it is pushed, or else as the host has stored it. */
export function useSession(id: string): Query<SessionSnapshot> {
  const pushed = usePanel((state) => state.sessions.get(id));
  const history = usePanel((state) => state.history);
  const stored = useQuery('snapshot', { id }, history);
  return { ...stored, data: pushed ?? stored.data };
}
