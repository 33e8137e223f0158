import picomatch from 'picomatch';

/** A glob as people write it (`./src/`, `src\lib`), in the one form that is matched. */
export function normalizeGlob(glob: string): string {
  const posix = glob.trim().replace(/\\(?![[\](){}])/g, '/');
  return posix.replace(/^(\.\/+)+/, '').replace(/^\.?$/, '**');
}

function expand(written: string, excluding: boolean): string[] {
  const glob = normalizeGlob(written);
  // Brackets and parentheses are common in folder names, as in `app/(shop)/[id]`.
  const pattern = glob
    .replace(/\/+$/, '')
    .replace(/(?<![\\@?!+*])\(([^()]*)\)/g, '\\($1\\)')
    .replace(/(?<=^|\/)\[[^/]*\](?=\/|\.|$)/g, (name) => name.replace(/[[\]]/g, '\\$&'));
  // `src/*` admits only what lies directly in src, but an exclusion always covers what is below.
  const mayBeFolder = excluding || glob.endsWith('/') || !/[*?][^/]*$/.test(glob);
  return mayBeFolder ? [pattern, `${pattern}/**`] : [pattern];
}

/** A path is in scope if a glob admits it and no `!` glob excludes it. Exclusions alone admit all the rest. */
export function scopeMatcher(globs: string[]): (relativePosixPath: string) => boolean {
  if (globs.length === 0) return () => false;
  const included = globs.filter((glob) => !glob.startsWith('!')).flatMap((glob) => expand(glob, false));
  const excluded = globs
    .filter((glob) => glob.startsWith('!'))
    .flatMap((glob) => expand(glob.slice(1), true));
  const options = { dot: true, windows: false, nonegate: true, flags: 's' };
  const admits = picomatch(included.length > 0 ? included : '**', options);
  // On macOS and Windows, another letter case reaches the same excluded file.
  const excludes = picomatch(excluded, { ...options, flags: 'si' });
  return (path) => !/^(\/|\.\.(\/|$))/.test(path) && admits(path) && !excludes(path);
}
