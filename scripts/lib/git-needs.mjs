import { isOnPath } from './run.mjs';

/** Programs that the tests of filters and signing run, and that this machine lacks. */
export const missingGitTools = ['git-lfs', 'git-crypt', 'ssh-keygen'].filter((name) => !isOnPath(name));

/** Under CI the tests run all the same, and fail. */
export function skipsWithout(program) {
  return !process.env.CI && missingGitTools.includes(program);
}
