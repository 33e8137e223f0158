import type { SandboxMode } from '../../app/contract/sandbox.ts';

export const SANDBOX_MODES: Record<SandboxMode, string> = {
  confined: 'on',
  off: 'off (the agent has your access, and every command is reviewed)',
};
