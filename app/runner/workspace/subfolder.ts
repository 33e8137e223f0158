import { posix } from 'node:path';

// A session may run below the top level of its checkout. Git's paths start at the top, and the user's at the session.

export function fromSubfolder(subfolder: string, path: string): string {
  if (subfolder === '') return path;
  return (posix.relative(`/${subfolder}`, `/${path}`) || '.') + (path.endsWith('/') ? '/' : '');
}

export function fromTopLevel(subfolder: string, path: string): string {
  return subfolder === '' ? path : posix.join(subfolder, path);
}
