import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { parse } from 'node:path';
import { ExecutorError, errnoOf } from '../../contract/errors.ts';
import type { Env } from '../../shared/paths.ts';

const TIME_LIMIT_MS = 300_000;

// The agent can write the repository's config, so nothing that the config names may run.
const HARDENING = [
  '--no-optional-locks',
  '--no-replace-objects',
  ...['core.fsmonitor=', `core.hooksPath=${devNull}`, 'core.splitIndex=false'].flatMap((set) => ['-c', set]),
];
const BLANK = 'ZCODE_EXECUTOR_BLANK';

interface RunOptions {
  input?: string;
  /** Stands in for the repository's index. */
  indexFile?: string;
}

/** A checkout in which git runs no program of the repository's choosing and leaves the index alone. */
export interface Repository {
  topLevel: string;
  env: Env;
  hashAlgorithm: 'sha1' | 'sha256';
  git(args: string[], options?: RunOptions): Promise<string>;
}

export async function openRepository(topLevel: string, env: Env): Promise<Repository> {
  const config = (await runGit(topLevel, env, ['config', '--list', '-z'])).split('\0');
  const filterKeys = config.flatMap(
    (line) => /^filter\.[^\n]*\.(?:clean|smudge|process|required)(?=\n|$)/.exec(line) ?? [],
  );
  // `-c` cannot name a key that holds `=`.
  const noFilters = filterKeys.flatMap((key) =>
    key.includes('=') ? [`--config-env=${key}=${BLANK}`] : ['-c', `${key}=`],
  );
  return {
    topLevel,
    env,
    hashAlgorithm: config.includes('extensions.objectformat\nsha256') ? 'sha256' : 'sha1',
    git: (args, options) => runGit(topLevel, env, [...noFilters, ...args], options),
  };
}

function gitEnv(env: Env, indexFile: string | undefined): Env {
  // Inside a git hook, GIT_DIR and its kin point at another repository.
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/i.test(name));
  return {
    ...Object.fromEntries(kept),
    GIT_INDEX_FILE: indexFile,
    // A partial clone would fetch missing objects through a command from its config.
    GIT_ALLOW_PROTOCOL: 'none',
    [BLANK]: '',
  };
}

function runGit(topLevel: string, env: Env, args: string[], options: RunOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['-C', topLevel, `--work-tree=${topLevel}`, ...HARDENING, ...args],
      {
        // Windows looks for a program in the working folder first.
        cwd: parse(topLevel).root,
        env: gitEnv(env, options.indexFile),
        maxBuffer: 256 * 2 ** 20,
        timeout: TIME_LIMIT_MS,
        windowsHide: true,
      },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const message =
          errnoOf(error) === 'ENOENT'
            ? 'git was not found on PATH. Install it, or add its folder to PATH.'
            : `git failed in ${topLevel}: ${stderr.trim() || error.message}`;
        reject(new ExecutorError('git', message, { cause: error }));
      },
    );
    // A git that exits early reports its own error.
    child.stdin?.on('error', () => {}).end(options.input);
  });
}
