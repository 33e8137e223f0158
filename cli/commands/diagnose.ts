import type { LiveProgress } from '../../app/contract/live-check.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { OffPeakHealth } from '../../app/contract/offpeak.ts';
import { defineCommand, EXIT, type Report } from '../command.ts';
import type { HostLink } from '../host/link.ts';
import { writeError } from '../output.ts';
import { doctorLines, modelLines, offPeakHealthLines, quotaLine } from '../text/diagnose.ts';
import { liveLines } from '../text/live-check.ts';

/** For stderr, which is all that a cron job keeps. */
function offPeakWarnings({ state, reason, appVersion, verifiedAppVersion }: Worded<OffPeakHealth>): string[] {
  const warnings = state === 'changed' && reason ? [reason] : [];
  if (!appVersion || appVersion === verifiedAppVersion) return warnings;
  return [
    ...warnings,
    `Off-peak is known to work with ZCode ${verifiedAppVersion}, and this is ${appVersion}.`,
  ];
}

async function checkLive(host: HostLink): Promise<Report> {
  const onPush = ({ doing }: Worded<LiveProgress>): Promise<void> => writeError(`${doing}\n`);
  const { report, causes } = await host.call('doctorLive', {}, { onPush });
  const exitCode = report.ok ? EXIT.ok : EXIT.cannotRun;
  return { json: report, text: () => liveLines(report), exitCode, warnings: causes };
}

export const doctor = defineCommand({
  name: 'doctor',
  summary: 'Check ZCode, the login, the gate and off-peak',
  details: 'It spends no quota, except with --live.',
  flags: {
    offpeak: { help: 'check only off-peak' },
    live: {
      help: 'run one tiny real task, and test each assumption about ZCode (spends quota)',
      conflicts: ['offpeak'],
    },
  },
  examples: ['doctor', 'doctor --offpeak', 'doctor --live'],
  exitCodes: { 0: 'ready for work', 1: 'a step failed, or the off-peak interface has changed' },
  method: 'doctor',
  async run({ flags, host }) {
    if (flags.live) return checkLive(host);
    if (flags.offpeak) {
      const result = await host.call('doctorOffPeak', {});
      const exitCode = result.ok ? EXIT.ok : EXIT.cannotRun;
      return {
        json: result,
        text: () => offPeakHealthLines(result.offpeak),
        exitCode,
        warnings: offPeakWarnings(result.offpeak),
      };
    }
    const report = await host.call('doctor', {});
    const warnings = [...report.handshake.warnings, ...offPeakWarnings(report.offpeak)];
    return {
      json: report,
      text: () => doctorLines(report),
      exitCode: report.ok ? EXIT.ok : EXIT.cannotRun,
      warnings,
    };
  },
});

export const quota = defineCommand({
  name: 'quota',
  summary: "Show today's off-peak tickets, and whether one can be taken",
  details: 'It takes none.',
  examples: ['quota'],
  exitCodes: { 0: 'shown, also when none is left', 1: 'the off-peak interface has changed' },
  method: 'quota',
  async run({ host }) {
    const { warnings, ...result } = await host.call('quota', {});
    const exitCode = result.state === 'changed' ? EXIT.cannotRun : EXIT.ok;
    return { json: result, text: () => [quotaLine({ ...result, warnings })], exitCode, warnings };
  },
});

export const models = defineCommand({
  name: 'models',
  summary: 'List the models, with their tiers and thought levels',
  examples: ['models'],
  exitCodes: { 0: 'listed' },
  method: 'models',
  async run({ host }) {
    const listing = await host.call('models', {});
    const { warnings, ...json } = listing;
    return { json, text: () => modelLines(listing), warnings };
  },
});
