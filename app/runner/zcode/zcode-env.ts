import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/paths.ts';
import { directHosts, type ProxySetting } from '../base/proxy.ts';
import type { ModelAccess } from './providers/choose.ts';
import { writeProviderFile } from './providers/provider-file.ts';

/** Electron refuses to start under some options that a user may have set for Node. */
function isElectron(runtime: string): boolean {
  return runtime !== process.execPath || process.versions.electron !== undefined;
}

/** What ZCode's own process gets on top of the agent's environment. Writes the files that it names. */
export function zcodeVariables(
  { install, provider }: Pick<ModelAccess, 'install' | 'provider'>,
  proxy: ProxySetting,
  privateFolder: string,
): Env {
  // ZCode finds no login in an empty folder, so it neither reads the user's nor asks us to decrypt it.
  const noLogin = join(privateFolder, 'data');
  mkdirSync(noLogin);
  return {
    ...(isElectron(install.runtime) && { NODE_OPTIONS: undefined }),
    ELECTRON_RUN_AS_NODE: '1',
    // For ZCode alone: a project's own tests of coloured output fail under it.
    NO_COLOR: '1',
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: install.builtinConfigPath,
    ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: writeProviderFile(privateFolder, provider),
    ZCODE_DATA_BASE_DIR: noLogin,
    ZCODE_CREDENTIALS_FILE: undefined,
    // With a version, ZCode would introduce itself to the provider as the App.
    ZCODE_APP_VERSION: undefined,
    // Its model calls ignore HTTPS_PROXY.
    ZCODE_HTTP_PROXY: proxy.url ?? undefined,
    ZCODE_NO_PROXY: proxy.url ? directHosts(proxy).join(',') : undefined,
    ZCODE_AGENT_CA_CERT: proxy.caFile ?? undefined,
  };
}
