import { join } from 'node:path';
import { saidOf } from '../../contract/errors.ts';
import type { SandboxHealth } from '../../contract/sandbox.ts';
import type { Env } from '../../shared/paths.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import type { Config } from '../store/config.ts';
import { withScratchFolder } from '../zcode/scratch-server.ts';
import type { DoctorContext } from './context.ts';

export function encloseScratch(
  { sandbox, dataDir }: DoctorContext,
  env: Env,
  config: Config,
  folder: string,
): Promise<Enclosure | null> {
  const nobody = { askAbout: async () => false, onRefused() {} };
  // A project that stays the same, so that no check leaves a cache of its own behind.
  return sandbox.enclose(
    { project: join(dataDir, 'doctor'), env, config },
    { checkout: folder, read: [] },
    nobody,
  );
}

/** Runs the probe that comes before each turn. */
export async function checkSandbox(
  context: DoctorContext,
  env: Env,
  config: Config | null,
): Promise<SandboxHealth> {
  if (!config) return { ok: false, mode: null, mechanism: null, error: null };
  return withScratchFolder(context.dataDir, async (folder): Promise<SandboxHealth> => {
    let enclosure: Enclosure | null = null;
    try {
      enclosure = await encloseScratch(context, env, config, folder);
      await enclosure?.probe();
      return {
        ok: true,
        mode: enclosure ? 'confined' : 'off',
        mechanism: enclosure?.mechanism ?? null,
        error: null,
      };
    } catch (error) {
      return { ok: false, mode: 'confined', mechanism: null, error: saidOf(error) };
    } finally {
      await enclosure?.close();
    }
  });
}
