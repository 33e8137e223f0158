import { sep } from 'node:path';
import { HOME_STORES, STORES } from '../../base/credential-stores.ts';
import { MAX_NAME_CHARS } from './resolve-path.ts';

const HOME_HOLDERS = ['', '/.config', '/.docker', '/.claude', '/.codex', '/.cargo', '/library'];

const SECRET_FILE =
  /^(\.env([.-].+|\*)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519).*|.+\.(key|p12|pfx|jks|keystore|ppk|kdbx|tfstate)|.*(key|priv).*\.pem|\.?(credentials|secrets?)(\.(json|ya?ml|toml))?|(service[-_]?account|client_secret).*\.json)$/;
const PUBLIC_FILE = /(\.pub|^known_hosts|^authorized_keys)$/;
const SAMPLE_FILE = /(^|[._-])(example|sample|template|dist|defaults?|public|pubkey)($|[._-])/;
const SOURCE_FOLDER = /\/(src|lib|app|pkg|internal|tests?|docs)\/(credentials|secrets?)$/;
const PROCESS_ENVIRONMENT = /^\/proc\/.+\/environ$/;
const SECRET_VARIABLE = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|(API|ACCESS|SECRET|PRIVATE)_?KEY)$/;

function comparable(path: string): string {
  return path.split(sep).join('/').toLowerCase();
}

/** Whether an absolute path is, by its name, a credential file or a folder of them. */
export function isCredential(path: string, home: string): boolean {
  const file = comparable(path);
  const name = file.slice(file.lastIndexOf('/') + 1);
  if (name.length > MAX_NAME_CHARS || PUBLIC_FILE.test(name)) return false;
  if (SECRET_FILE.test(name) && !SAMPLE_FILE.test(name) && !SOURCE_FOLDER.test(file)) return true;
  if (PROCESS_ENVIRONMENT.test(file)) return true;
  const closed = `${file}/`;
  const homeFolder = comparable(home);
  return (
    STORES.some((store) => closed.includes(`/${store}/`)) ||
    HOME_STORES.some((store) => closed.startsWith(`${homeFolder}/${store}/`)) ||
    HOME_HOLDERS.some((holder) => file === homeFolder + holder)
  );
}

export function isSecretVariable(name: string): boolean {
  return SECRET_VARIABLE.test(name);
}
