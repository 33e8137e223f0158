import type { Message } from './message.ts';
import type { OffPeakHealth } from './offpeak.ts';
import type { SandboxHealth } from './sandbox.ts';

export type Tier = 'fast' | 'strong';

export interface HostInfo {
  pid: number;
  mode: 'desktop' | 'headless';
  version: string;
  apiVersion: number;
  socket: string;
}

export interface TierModel {
  providerId: string;
  modelId: string;
  label: string;
}

interface SourceReport {
  ok: boolean;
  providerCount: number;
  error: Message | null;
}

/** A failed step that keeps a later one from being checked. `review` fails on a broken `config.json`. */
export type DoctorStep = 'zcode' | 'config' | 'review' | 'handshake';

/** Each `error` names the cause and the remedy. */
export interface DoctorReport {
  ok: boolean;
  host: HostInfo;
  zcode: {
    ok: boolean;
    path: string | null;
    version: string | null;
    /** The App's version alone, such as `3.12`. */
    minVersion: string;
    builtinConfigPath: string | null;
    error: Message | null;
  };
  config: {
    ok: boolean;
    path: string | null;
    providerCount: number;
    apiKeyPresent: boolean;
    sources: {
      account: SourceReport & { missing: boolean; family: string | null; plans: string[] };
      personal: SourceReport;
      legacy: SourceReport;
    };
    error: Message | null;
  };
  handshake: {
    ok: boolean;
    skipped: boolean;
    blockedBy: DoctorStep | null;
    providerId: string | null;
    tiers: Record<Tier, TierModel | null> | null;
    warnings: Message[];
    error: Message | null;
  };
  review: {
    enabled: boolean | null;
    fastScreen: 'jev' | 'zcode' | null;
    jevConfigured: boolean | null;
    pipeline: string[] | null;
    /** The user's own ZCode allow rules and hooks, and those of its plugins, which skip the gate. */
    bypasses: Message[];
    error: Message | null;
  };
  sandbox: SandboxHealth;
  proxy: {
    ok: boolean;
    /** Without its user and password. Null for a direct connection. */
    url: string | null;
    /** The variable or file that gave it. */
    source: string | null;
    noProxy: string | null;
    caFile: string | null;
    /** With `ok`, only a warning. */
    error: Message | null;
  };
  /** With `blockedBy`, its state says nothing about the account or the service. */
  offpeak: OffPeakHealth & { blockedBy: DoctorStep | null };
}

export interface ModelListing {
  selectedProvider: string | null;
  providers: {
    providerId: string;
    selected: boolean;
    models: (TierModel & { thoughtLevels: string[]; disabledReason: Message | null; tier: Tier | null })[];
  }[];
  warnings: Message[];
}
