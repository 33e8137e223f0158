import type { TreePair } from '../../../contract/trees.ts';
import type { Repository } from '../repository.ts';
import { changedEntries, withEntries } from './compare.ts';
import { readable } from './raw-paths.ts';

const USUAL_BASES = ['refs/heads/main', 'refs/heads/master'];
const COMMITS_SEARCHED = 20;

interface Branch {
  ref: string;
  commit: string;
  upstream: string;
  /** What it stands for, as `origin/HEAD` does. */
  target: string;
  /** The main checkout is on it. */
  isCurrent: boolean;
}

async function readBranches({ git }: Repository, refs: string[]): Promise<Branch[]> {
  const format = '--format=%(refname) %(objectname) %(upstream) %(symref) %(HEAD)';
  const lines = refs.length === 0 ? '' : await git.text(['for-each-ref', format, ...refs]);
  return lines.split('\n').flatMap((line) => {
    const [ref, commit = '', upstream = '', target = '', mark] = line.split(' ');
    return ref ? { ref, commit, upstream, target, isCurrent: mark === '*' } : [];
  });
}

/** The name that a branch was made from, if its reflog still tells. */
async function startOf({ git }: Repository, branch: string): Promise<string | undefined> {
  const { stdout } = await git.attempt(['log', '-g', '--no-show-signature', '--format=%gs', branch, '--']);
  return /^branch: Created from (.+)$/m.exec(stdout)?.[1];
}

/** The refs of the branch that work on `branch` is for: the one that it was made from, else the nearest usual one. */
export async function findBases(
  repository: Repository,
  head: string,
  branch: string | null,
): Promise<string[]> {
  const [branches, start] = await Promise.all([
    readBranches(repository, ['refs/heads', 'refs/remotes']),
    branch ? startOf(repository, branch) : undefined,
  ]);
  const own = branches.find(({ ref }) => ref === branch);
  const others = branches.filter(({ ref, target }) => ref !== branch && !target);
  const remoteDefault = branches.find(({ ref }) => ref === 'refs/remotes/origin/HEAD')?.target;
  if (own && (USUAL_BASES.includes(own.ref) || (own.isCurrent && own.upstream === remoteDefault)))
    return own.upstream ? [own.upstream] : [];

  const names = [start, `refs/heads/${start}`, `refs/remotes/${start}`];
  const usual = [others.find(({ isCurrent }) => isCurrent)?.ref, ...USUAL_BASES, remoteDefault];
  const base =
    others.find(
      ({ ref }) => names.includes(ref) && !ref.endsWith(own?.ref.slice('refs/heads'.length) ?? ' '),
    ) ??
    (await nearest(
      repository,
      head,
      [...new Set(usual)].flatMap((name) => others.filter(({ ref }) => ref === name)),
    ));
  if (!base) return [];
  const twins = others.filter(
    ({ ref, upstream }) =>
      ref === base.upstream || (upstream === base.ref && base.ref.endsWith(ref.slice('refs/heads'.length))),
  );
  return [base, ...twins].map(({ ref }) => ref);
}

/** The first of those that lack the fewest of HEAD's commits. */
async function nearest({ git }: Repository, head: string, branches: Branch[]): Promise<Branch | undefined> {
  if (branches.length < 2) return branches[0];
  const lacks = await Promise.all(
    branches.map(async ({ commit }) => Number(await git.text(['rev-list', '--count', head, `^${commit}`]))),
  );
  return branches[lacks.indexOf(Math.min(...lacks))];
}

/** Of those refs that still exist. */
export async function tipsOf(repository: Repository, refs: string[]): Promise<string[]> {
  const branches = await readBranches(repository, refs);
  return [...new Set(branches.filter(({ ref }) => refs.includes(ref)).map(({ commit }) => commit))];
}

/** The latest commit of the base that `head` has. */
export async function forkOf(
  repository: Repository,
  head: string | null,
  bases: string[],
): Promise<string | null> {
  const tips = await tipsOf(repository, bases);
  if (head && tips.includes(head)) return head;
  return head && tips.length > 0 ? repository.git.lookUp(['merge-base', head, ...tips]) : null;
}

/** `tree`, which builds on the commit `moved.from`, with all that the base gained up to `moved.to`. */
export async function withBaseChanges(
  repository: Repository,
  tree: string,
  moved: TreePair,
): Promise<string> {
  const [theirs, ours] = await Promise.all([
    changedEntries(repository, moved),
    changedEntries(repository, { from: moved.from, to: tree }),
  ]);
  if (ours.size === 0) return moved.to;
  if ([...ours.keys()].some((path) => theirs.has(path))) {
    const commit = await repository.commit(tree, moved.from, 'Baseline');
    const merged = await repository.git.attempt(['merge-tree', '--write-tree', commit, moved.to]);
    if (merged.code === 0) return merged.stdout;
  }
  // Where both changed a file and git cannot join them, whatever differs from the base's counts as work.
  return withEntries(
    repository,
    tree,
    [...theirs].map(([path, { after }]) => [path, after]),
  );
}

/** Whether one of these refs has, or once had, every file as the work left it: merged, squashed or picked. */
export async function isMergedInto(
  repository: Repository,
  work: TreePair,
  refs: string[],
  since: string | null,
): Promise<boolean> {
  const paths = [...(await changedEntries(repository, work)).keys()];
  const tips = (await tipsOf(repository, refs)).filter((tip) => tip !== since);
  if (paths[0] === undefined || tips.length === 0) return false;
  const history = await repository.git.text([
    'rev-list',
    `--max-count=${COMMITS_SEARCHED}`,
    '--first-parent',
    ...tips,
    ...(since ? [`^${since}`] : []),
    '--',
    ...paths.slice(0, COMMITS_SEARCHED).map((path) => `:(top,literal)${readable(path)}`),
  ]);
  for (const commit of new Set([...tips, ...history.split('\n').filter(Boolean)])) {
    const missing = await changedEntries(repository, { from: commit, to: work.to });
    if (!paths.some((path) => missing.has(path))) return true;
  }
  return false;
}

/** Whether the base has `branch`, and that changed every file of the work: the user edited it before they merged. */
export async function isBranchMerged(
  repository: Repository,
  work: TreePair,
  branch: string,
  bases: string[],
  since: string | null,
): Promise<boolean> {
  const [tip] = await tipsOf(repository, [branch]);
  if (!tip || tip === since || (await forkOf(repository, tip, bases)) !== tip) return false;
  const merged = await changedEntries(repository, { from: work.from, to: tip });
  const paths = [...(await changedEntries(repository, work)).keys()];
  return paths.length > 0 && paths.every((path) => merged.has(path));
}
