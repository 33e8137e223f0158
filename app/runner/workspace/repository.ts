import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { Git } from './run-git.ts';

const AUTHOR = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
  [`GIT_${role}_NAME`, 'zcode-executor'],
  [`GIT_${role}_EMAIL`, 'zcode-executor@localhost'],
]);

/** The objects and refs of the user's repository. Nothing here reads a working file, so it runs unconfined. */
export class Repository {
  /** The git folder that all its worktrees share. */
  readonly folder: string;
  readonly git: Git;

  constructor(folder: string, env: Env) {
    if (!existsSync(folder)) throw new ExecutorError('worktree-gone', say('repository-gone', { folder }));
    this.folder = folder;
    // With no files and no index, no `.gitattributes` of the agent's can mark a change as binary.
    const variables = { GIT_DIR: folder, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(folder, 'no-index') };
    this.git = new Git({ cwd: folder, env, variables });
  }

  emptyTree(): Promise<string> {
    return this.git.text(['hash-object', '-t', 'tree', '--stdin']);
  }

  /** Null when there is no such commit. */
  commitOf(revision: string): Promise<string | null> {
    return this.git.lookUp(['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return older === newer || (await this.git.lookUp(['merge-base', '--is-ancestor', older, newer])) !== null;
  }

  /** A commit of our own, which is on no branch. */
  commit(tree: string, parent: string | null, message: string): Promise<string> {
    const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), '-m', message, tree];
    return this.git.with({ variables: Object.fromEntries(AUTHOR) }).text(args);
  }

  /** Saves a tree from the user's `git gc`, as a commit under `refs/zcode-executor/<id>/<name>`. Returns the commit. */
  async keep(id: string, name: string, tree: string, parent: string | null = null): Promise<string> {
    const commit = await this.commit(tree, parent, `Files of ${id}`);
    await this.git.text(['update-ref', `${refsOf(id)}${name}`, commit]);
    return commit;
  }

  async keeps(id: string, name: string): Promise<boolean> {
    return (await this.commitOf(`${refsOf(id)}${name}`)) !== null;
  }

  /** Deletes every ref that `keep` made for a session. */
  async release(id: string): Promise<void> {
    const orders = await this.git.bytes(['for-each-ref', '--format=delete %(refname)', refsOf(id)]);
    if (orders.length > 0) await this.git.text(['update-ref', '--stdin'], orders);
  }

  /** A new tree: `tree`, after `edit` has changed an index that holds it. */
  async rewrite(tree: string, edit: (git: Git) => Promise<unknown>): Promise<string> {
    const index = join(tmpdir(), `zcode-executor-${randomUUID()}.index`);
    const git = this.git.with({
      variables: { GIT_INDEX_FILE: index },
      config: ['core.splitIndex=false', 'core.sparseCheckout=false', 'index.sparse=false'],
    });
    try {
      await git.text(['read-tree', tree]);
      await edit(git);
      return await git.text(['write-tree', '--missing-ok']);
    } finally {
      await rm(index, { force: true });
    }
  }
}

function refsOf(id: string): string {
  return `refs/zcode-executor/${id}/`;
}
