import { Allowance } from './allowance.ts';
import { TicketPoller } from './poller.ts';
import { sleep } from './sleep.ts';
import { Tally } from './tally.ts';

/** What the off-peak work of all of a host's sessions shares. */
export interface OffPeakDesk {
  poller: TicketPoller;
  allowance: Allowance;
}

export function openOffPeakDesk(dataDir: string): OffPeakDesk {
  return { poller: new TicketPoller(sleep), allowance: new Allowance(new Tally(dataDir), sleep) };
}
