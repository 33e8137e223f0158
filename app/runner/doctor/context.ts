import type { HostInfo } from '../../contract/doctor.ts';
import type { Runtime } from '../sessions/runtime.ts';

/** What the health checks work with. */
export interface DoctorContext extends Runtime {
  info: HostInfo;
}
