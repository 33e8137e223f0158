import type { Env } from '../../shared/paths.ts';
import type { Session } from '../sessions/session.ts';
import type { QueueItem } from '../store/run-folder.ts';
import { type Funding, PLAN_FUNDING } from './funding.ts';
import { OffPeakFunding } from './offpeak/funding.ts';
import { startPlanFunding } from './start-plan.ts';

/** A new strategy for each run of a dispatch: after a resume, and for the cancel of a stale one. */
export function fundingFor(session: Session, item: QueueItem, env: Env): Funding {
  if (item.offpeak) return new OffPeakFunding(session, item.offpeak.offPeakId, env);
  if (!item.startPlan) return PLAN_FUNDING;
  return startPlanFunding(env, session.runtime.secrets, (providerId) =>
    session.journal.record({ type: 'executor.startplan.started', providerId }),
  );
}
